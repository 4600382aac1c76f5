set(STREW_PEERS_DIR "" CACHE PATH "A Python environment from bench/setup_peers.sh, to benchmark the frameworks too")
set(STREW_HIGHWAY_DIR "" CACHE PATH "Where Highway is installed, to benchmark a hand-written loop too")

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Neither library calls strew by name, so a tool can measure any build of it through workloads/api.h.
add_library(strew_timer STATIC EXCLUDE_FROM_ALL timer.cpp)
target_include_directories(strew_timer PUBLIC .)
target_compile_features(strew_timer PUBLIC cxx_std_20)

add_library(strew_workloads STATIC EXCLUDE_FROM_ALL
  workloads/api.cpp workloads/description.cpp workloads/job.cpp workloads/random_data.cpp workloads/shape_rules.cpp
  workloads/sweep.cpp workloads/traffic.cpp workloads/workload.cpp workloads/workload_file.cpp)
target_link_libraries(strew_workloads PUBLIC strew_test_support strew_timer nlohmann_json::nlohmann_json)

add_library(strew_measurement STATIC EXCLUDE_FROM_ALL
  contenders/copy_floor.cpp contenders/decomposed.cpp contenders/scalar_indexed.cpp contenders/scalar_loops.cpp
  contenders/scalar_masked.cpp table.cpp verdict.cpp)
target_link_libraries(strew_measurement PUBLIC strew_workloads Threads::Threads)

# Optimising the JSON code would double the build's time for nothing.
set_source_files_properties(workloads/description.cpp workloads/sweep.cpp workloads/workload_file.cpp
  contenders/peers.cpp bench_test.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(NOT TARGET GTest::gtest_main)
  find_package(GTest REQUIRED)
endif()
add_executable(strew_bench_tests bench_test.cpp)
target_compile_definitions(strew_bench_tests PRIVATE STREW_BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(strew_bench_tests PRIVATE strew_measurement strew::strew GTest::gtest_main)
add_test(NAME bench_smoke COMMAND strew_bench_tests --gtest_brief=1)

find_package(benchmark 1.7 QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "strew_bench is left out: it needs Google Benchmark (Debian's libbenchmark-dev)")
  return()
endif()
add_executable(strew_bench EXCLUDE_FROM_ALL main.cpp measurement.cpp options.cpp)
target_compile_definitions(strew_bench PRIVATE STREW_BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(strew_bench PRIVATE strew_measurement strew::strew benchmark::benchmark)

if(STREW_HIGHWAY_DIR)
  find_package(hwy 1.2 REQUIRED PATHS "${STREW_HIGHWAY_DIR}" NO_DEFAULT_PATH)
  add_library(strew_bench_highway OBJECT EXCLUDE_FROM_ALL contenders/highway_loop.cpp)
  target_compile_options(strew_bench_highway PRIVATE -march=native)
  target_link_libraries(strew_bench_highway PRIVATE strew_workloads hwy::hwy)
  target_link_libraries(strew_bench PRIVATE strew_bench_highway)
else()
  target_sources(strew_bench PRIVATE contenders/no_highway.cpp)
endif()

if(STREW_PEERS_DIR)
  # FindPython would share its cached results with the Python that the library's own build uses.
  file(GLOB python_headers "${STREW_PEERS_DIR}/include/python3.*")
  add_library(strew_bench_peers OBJECT EXCLUDE_FROM_ALL contenders/peers.cpp)
  cmake_path(GET python_headers FILENAME python_name)
  target_include_directories(strew_bench_peers SYSTEM PRIVATE "${python_headers}")
  target_compile_definitions(strew_bench_peers PRIVATE
    STREW_BENCH_PYTHON="${STREW_PEERS_DIR}/bin/python"
    STREW_BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    STREW_BENCH_CACHE_DIR="${CMAKE_CURRENT_BINARY_DIR}/peer_cache")
  # The run path that this adds also gives PyTorch the newer C++ runtime that it was built against.
  target_link_libraries(strew_bench_peers PRIVATE strew_workloads "${STREW_PEERS_DIR}/lib/lib${python_name}.so")
  target_link_libraries(strew_bench PRIVATE strew_bench_peers)
else()
  target_sources(strew_bench PRIVATE contenders/no_peers.cpp)
endif()
