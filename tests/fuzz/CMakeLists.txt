add_executable(strew_fuzz claims.cpp fuzz.cpp mutate.cpp ../harness/cases.cpp ../harness/families.cpp)
target_compile_options(strew_fuzz PRIVATE -O0)
target_link_options(strew_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(strew_fuzz PRIVATE strew_test_support strew::strew GTest::gtest)
