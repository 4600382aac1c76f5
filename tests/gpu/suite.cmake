# What `./dev test gpu` runs. Every test's name starts with gpu_.

foreach(api IN ITEMS cuda opencl)
  get_property(modules_${api} GLOBAL PROPERTY strew_gpu_objects_${api})
  list(TRANSFORM modules_${api} REPLACE "launched.o$" device_code)
endforeach()

foreach(arch IN ITEMS sm_80 sm_90)
  add_test(NAME gpu_ptxas_${arch} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble.sh" "${STREW_PTXAS}" ${arch} ${modules_cuda})
endforeach()

add_test(NAME gpu_link_static COMMAND strew_link_static)
add_test(NAME gpu_no_driver COMMAND strew_no_driver)
set_tests_properties(gpu_no_driver PROPERTIES SKIP_RETURN_CODE 77)

# Halide's OpenCL float atomics can lose a term on more threads. One build of a kernel serves every block size.
set(launched "${CMAKE_CURRENT_BINARY_DIR}/launched")
set(on_pocl OCL_ICD_VENDORS=pocl.icd POCL_DEVICES=basic POCL_WORK_GROUP_SPECIALIZATION=0
            "POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl_cache")
set(on_oclgrind "OCL_ICD_VENDORS=${STREW_OCLGRIND_ICD}" OCLGRIND_DATA_RACES=1 OCLGRIND_NUM_THREADS=1
                OCLGRIND_MAX_ERRORS=10)

function(strew_opencl_test name filter)
  add_test(NAME gpu_${name} COMMAND strew_opencl_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(gpu_${name} PROPERTIES ENVIRONMENT "${ARGN}"
                       FAIL_REGULAR_EXPRESSION "] 0 tests;data race|Invalid (read|write)|divergence|Unaligned")
endfunction()

strew_opencl_test(standin "Standin.*" ${on_pocl})
strew_opencl_test(driver_start "FreshDriver.AFailureToStart*" ${on_pocl})
strew_opencl_test(driver_failures "FreshDriver.AFailureOfEach*" ${on_pocl})

# The halves use different kernels, so that two processes seldom compile the same one.
set(scatters "*scatter_*:Scatter*:Reduction*:Half*:Kernels.EveryReduction")
set(elsewhere "Standin.*:FreshDriver.*:Planted.*")
strew_opencl_test(pocl_scatters "${scatters}" ${on_pocl} "STREW_STANDIN_LAUNCHED=${launched}")
strew_opencl_test(pocl_others "-${scatters}:${elsewhere}" ${on_pocl} "STREW_STANDIN_LAUNCHED=${launched}")
set_tests_properties(gpu_pocl_scatters gpu_pocl_others PROPERTIES COST 100 FIXTURES_REQUIRED launches)
add_test(NAME gpu_forget_launches COMMAND sh -c [[rm -rf "$0" && mkdir "$0"]] "${launched}")
set_tests_properties(gpu_forget_launches PROPERTIES FIXTURES_SETUP launches)
add_test(NAME gpu_all_launched COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/all_launched.sh" "${launched}" ${modules_opencl})
set_tests_properties(gpu_all_launched PROPERTIES DEPENDS "gpu_pocl_scatters;gpu_pocl_others")

strew_opencl_test(oclgrind "Kernels.*" ${on_oclgrind} STREW_TEST_EFFORT=10)
strew_opencl_test(oclgrind_finds_a_race Planted.Race ${on_oclgrind})
strew_opencl_test(oclgrind_finds_an_overrun Planted.Overrun ${on_oclgrind})
set_tests_properties(gpu_oclgrind_finds_a_race PROPERTIES FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION "data race")
set_tests_properties(gpu_oclgrind_finds_an_overrun PROPERTIES FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION "Invalid read")
