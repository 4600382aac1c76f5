# Defines strew::generator, the program that writes the kernels. It runs on the build machine.

set(STREW_PREBUILT_GENERATOR "" CACHE FILEPATH "A strew_generator built from these sources, to use as it is")

if(STREW_PREBUILT_GENERATOR)
  add_executable(strew_generator IMPORTED GLOBAL)
  set_target_properties(strew_generator PROPERTIES IMPORTED_LOCATION "${STREW_PREBUILT_GENERATOR}")
elseif(CMAKE_CROSSCOMPILING OR NOT PROJECT_IS_TOP_LEVEL OR (LINUX AND CMAKE_CXX_FLAGS MATCHES "-stdlib="))
  # It must match Halide's ABI, so it takes none of this build's compilers and flags.
  include(../cmake/host_generator.cmake)
else()
  find_package(Halide 21 REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ../schedules/*.cpp)
  add_halide_generator(strew_generator SOURCES ${sources})
  target_compile_features(strew_generator PRIVATE cxx_std_20)
  target_include_directories(strew_generator PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/..")
  # Generators only build Halide's IR, so optimising them costs more time than it saves.
  target_compile_options(strew_generator PRIVATE -O0 -g0 ${STREW_WARNINGS})
  target_precompile_headers(strew_generator PRIVATE <Halide.h>)
  set_target_properties(strew_generator PROPERTIES NO_SYSTEM_FROM_IMPORTED OFF)
endif()
add_executable(strew::generator ALIAS strew_generator)
