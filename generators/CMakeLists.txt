file(GLOB sources CONFIGURE_DEPENDS *.cpp ../schedules/*.cpp)
add_halide_generator(strew_generator SOURCES ${sources})
target_compile_features(strew_generator PRIVATE cxx_std_20)
target_include_directories(strew_generator PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/..")
# Generators only build Halide's IR, so optimising them costs more time than it saves.
target_compile_options(strew_generator PRIVATE -O0 -g0 ${STREW_WARNINGS})
target_precompile_headers(strew_generator PRIVATE <Halide.h>)
set_target_properties(strew_generator PROPERTIES NO_SYSTEM_FROM_IMPORTED OFF)
