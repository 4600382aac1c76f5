# The ExecuTorch kernels, built against the CMake package in ExecuTorch's wheel.
find_package(executorch 1.5 CONFIG REQUIRED)

add_library(strew_executorch STATIC call.cpp elements.cpp kernels.cpp)
target_include_directories(strew_executorch PUBLIC include PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(strew_executorch PUBLIC executorch::runtime PRIVATE strew::strew)
target_compile_options(strew_executorch PRIVATE ${STREW_WARNINGS})
set_target_properties(strew_executorch PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
add_library(strew::executorch ALIAS strew_executorch)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(compare_kernels example/compare_kernels.cpp)
  target_link_libraries(compare_kernels PRIVATE strew::executorch executorch::kernels_optimized)
  target_compile_options(compare_kernels PRIVATE ${STREW_WARNINGS})
  if(STREW_PYTHON)
    add_subdirectory("${PROJECT_SOURCE_DIR}/tests/peers" tests)
  endif()
endif()
