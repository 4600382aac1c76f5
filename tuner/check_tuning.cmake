# Checks a tuning file at once, with no build: cmake -DFILE=tuned.json -DARCH=x86-64 -P check_tuning.cmake
cmake_minimum_required(VERSION 3.28)
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/tuning.cmake")

set(tables "${CMAKE_CURRENT_LIST_DIR}/../schedules/tables")
file(GLOB architectures RELATIVE "${tables}" "${tables}/*.json")
list(TRANSFORM architectures REPLACE "\\.json$" "")
strew_expect_one_of("${FILE}" target "${ARCH}" ${architectures})

file(READ "${tables}/${ARCH}.json" table)
strew_json_keys(isas ${ARCH}.json parameters "${table}" parameters)
strew_load_tuning("${tables}/${ARCH}.json" ${ARCH} "${isas}")
strew_load_tuning("${FILE}" ${ARCH} "${isas}")
