# Builds strew_generator in a native build of its own, and imports it.
include(ExternalProject)

set(STREW_HOST_CC cc CACHE STRING "The build machine's C compiler")
set(STREW_HOST_CXX c++ CACHE STRING "The build machine's C++ compiler, which builds the generator")

# SDKs and IDEs describe the target in the environment too.
set(target_variables CFLAGS CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE SDKROOT IPHONEOS_DEPLOYMENT_TARGET)
list(TRANSFORM target_variables PREPEND --unset=)
set(host_cmake "${CMAKE_COMMAND}" -E env ${target_variables} "${CMAKE_COMMAND}")

set(build_tool -G "Unix Makefiles")
if(CMAKE_GENERATOR MATCHES Ninja)
  set(build_tool -G Ninja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
endif()

set(host_dir "${PROJECT_BINARY_DIR}/host")
ExternalProject_Add(strew_host_generator
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${host_dir}"
  CONFIGURE_COMMAND ${host_cmake} -S <SOURCE_DIR> -B <BINARY_DIR> ${build_tool} --log-level=WARNING
                    "-DCMAKE_C_COMPILER=${STREW_HOST_CC}" "-DCMAKE_CXX_COMPILER=${STREW_HOST_CXX}"
                    "-DHalide_DIR=${Halide_DIR}" "-DHalideHelpers_DIR=${HalideHelpers_DIR}"
                    "-DSTREW_DLPACK_INCLUDE_DIR=${STREW_DLPACK_INCLUDE_DIR}" -DSTREW_OPS=broadcast
  BUILD_COMMAND ${host_cmake} --build <BINARY_DIR> --target strew_generator
  BUILD_BYPRODUCTS "${host_dir}/generators/strew_generator"
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")

add_executable(strew_generator IMPORTED GLOBAL)
set_target_properties(strew_generator PROPERTIES IMPORTED_LOCATION "${host_dir}/generators/strew_generator")
add_dependencies(strew_generator strew_host_generator)
