# cmake -B build -DCMAKE_PREFIX_PATH=<the folder that ./dev package wrote>
cmake_minimum_required(VERSION 3.16)
project(app LANGUAGES C)

find_package(strew 0.1 REQUIRED)

add_executable(app ../merge_embeddings.c)
target_link_libraries(app PRIVATE strew::strew)

add_executable(app_shared ../merge_embeddings.c)
target_link_libraries(app_shared PRIVATE strew::shared)
