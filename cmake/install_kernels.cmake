# Installs the generators' output alone: the stable kernels and their Halide runtime in include/ and lib/, and
# the other kernels in internal/.

add_custom_target(strew_kernel_archives ALL)
function(strew_install_archive name folder)
  add_dependencies(strew_kernel_archives ${name})
  install(FILES $<TARGET_FILE:${name}> DESTINATION ${folder} RENAME lib${name}.a)
endfunction()

get_directory_property(built DIRECTORY kernels BUILDSYSTEM_TARGETS)
get_directory_property(imported DIRECTORY kernels IMPORTED_TARGETS)
get_property(stable TARGET strew_stable_kernels PROPERTY MANUALLY_ADDED_DEPENDENCIES)
foreach(name IN LISTS built imported)
  get_target_property(is_kernel ${name} Halide_LIBRARY_FUNCTION_NAME)
  if(name IN_LIST stable)
    strew_install_archive(${name} lib)
    install(FILES "${PROJECT_BINARY_DIR}/kernels/${name}.h" DESTINATION include)
  elseif(is_kernel)
    strew_install_archive(${name} internal)
    install(FILES "${PROJECT_BINARY_DIR}/kernels/${name}.h" DESTINATION internal)
  endif()
endforeach()

strew_install_archive(strew_halide_runtime lib)
get_target_property(halide_headers Halide::Runtime HEADER_DIRS)
install(FILES "${halide_headers}/HalideRuntime.h" DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/strew)
install(FILES "${halide_headers}/../share/doc/Halide/LICENSE.txt" DESTINATION share/doc/Halide OPTIONAL)
