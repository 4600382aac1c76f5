# The subfolders are projects of their own, one for each way of linking.

function(strew_add_example example library)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE ${library})
  target_compile_options(${example} PRIVATE ${STREW_WARNINGS} -pedantic)
  set_target_properties(${example} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  add_test(NAME example_${example} COMMAND ${example})
endfunction()

strew_add_example(merge_embeddings strew::strew)
strew_add_example(graph_messages strew::strew)
if(STREW_DEVELOPER AND TARGET strew_scatter_rows_sum_f32)
  strew_add_example(stable_kernel strew_scatter_rows_sum_f32)
endif()
