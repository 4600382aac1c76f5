# The kernels with stable names, for apps that want no runtime layer. They check their arguments and choose an
# instruction set through the Halide runtime. One call serves all instruction sets, so they share the tuned
# values of the middle one.

list(LENGTH STREW_ALL_ISAS count)
math(EXPR middle "${count} / 2")
list(GET STREW_ALL_ISAS ${middle} tuned_isa)
set(targets "")
foreach(isa IN LISTS STREW_ISAS)
  string(JOIN "-" target ${STREW_TRIPLE} ${STREW_FEATURES_${isa}} no_bounds_query)
  list(APPEND targets ${target})
endforeach()

add_custom_target(strew_stable_kernels)
function(strew_stable_kernel name generator tuned_as variant op)
  strew_parse_variant(${generator} ${variant} ${op})
  if(wanted)
    strew_generator_params(params ${tuned_as} ${type} ${reduce} ${tuned_isa})
    add_halide_library(${name} FROM strew_generator GENERATOR ${generator} USE_RUNTIME strew_halide_runtime
                       TARGETS ${targets} PARAMS ${params})
    add_dependencies(strew_stable_kernels ${name})
  endif()
endfunction()

foreach(variant IN LISTS moves)
  string(REGEX MATCH "[0-9]+" bits ${variant})
  strew_stable_kernel(strew_masked_scatter_x${bits} masked_scatter_array masked_scatter ${variant} masked_scatter)
endforeach()
strew_stable_kernel(strew_scatter_rows_x8 scatter_matrix move_rows u8 scatter)
strew_stable_kernel(strew_scatter_rows_sum_f32 scatter_matrix scatter_rows f32.sum=f32 scatter)
