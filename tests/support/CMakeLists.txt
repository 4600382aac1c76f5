# Free of GoogleTest, so that benchmarks and tools can use it. Headers are included as "support/NAME.h".
add_library(strew_test_support STATIC
  call.cpp cursor.cpp dtype.cpp expectation.cpp make_call.cpp problem.cpp random_tensor.cpp
  reference_indexed.cpp reference_masked.cpp tensor.cpp)
target_compile_features(strew_test_support PUBLIC cxx_std_20)
target_compile_options(strew_test_support PRIVATE -O2 -ffp-contract=off)
target_include_directories(strew_test_support PUBLIC ..)
# Whoever calls strew through it links strew too. The tuner does not, so it need not wait for every kernel.
target_link_libraries(strew_test_support PUBLIC $<COMPILE_ONLY:strew::strew>)
