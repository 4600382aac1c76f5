# Lets the tests call ExecuTorch kernels from Python.
include("${PROJECT_SOURCE_DIR}/integrations/python/nanobind.cmake")

nanobind_add_module(executorch_probe NB_SUPPRESS_WARNINGS executorch_probe.cpp)
target_link_libraries(executorch_probe PRIVATE strew::executorch executorch::kernels_optimized)
target_compile_options(executorch_probe PRIVATE ${STREW_WARNINGS})
