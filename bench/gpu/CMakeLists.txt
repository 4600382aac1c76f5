set_target_properties(strew_workloads strew_timer PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(strew_gpu_jobs MODULE EXCLUDE_FROM_ALL jobs.cpp)
target_link_libraries(strew_gpu_jobs PRIVATE strew_workloads strew::strew)
target_link_options(strew_gpu_jobs PRIVATE LINKER:--exclude-libs=ALL)
