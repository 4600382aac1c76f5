# These take only strew's headers from its target, whose link interface would hide a missing dependency.
function(strew_add_c_program name source)
  add_executable(${name} ${source} merge.c)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_options(${name} PRIVATE -pedantic-errors)
  target_link_libraries(${name} PRIVATE $<COMPILE_ONLY:strew::strew>)
endfunction()

strew_add_c_program(strew_link_static static.c)
target_link_libraries(strew_link_static PRIVATE $<TARGET_FILE:strew::strew> -lpthread -ldl -lm)
add_test(NAME link_static COMMAND strew_link_static)

strew_add_c_program(strew_unload unload.c)
target_link_libraries(strew_unload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(strew_unload strew::shared)
add_test(NAME unload_shared COMMAND strew_unload $<TARGET_FILE:strew::shared>)

set_tests_properties(link_static unload_shared PROPERTIES TIMEOUT 120)

strew_add_c_program(strew_beside_halide beside_halide.c)
target_link_libraries(strew_beside_halide PRIVATE strew::strew strew_halide_runtime)
add_test(NAME beside_halide COMMAND strew_beside_halide)

if(STREW_OPS STREQUAL STREW_ALL_OPS AND STREW_DTYPES STREQUAL STREW_ALL_DTYPES)
  get_property(stable_kernels TARGET strew_stable_kernels PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  add_executable(strew_stable_kernel_tests stable_kernels.c)
  target_link_libraries(strew_stable_kernel_tests PRIVATE ${stable_kernels})
  add_test(NAME stable_kernels COMMAND strew_stable_kernel_tests)
endif()

# scripts/test_link.sh runs this against one reduced build after another.
add_executable(strew_reduced_tests EXCLUDE_FROM_ALL reduced_test.cpp ../harness/cases.cpp ../harness/families.cpp)
target_compile_options(strew_reduced_tests PRIVATE -O0)
target_link_libraries(strew_reduced_tests PRIVATE strew_test_support strew::strew GTest::gtest_main)
