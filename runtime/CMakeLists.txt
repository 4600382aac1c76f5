# libstrew: the C API over the generated kernels. It needs no C++ runtime.

configure_file(config.h.in config.h @ONLY)
set(runtime_tunings "")
foreach(isa IN LISTS STREW_ALL_ISAS)
  strew_tuned_values(values runtime any ${isa})
  list(TRANSFORM values REPLACE "(.*):" ".\\1 = ")
  list(JOIN values ", " values)
  string(APPEND runtime_tunings "    {${values}},\n")
endforeach()
configure_file(cpu/tunings.cpp.in tunings.cpp @ONLY)

function(strew_runtime_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}"
                                             "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(${name} SYSTEM PRIVATE "${STREW_DLPACK_INCLUDE_DIR}")
  target_link_libraries(${name} PRIVATE Halide::Runtime)
  target_compile_options(${name} PRIVATE ${STREW_WARNINGS} -O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                                         -ffunction-sections -fdata-sections -U_GLIBCXX_ASSERTIONS
                                         ${STREW_SANITIZER_FLAGS})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp cpu/*.cpp)
strew_runtime_objects(strew_runtime ${sources} "${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp")
strew_runtime_objects(strew_tables ${STREW_KERNEL_TABLES})
add_dependencies(strew_tables ${STREW_KERNEL_TARGETS})
set_source_files_properties(${STREW_KERNEL_OBJECTS} PROPERTIES GENERATED ON)

foreach(kind IN ITEMS STATIC SHARED)
  string(TOLOWER strew_${kind} library)
  add_library(${library} ${kind} $<TARGET_OBJECTS:strew_runtime> $<TARGET_OBJECTS:strew_tables>
                                 ${STREW_KERNEL_OBJECTS})
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_include_directories(${library} SYSTEM INTERFACE "$<BUILD_INTERFACE:${STREW_DLPACK_INCLUDE_DIR}>")
  target_link_libraries(${library} PRIVATE ${STREW_SYSTEM_LIBRARIES})
  target_link_options(${library} INTERFACE ${STREW_SANITIZER_FLAGS} ${STREW_SANITIZER_LINK_FLAGS})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME strew LINKER_LANGUAGE C
                        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endforeach()
set_target_properties(strew_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(APPLE)
  file(CONFIGURE OUTPUT exports.txt CONTENT "_strew_*\n")
  target_link_options(strew_shared PRIVATE "LINKER:-exported_symbols_list,${CMAKE_CURRENT_BINARY_DIR}/exports.txt"
                                           LINKER:-dead_strip,-dead_strip_dylibs)
else()
  target_link_options(strew_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                           LINKER:--gc-sections,--as-needed)
endif()
if(STREW_TRIPLE MATCHES android)
  target_link_options(strew_shared PRIVATE LINKER:-z,max-page-size=16384)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_library(strew::strew ALIAS strew_static)
else()
  # CMake links a target made of C++ objects with the C++ compiler, which a parent in C has not enabled.
  add_library(strew_archive INTERFACE)
  target_link_libraries(strew_archive INTERFACE $<COMPILE_ONLY:strew_static> $<TARGET_FILE:strew_static>
                                                ${STREW_SYSTEM_LIBRARIES})
  add_dependencies(strew_archive strew_static)
  add_library(strew::strew ALIAS strew_archive)
  set_target_properties(strew_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
add_library(strew::shared ALIAS strew_shared)
add_subdirectory(gpu)
