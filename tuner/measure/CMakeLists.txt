# strew_measure, which checks and times builds of strew. Alone, this is the project that the tuner cross-compiles.
cmake_minimum_required(VERSION 3.28)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(strew_measure LANGUAGES C CXX)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

  # The program loads strew at run time.
  add_library(strew::strew INTERFACE IMPORTED)
  target_include_directories(strew::strew INTERFACE ../../include "${STREW_DLPACK_INCLUDE_DIR}")

  # The JSON headers suit any target, unlike the other headers in their folder.
  find_path(STREW_JSON_DIR nlohmann/json.hpp REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  file(COPY "${STREW_JSON_DIR}/nlohmann" DESTINATION json)
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
  target_include_directories(nlohmann_json::nlohmann_json INTERFACE "${PROJECT_BINARY_DIR}/json")
  file(TOUCH "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/nlohmann_json-config.cmake")
  file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/nlohmann_json-config-version.cmake"
       "set(PACKAGE_VERSION_COMPATIBLE TRUE)")

  add_subdirectory(../../tests/support support EXCLUDE_FROM_ALL)
  add_subdirectory(../../bench/workloads workloads EXCLUDE_FROM_ALL)
endif()

add_library(strew_measuring STATIC comparison.cpp cuda_placement.cpp library.cpp placement.cpp)
target_include_directories(strew_measuring PUBLIC ../..)
target_link_libraries(strew_measuring PUBLIC strew_workloads ${CMAKE_DL_LIBS})

add_executable(strew_measure main.cpp)
target_compile_options(strew_measure PRIVATE -O0)
target_link_libraries(strew_measure PRIVATE strew_measuring)
# A board needs no C++ runtime of its own.
target_link_options(strew_measure PRIVATE -s $<$<BOOL:${CMAKE_CROSSCOMPILING}>:-static-libstdc++>)
