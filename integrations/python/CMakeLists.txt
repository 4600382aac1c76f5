# The Python module. pip builds it through pyproject.toml.
include(nanobind.cmake)

nanobind_add_module(strew_python NOMINSIZE NB_SUPPRESS_WARNINGS call.cpp module.cpp numpy.cpp ops.cpp scalar.cpp
                    torch.cpp)
target_include_directories(strew_python PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(strew_python PRIVATE strew::strew)
target_compile_options(strew_python PRIVATE ${STREW_WARNINGS} -O2)
# Keeps this copy of strew apart from any other in the process.
target_link_options(strew_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(strew_python PROPERTIES OUTPUT_NAME _strew)
install(TARGETS strew_python LIBRARY DESTINATION strew COMPONENT python EXCLUDE_FROM_ALL)
