cmake_minimum_required(VERSION 3.28)
project(strew VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "masked_scatter, scatter and the ops around them, compiled ahead of time")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/tuning.cmake)
strew_locate_halide()
find_package(Halide 21 REQUIRED)
find_package(Threads REQUIRED)
include(cmake/options.cmake)

add_subdirectory(generators)
add_subdirectory(kernels)
add_subdirectory(runtime)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(examples)
endif()
if(STREW_DEVELOPER)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
