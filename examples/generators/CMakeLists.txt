# A Halide project that compiles one of strew's generators for its own target and runtime.
# cmake -B build -DSTREW_URL=<strew's git URL> -DHalide_DIR=<Halide 21's CMake package>
cmake_minimum_required(VERSION 3.28)
project(app LANGUAGES CXX)

find_package(Halide 21 REQUIRED)

include(FetchContent)
FetchContent_Declare(strew GIT_REPOSITORY "${STREW_URL}" GIT_TAG main EXCLUDE_FROM_ALL)
FetchContent_MakeAvailable(strew)

# The tuned values of the kernel scatter_rows, for f32 sums, on the plainest instruction set.
set(isa baseline)
if(Halide_CMAKE_TARGET MATCHES "^arm")
  set(isa neon)
endif()
strew_generator_params(params scatter_rows f32 sum ${isa})
add_halide_library(add_rows FROM strew::generator GENERATOR scatter_matrix PARAMS ${params})

add_executable(app main.cpp)
target_link_libraries(app PRIVATE add_rows)
target_compile_features(app PRIVATE cxx_std_17)
