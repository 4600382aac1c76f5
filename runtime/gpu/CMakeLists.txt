# The CUDA back end, and for tests strew_opencl: the same library with its GPU kernels compiled for OpenCL.

if(NOT STREW_CUDA)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
strew_runtime_objects(strew_gpu_runtime ${sources})

get_property(apis GLOBAL PROPERTY strew_gpu_apis)
foreach(api IN LISTS apis)
  get_property(targets GLOBAL PROPERTY strew_gpu_targets_${api})
  get_property(objects GLOBAL PROPERTY strew_gpu_objects_${api})
  get_property(tables GLOBAL PROPERTY strew_gpu_tables_${api})
  strew_runtime_objects(strew_${api}_tables ${tables})
  add_dependencies(strew_${api}_tables ${targets})
  set_target_properties(strew_${api}_tables PROPERTIES EXCLUDE_FROM_ALL ON)
  set_source_files_properties(${objects} DIRECTORY . .. PROPERTIES GENERATED ON)
  set(parts_${api} $<TARGET_OBJECTS:strew_gpu_runtime> $<TARGET_OBJECTS:strew_${api}_tables> ${objects})
endforeach()

foreach(library IN ITEMS strew_static strew_shared)
  target_sources(${library} PRIVATE ${parts_cuda})
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

if(opencl IN_LIST apis)
  add_library(strew_opencl STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:strew_runtime> $<TARGET_OBJECTS:strew_tables>
                                                   ${STREW_KERNEL_OBJECTS} ${parts_opencl})
  set_source_files_properties(${STREW_KERNEL_OBJECTS} PROPERTIES GENERATED ON)
  target_include_directories(strew_opencl INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(strew_opencl SYSTEM INTERFACE "${STREW_DLPACK_INCLUDE_DIR}")
  target_link_libraries(strew_opencl PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endif()
