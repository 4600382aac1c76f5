# What to build, and for which target.

set(STREW_ALL_OPS masked_scatter masked_select mask_scan where broadcast constant_pad scatter scatter_nd gather)
set(STREW_ALL_DTYPES bool u8 i8 i16 i32 i64 f16 bf16 f32 f64)

set(STREW_TRIPLE "${Halide_CMAKE_TARGET}")
string(REGEX MATCH "^[a-z0-9]+-[0-9]+" STREW_ARCH "${STREW_TRIPLE}")

# Each architecture's instruction sets, best first, and their Halide features.
set(STREW_ISAS_x86-64 avx512 avx2 baseline)
set(STREW_FEATURES_avx2 sse41 avx f16c fma avx2)
set(STREW_FEATURES_avx512 ${STREW_FEATURES_avx2} avx512 avx512_skylake)
set(STREW_ISAS_arm-64 neon)
set(STREW_ALL_ISAS ${STREW_ISAS_${STREW_ARCH}})
if(NOT STREW_ALL_ISAS)
  message(FATAL_ERROR "strew builds for x86-64 and arm-64, not for ${STREW_TRIPLE}")
endif()

# Declares a list option, and leaves its value in the order of STREW_ALL_<kind>.
function(strew_choice kind help)
  set(STREW_${kind} all CACHE STRING "${help}: all, or a list from ${STREW_ALL_${kind}}")
  string(REPLACE "," ";" wanted "${STREW_${kind}}")
  set(chosen "")
  foreach(item IN LISTS wanted)
    strew_expect_one_of(STREW_${kind} "an item" "${item}" all ${STREW_ALL_${kind}})
  endforeach()
  foreach(item IN LISTS STREW_ALL_${kind})
    if(item IN_LIST wanted OR "all" IN_LIST wanted)
      list(APPEND chosen ${item})
    endif()
  endforeach()
  if(NOT chosen)
    message(FATAL_ERROR "STREW_${kind} is empty: give all, or a list from ${STREW_ALL_${kind}}")
  endif()
  set(STREW_${kind} ${chosen} PARENT_SCOPE)
endfunction()

strew_choice(OPS "The ops to build")
strew_choice(DTYPES "The dtypes to build for")
strew_choice(ISAS "The instruction sets to build for")

set(STREW_TUNING "" CACHE FILEPATH "A tuning file whose values replace the shipped ones")
strew_load_tuning("${PROJECT_SOURCE_DIR}/schedules/tables/${STREW_ARCH}.json" ${STREW_ARCH} "${STREW_ALL_ISAS}")
if(STREW_TUNING)
  strew_load_tuning("${STREW_TUNING}" ${STREW_ARCH} "${STREW_ALL_ISAS}")
endif()

option(STREW_CUDA "Also run on CUDA tensors (x86-64 Linux)" OFF)
option(STREW_PYTHON "Build the Python module" OFF)
option(STREW_EXECUTORCH "Build the ExecuTorch kernels" OFF)
option(STREW_DEVELOPER "Build the tests, benchmarks and examples, with warnings as errors" OFF)
set(STREW_WARNINGS -Wall -Wextra $<$<BOOL:${STREW_DEVELOPER}>:-Werror>)
