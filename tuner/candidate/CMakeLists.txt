# The tuner's build of strew. It is the library's own build, so a candidate is what STREW_TUNING will give.
#
#   lib/libcandidate.so   the library
#   lib/libprobe.so       the same, noting which kernels are called
#   sections.json         the sections that this build reads, with the values in force
cmake_minimum_required(VERSION 3.28)
project(strew_candidate LANGUAGES C CXX)

set(STREW_AUTOSCHEDULED "" CACHE STRING "The isa/kernel.type that Adams2019 schedules, if any")
set(STREW_AUTOSCHEDULER_PLUGIN "" CACHE FILEPATH "The tuner's plugin, which that needs")
if(STREW_AUTOSCHEDULED)
  set_property(GLOBAL PROPERTY strew_extra_params_${STREW_AUTOSCHEDULED}
               -p "${STREW_AUTOSCHEDULER_PLUGIN}" autoscheduler=EstimatedAdams2019)
endif()

add_subdirectory(../.. strew EXCLUDE_FROM_ALL)
if(STREW_AUTOSCHEDULED)
  # Its schedules allocate from the heap.
  target_link_libraries(strew_shared PRIVATE strew_halide_runtime)
endif()

get_property(sections GLOBAL PROPERTY strew_sections_read)
list(REMOVE_DUPLICATES sections)
set(entries "")
foreach(section IN LISTS sections)
  string(REGEX MATCH "(.*)/(.*)\\.(.*)" matched ${section})
  strew_tuned_values(values ${CMAKE_MATCH_2} ${CMAKE_MATCH_3} ${CMAKE_MATCH_1})
  list(TRANSFORM values REPLACE "(.*):(.*)" [["\1": "\2"]])
  list(JOIN values ", " values)
  list(APPEND entries "\"${section}\": {${values}}")
endforeach()
list(JOIN entries ",\n" entries)
file(WRITE "${PROJECT_BINARY_DIR}/sections.json" "{${entries}}\n")

include(probe.cmake)
set_target_properties(strew_shared PROPERTIES OUTPUT_NAME candidate)
set_target_properties(strew_shared strew_probe PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
