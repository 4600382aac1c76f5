# The quick tests. scripts/test_tune.sh has those that build candidates.

add_library(strew_faulty MODULE faulty_library.cpp)
target_link_libraries(strew_faulty PRIVATE strew::shared)
target_link_options(strew_faulty PRIVATE LINKER:--no-as-needed)

find_package(GTest REQUIRED)
add_executable(strew_tuner_tests files_test.cpp measuring_test.cpp search_test.cpp)
target_compile_definitions(strew_tuner_tests PRIVATE STREW_FAULTY_LIBRARY="$<TARGET_FILE:strew_faulty>")
target_link_libraries(strew_tuner_tests PRIVATE strew_tuner GTest::gtest_main)
add_dependencies(strew_tuner_tests strew_faulty strew_measure)
add_test(NAME tuner COMMAND strew_tuner_tests --gtest_brief=1)

foreach(case IN ITEMS layering retired released_values version_1)
  add_test(NAME tuning_${case} COMMAND "${CMAKE_COMMAND}" -DCASE=${case} -P "${CMAKE_CURRENT_SOURCE_DIR}/tuning_test.cmake")
endforeach()
