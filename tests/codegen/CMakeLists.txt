# Checks on the machine code and symbols that the build writes.

if("u8" IN_LIST STREW_DTYPES)
  foreach(kernel IN ITEMS where constant_pad)
    if(kernel IN_LIST STREW_OPS)
      foreach(isa IN LISTS STREW_ISAS)
        add_test(NAME vector_${kernel}_bool_${isa}
                 COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/vector_loop.py" "${CMAKE_OBJDUMP}"
                         "${PROJECT_BINARY_DIR}/kernels/strewk_${kernel}_u8_${isa}.o")
      endforeach()
    endif()
  endforeach()
endif()

add_test(NAME library_symbols COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh" "${CMAKE_NM}" "${CMAKE_OBJDUMP}"
                                      $<TARGET_FILE:strew_static> $<TARGET_FILE:strew_shared>)
