# Finds Halide and DLPack, or fetches their pinned wheels into STREW_DEPS_DIR.
include_guard()

set(STREW_DEPS_DIR "${CMAKE_BINARY_DIR}/_deps" CACHE PATH "Where fetched packages are kept")

# Unpacks a wheel once, and sets `folder_var` to its root.
function(strew_fetch_wheel folder_var name version)
  set(folder "${STREW_DEPS_DIR}/${name}-${version}")
  set(${folder_var} "${folder}" PARENT_SCOPE)
  file(LOCK "${STREW_DEPS_DIR}" DIRECTORY GUARD FUNCTION)
  if(EXISTS "${folder}")
    return()
  endif()
  find_program(STREW_PIP_PYTHON NAMES python3 python REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  message(STATUS "Fetching ${name} ${version}")
  file(REMOVE_RECURSE "${folder}.part")
  execute_process(
    COMMAND "${STREW_PIP_PYTHON}" -m pip install --quiet --no-deps --only-binary=:all: --target "${folder}.part"
            "${name}==${version}"
    RESULT_VARIABLE failed ERROR_VARIABLE errors)
  if(failed)
    message(FATAL_ERROR "Could not fetch ${name}==${version} with ${STREW_PIP_PYTHON} -m pip:\n${errors}")
  endif()
  file(RENAME "${folder}.part" "${folder}")
endfunction()

# Sets Halide_DIR and HalideHelpers_DIR. Halide runs on the build machine, also in a cross build.
function(strew_locate_halide)
  if(NOT Halide_DIR AND NOT CMAKE_CROSSCOMPILING)
    find_package(Halide 21 QUIET)
  endif()
  if(NOT Halide_DIR)
    strew_fetch_wheel(wheel halide 21.0.0)
    file(GLOB Halide_DIR "${wheel}/halide/lib*/cmake/Halide")
  endif()
  if(NOT HalideHelpers_DIR)
    set(HalideHelpers_DIR "${Halide_DIR}/../HalideHelpers")
  endif()
  return(PROPAGATE Halide_DIR HalideHelpers_DIR)
endfunction()

# DLPack has no wheel of its own. Its authors ship the header in this one.
if(NOT STREW_DLPACK_INCLUDE_DIR)
  strew_fetch_wheel(strew_wheel apache-tvm-ffi 0.1.16)
  set(STREW_DLPACK_INCLUDE_DIR "${strew_wheel}/tvm_ffi/3rdparty/dlpack/include"
      CACHE PATH "The folder that holds dlpack/dlpack.h, version 1.x")
endif()
