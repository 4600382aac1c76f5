# The autotuner, strew_tune. It builds candidates with candidate/, and times them with measure/.

find_package(CLI11 2.1 REQUIRED)
find_package(Halide 21 REQUIRED)
add_subdirectory(measure)

# The tuner only waits for other programs, so optimising it would just slow the build.
add_compile_options(-O0)

add_library(strew_estimated_adams2019 MODULE estimated_adams2019.cpp)
target_compile_definitions(strew_estimated_adams2019 PRIVATE
                           STREW_ADAMS2019_PLUGIN="$<TARGET_FILE:Halide::Adams2019>")
target_link_libraries(strew_estimated_adams2019 PRIVATE Halide::Halide)

configure_file(locations.h.in locations.h.in @ONLY)
file(GENERATE OUTPUT locations.h INPUT "${CMAKE_CURRENT_BINARY_DIR}/locations.h.in")

add_library(strew_tuner STATIC
  builder.cpp bundle.cpp compare.cpp files.cpp lab.cpp process.cpp report.cpp search.cpp section.cpp trial.cpp
  tune.cpp workbench.cpp)
target_include_directories(strew_tuner PUBLIC "${PROJECT_BINARY_DIR}")
target_link_libraries(strew_tuner PUBLIC strew_measuring)
target_precompile_headers(strew_tuner PRIVATE <filesystem> <nlohmann/json.hpp>)

add_executable(strew_tune main.cpp options.cpp)
target_link_libraries(strew_tune PRIVATE strew_tuner CLI11::CLI11)
add_dependencies(strew_tune strew_generator strew_measure strew_estimated_adams2019)

add_subdirectory(tests)
