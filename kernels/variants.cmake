# The one list of kernel variants. It drives the build and the runtime's dispatch tables.
#
#   strew_kernel(GENERATOR [SCALAR] [OPS ops...] VARIANTS type[.reduce][=dtypes]...)
#
# A variant is built when one of the kernel's ops is in STREW_OPS, and one of its dtypes (joined by +) is in
# STREW_DTYPES. With no dtypes it is always built. A SCALAR kernel gains nothing from wider vectors, so all
# instruction sets share the lowest one's copy.

set(widths u8 u16 u32 u64)
set(moves u8=bool+u8+i8 u16=i16+f16+bf16 u32=i32+f32 u64=i64+f64)
set(scatters scatter scatter_nd)
set(indexed ${scatters} gather)

# Signed and unsigned share sum and prod, bool borrows u8's max and min, and halves accumulate in f32.
set(reductions "")
foreach(reduce IN ITEMS sum prod)
  list(APPEND reductions u8.${reduce}=u8+i8 u16.${reduce}=i16 u32.${reduce}=i32)
endforeach()
list(APPEND reductions u64.sum u64.prod=i64)
foreach(reduce IN ITEMS max min)
  list(APPEND reductions u8.${reduce}=bool+u8 i8.${reduce}=i8 i16.${reduce}=i16 i32.${reduce}=i32
       i64.${reduce}=i64)
endforeach()
set(grouped "")
foreach(reduce IN ITEMS sum prod max min)
  list(APPEND reductions f32.${reduce}=f16+bf16+f32 f64.${reduce}=f64)
  list(APPEND grouped f16.${reduce}=f16 bf16.${reduce}=bf16 f32.${reduce}=f32)
endforeach()
set(narrow_types u8=u8 i8=i8 i16=i16 i32=i32 f16=f16 bf16=bf16)

strew_kernel(broadcast VARIANTS ${widths})
strew_kernel(broadcast_transposed VARIANTS ${widths})
strew_kernel(where OPS where VARIANTS ${moves})
strew_kernel(constant_pad OPS constant_pad VARIANTS ${moves})

strew_kernel(mask_count OPS masked_scatter masked_select mask_scan ${scatters} VARIANTS u8)
strew_kernel(mask_scan OPS mask_scan ${scatters} VARIANTS i32 i64)
strew_kernel(masked_scatter OPS masked_scatter VARIANTS ${moves})
strew_kernel(masked_select OPS masked_select ${scatters} VARIANTS ${widths})

strew_kernel(index_check OPS ${indexed} VARIANTS i32 i64)
strew_kernel(index_varies OPS ${indexed} VARIANTS i32 i64)
strew_kernel(linearize OPS ${indexed} VARIANTS i32 i64)
strew_kernel(gather_elements SCALAR OPS ${indexed} VARIANTS ${widths})
strew_kernel(gather_rows OPS ${indexed} VARIANTS u8)
strew_kernel(scatter_elements SCALAR OPS ${scatters} VARIANTS ${widths} ${reductions})
strew_kernel(scatter_rows OPS ${scatters} VARIANTS u8 ${reductions})
strew_kernel(widen OPS ${scatters} VARIANTS ${narrow_types})
strew_kernel(narrow OPS ${scatters} VARIANTS ${narrow_types} i64=i64 f32=f32 f64=f64)
strew_kernel(group_updates SCALAR OPS ${scatters} VARIANTS i32 i64)
strew_kernel(reduce_groups OPS ${scatters} VARIANTS f32 ${grouped} f64.sum=f64)
