# cmake -B build -DSTREW_URL=<strew's git URL>
cmake_minimum_required(VERSION 3.28)
project(app LANGUAGES C)

include(FetchContent)
set(STREW_OPS masked_scatter)
FetchContent_Declare(strew GIT_REPOSITORY "${STREW_URL}" GIT_TAG main)
FetchContent_MakeAvailable(strew)

add_executable(app ../merge_embeddings.c)
target_link_libraries(app PRIVATE strew::strew)
