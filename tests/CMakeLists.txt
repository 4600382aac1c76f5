find_package(GTest REQUIRED)
add_subdirectory(support)
add_subdirectory(codegen)
add_subdirectory(link)
if(STREW_SANITIZE STREQUAL "address")
  add_subdirectory(fuzz)
endif()

# The tests that any device must pass. An executable adds a definition of strew::test::device().
add_library(strew_conformance OBJECT
  harness/calls.cpp harness/cases.cpp harness/check.cpp harness/families.cpp harness/main.cpp
  broadcast_test.cpp constant_pad_test.cpp errors_test.cpp expectation_test.cpp gather_test.cpp half_test.cpp
  identities_test.cpp mask_scan_test.cpp masked_scatter_test.cpp masked_select_test.cpp overlap_test.cpp
  random_test.cpp reduction_test.cpp scatter_nd_test.cpp scatter_test.cpp shapes_test.cpp where_test.cpp)
target_link_libraries(strew_conformance PUBLIC strew_test_support strew::strew GTest::gtest)
# The loops over elements are in strew_test_support, so optimising the tests would only slow the build.
target_compile_options(strew_conformance PUBLIC -O0)

add_executable(strew_tests
  cpu/allocator_test.cpp cpu/context_test.cpp cpu/device.cpp cpu/extremes_test.cpp cpu/far_test.cpp
  cpu/huge_test.cpp cpu/layouts_test.cpp cpu/stack_test.cpp cpu/threads_test.cpp)
set_source_files_properties(cpu/huge_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(strew_tests PRIVATE strew_conformance Threads::Threads)

foreach(isa IN LISTS STREW_ISAS)
  add_test(NAME conformance_${isa} COMMAND strew_tests --gtest_brief=1)
  set_tests_properties(conformance_${isa} PROPERTIES ENVIRONMENT STREW_MAX_ISA=${isa} SKIP_RETURN_CODE 77)
endforeach()
