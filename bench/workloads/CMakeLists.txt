# Neither library calls strew by name, so a tool can measure any build of it through api.h.
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

add_library(strew_timer STATIC EXCLUDE_FROM_ALL ../timer.cpp)
target_include_directories(strew_timer PUBLIC ..)
target_compile_features(strew_timer PUBLIC cxx_std_20)

add_library(strew_workloads STATIC EXCLUDE_FROM_ALL
  api.cpp description.cpp job.cpp random_data.cpp shape_rules.cpp sweep.cpp traffic.cpp workload.cpp workload_file.cpp)
target_link_libraries(strew_workloads PUBLIC strew_test_support strew_timer nlohmann_json::nlohmann_json)

# Optimising the JSON code would double the build's time for nothing.
set_source_files_properties(description.cpp sweep.cpp workload_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
