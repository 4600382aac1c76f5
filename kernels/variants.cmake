# The one list of kernel variants. It drives the build and the runtime's dispatch tables.
#
#   strew_kernel(GENERATOR [SCALAR] [OPS ops...] VARIANTS type[.reduce][=dtypes]...)
#
# A variant is built when one of the kernel's ops is in STREW_OPS, and one of its dtypes (joined by +) is in
# STREW_DTYPES. With no dtypes it is always built. A SCALAR kernel gains nothing from wider vectors, so all
# instruction sets share the lowest one's copy.

set(widths u8 u16 u32 u64)
set(moves u8=bool+u8+i8 u16=i16+f16+bf16 u32=i32+f32 u64=i64+f64)
set(packing masked_scatter masked_select)
set(scatters scatter scatter_nd)
set(indexed ${scatters} gather)

# Signed and unsigned share sum and prod, bool borrows u8's max and min, and halves sum and multiply in f32.
set(reductions "")
set(grouped "")
foreach(reduce IN ITEMS sum prod)
  list(APPEND reductions u8.${reduce}=u8+i8 u16.${reduce}=i16 f32.${reduce}=f16+bf16+f32
       f64.${reduce}=f64)
  list(APPEND grouped f16.${reduce}=f16 bf16.${reduce}=bf16 f32.${reduce}=f32)
endforeach()
# A mean of any dtype counts with the two sums.
list(APPEND reductions u32.sum u32.prod=i32 u64.sum u64.prod=i64)
foreach(reduce IN ITEMS max min)
  list(APPEND reductions u8.${reduce}=bool+u8)
  foreach(type IN ITEMS i8 i16 i32 i64 f16 bf16 f32 f64)
    list(APPEND reductions ${type}.${reduce}=${type})
  endforeach()
  list(APPEND grouped f32.${reduce}=f32)
endforeach()
set(narrow_types u8=u8 i8=i8 i16=i16 f16=f16 bf16=bf16)

strew_kernel(broadcast VARIANTS ${widths})
strew_kernel(broadcast_transposed VARIANTS ${widths})
strew_kernel(broadcast_stepped VARIANTS u8 u16)
strew_kernel(where OPS where VARIANTS ${moves})
strew_kernel(where_strided SCALAR OPS where VARIANTS ${moves})
strew_kernel(constant_pad OPS constant_pad VARIANTS ${moves})

strew_kernel(mask_count OPS ${packing} mask_scan ${scatters} VARIANTS u8)
strew_kernel(mask_scan OPS mask_scan ${scatters} VARIANTS i32 i64)
strew_kernel(masked_scatter OPS masked_scatter VARIANTS ${moves})
strew_kernel(mask_bits OPS ${packing} where VARIANTS u8)
strew_kernel(mask_positions OPS ${packing} where VARIANTS u16)
strew_kernel(unravel OPS ${packing} where VARIANTS u16)
strew_kernel(masked_select OPS masked_select ${scatters} VARIANTS ${widths})

strew_kernel(index_check OPS ${indexed} VARIANTS i32 i64)
strew_kernel(index_varies OPS ${indexed} VARIANTS i32 i64)
strew_kernel(linearize OPS ${indexed} VARIANTS i32 i64)
strew_kernel(gather_elements SCALAR OPS ${indexed} VARIANTS ${widths})
strew_kernel(gather_rows VARIANTS u8)
strew_kernel(scatter_elements SCALAR OPS ${scatters} VARIANTS ${widths} ${reductions})
strew_kernel(move_rows OPS masked_scatter where ${scatters} VARIANTS u8)
strew_kernel(scatter_rows OPS ${scatters} VARIANTS ${reductions})
strew_kernel(widen OPS ${indexed} VARIANTS ${narrow_types} i32)
strew_kernel(narrow OPS ${scatters} VARIANTS ${narrow_types} i32=i32 i64=i64 f32=f32 f64=f64)
strew_kernel(group_updates SCALAR OPS ${scatters} VARIANTS i32 i64)
strew_kernel(reduce_groups OPS ${scatters} VARIANTS f32 ${grouped} f64.sum=f64)

# The GPU kernels. WIDE lists the variants that also get a form for 16-byte accesses.
#
#   strew_gpu_kernel(GENERATOR [OPS ops...] VARIANTS variants... [WIDE variants...])

set(masked masked_scatter masked_select mask_scan)
set(atomic_accumulated "")
set(ordered_products u8.prod=u8+i8 u16.prod=i16 u32.prod=i32 u64.prod=i64)
foreach(type IN ITEMS f16 bf16 f32 f64)
  list(APPEND ordered_products ${type}.prod=${type})
endforeach()
foreach(type IN ITEMS u8 i8 i16 i32 i64 f16 bf16 f32 f64)
  string(REPLACE u8 bool+u8 dtypes ${type})
  list(APPEND atomic_accumulated ${type}.sum=${type} ${type}.max=${dtypes} ${type}.min=${dtypes})
endforeach()

# These take their max and min in the cells themselves.
set(tabled ${atomic_accumulated})
list(FILTER tabled EXCLUDE REGEX "^i(32|64)\\.(max|min)")

strew_gpu_kernel(gpu_broadcast VARIANTS ${widths} WIDE ${widths})
strew_gpu_kernel(gpu_where OPS where VARIANTS ${widths} WIDE ${widths})
strew_gpu_kernel(gpu_constant_pad OPS constant_pad VARIANTS ${widths})
strew_gpu_kernel(gpu_report_status VARIANTS i32)
strew_gpu_kernel(gpu_report_count OPS masked_select VARIANTS i64)

strew_gpu_kernel(gpu_mask_count OPS ${masked} VARIANTS u8 WIDE u8)
strew_gpu_kernel(gpu_sum_counts OPS ${masked} VARIANTS i64)
strew_gpu_kernel(gpu_scan_counts OPS ${masked} VARIANTS i64)
strew_gpu_kernel(gpu_mask_scan OPS ${masked} VARIANTS i32 i64 WIDE i32 i64)
strew_gpu_kernel(gpu_masked_scatter OPS masked_scatter VARIANTS ${widths} WIDE ${widths})
strew_gpu_kernel(gpu_masked_select OPS masked_select VARIANTS ${widths} WIDE ${widths})

strew_gpu_kernel(gpu_index_check OPS ${indexed} VARIANTS i64)
strew_gpu_kernel(gpu_linearize OPS scatter_nd VARIANTS i64)
strew_gpu_kernel(gpu_gather OPS gather masked_scatter VARIANTS ${widths} WIDE ${widths})
strew_gpu_kernel(gpu_move OPS ${scatters} masked_select VARIANTS ${widths} WIDE ${widths})
strew_gpu_kernel(gpu_elect OPS ${scatters} VARIANTS i32)
strew_gpu_kernel(gpu_combine_ordered OPS ${scatters} VARIANTS ${widths} ${ordered_products})
strew_gpu_kernel(gpu_combine_atomic OPS ${scatters} VARIANTS u32.sum=i32 u64.sum ${atomic_accumulated})
strew_gpu_kernel(gpu_begin OPS ${scatters} VARIANTS ${tabled})
strew_gpu_kernel(gpu_finish OPS ${scatters} VARIANTS ${tabled})
