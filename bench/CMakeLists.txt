set(STREW_PEERS_DIR "" CACHE PATH "A Python environment from bench/setup_peers.sh, to benchmark the frameworks too")
set(STREW_HIGHWAY_DIR "" CACHE PATH "Where Highway is installed, to benchmark a hand-written loop too")

add_subdirectory(workloads)

add_library(strew_measurement STATIC EXCLUDE_FROM_ALL
  contenders/copy_floor.cpp contenders/decomposed.cpp contenders/scalar_indexed.cpp contenders/scalar_loops.cpp
  contenders/scalar_masked.cpp table.cpp verdict.cpp)
target_link_libraries(strew_measurement PUBLIC strew_workloads Threads::Threads)

# These time nothing, and optimising them would only slow the build.
set_source_files_properties(contenders/peers.cpp bench_test.cpp options.cpp PROPERTIES COMPILE_OPTIONS -O0)

find_package(GTest REQUIRED)
add_executable(strew_bench_tests bench_test.cpp)
target_compile_definitions(strew_bench_tests PRIVATE STREW_BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(strew_bench_tests PRIVATE strew_measurement strew::strew GTest::gtest_main)
add_test(NAME bench_smoke COMMAND strew_bench_tests --gtest_brief=1)

find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
add_executable(strew_bench EXCLUDE_FROM_ALL main.cpp measurement.cpp options.cpp)
target_compile_definitions(strew_bench PRIVATE STREW_BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(strew_bench PRIVATE strew_measurement strew::strew benchmark::benchmark CLI11::CLI11)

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
