# strew_cuda_tests is for a real GPU. strew_opencl_tests is the same code on the OpenCL kernels and the stand-in.

find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
find_file(STREW_OCLGRIND_ICD liboclgrind-rt-icd.so PATH_SUFFIXES lib/oclgrind lib REQUIRED)
find_program(STREW_PTXAS ptxas PATHS /usr/local/cuda/bin)
if(NOT STREW_PTXAS)
  strew_fetch_wheel(nvcc nvidia-cuda-nvcc 13.0.88)
  find_program(STREW_PTXAS ptxas PATHS "${nvcc}/nvidia/cu13/bin" NO_DEFAULT_PATH REQUIRED)
endif()
find_path(STREW_CUDA_INCLUDE_DIR cuda.h PATHS /usr/local/cuda/include)
add_compile_options(-O0)

# These objects also go into shared libraries.
set_target_properties(strew_test_support PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB sources CONFIGURE_DEPENDS standin/*.cpp)
add_library(strew_standin SHARED ${sources})
target_include_directories(strew_standin PUBLIC .)
target_link_libraries(strew_standin PRIVATE strew_test_support OpenCL::OpenCL)
target_link_options(strew_standin PRIVATE LINKER:--exclude-libs=ALL)
set_target_properties(strew_standin PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

add_library(strew_gpu_conformance OBJECT app.cpp app_fixture.cpp app_test.cpp device.cpp kernels_test.cpp mirror.cpp)
target_link_libraries(strew_gpu_conformance PUBLIC strew_conformance)

# With no run path, it finds the machine's own libcuda.so.1.
add_executable(strew_cuda_tests)
target_link_libraries(strew_cuda_tests PRIVATE strew_gpu_conformance strew_conformance $<TARGET_FILE:strew_standin>)
target_link_options(strew_cuda_tests PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(strew_cuda_tests PROPERTIES SKIP_BUILD_RPATH ON)

# All of strew_opencl is linked, so that nothing is taken from the strew::strew that the suite brings.
add_executable(strew_opencl_tests driver_test.cpp standin_test.cpp)
target_link_libraries(strew_opencl_tests PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,strew_opencl> strew_gpu_conformance
                                                 strew_conformance strew_standin)

add_executable(strew_no_driver no_driver.c)
set_target_properties(strew_no_driver PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(strew_no_driver PRIVATE $<COMPILE_ONLY:strew::strew> $<TARGET_FILE:strew::strew> -lpthread -ldl -lm)

add_custom_target(strew_gpu_suite)
add_dependencies(strew_gpu_suite strew_cuda_tests strew_opencl_tests strew_no_driver strew_link_static)
if(STREW_CUDA_INCLUDE_DIR)
  add_library(strew_declarations_check OBJECT declarations_check.cpp)
  target_include_directories(strew_declarations_check PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(strew_declarations_check SYSTEM PRIVATE "${STREW_CUDA_INCLUDE_DIR}")
  add_dependencies(strew_gpu_suite strew_declarations_check)
else()
  message(NOTICE "Skipped: checking the driver's declarations needs cuda.h")
endif()

include(suite.cmake)
