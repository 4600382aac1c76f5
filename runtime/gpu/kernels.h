// The GPU kernels. Each is described beside its generator, and kernels/variants.cmake fills these tables.
#pragma once

#include "generators/limits.h"
#include "runtime/kernel_table.h"

namespace strew {

enum class Access { wide, narrow };

namespace kernels {

// The first argument is the gpu::Device, and the result is a strew_status.
template <int kReduces, class... Arguments>
struct GpuTable : KernelTable<Access, 2, kReduces, const void*, Arguments...> {
  using KernelTable<Access, 2, kReduces, const void*, Arguments...>::KernelTable;
  auto operator()(Element element, Access access = Access::narrow, Reduce reduce = Reduce::none) const {
    return this->find(static_cast<int>(access), element, reduce);
  }
};
using B = BufferArg;
template <class... Arguments>
using Unguarded = const GpuTable<1, Arguments...>;
template <class... Arguments>
using Guarded = Unguarded<B, int64_t, Arguments...>;
template <class... Arguments>
using Indexed = const GpuTable<kReduceCount, B, int64_t, B, int32_t, int64_t, int32_t, Arguments...>;

extern Guarded<B, B> gpu_broadcast;
extern Unguarded<B, B, B, B> gpu_where;
extern Unguarded<B, int32_t, int32_t, int32_t, int32_t, B, B> gpu_constant_pad;
extern Guarded<int32_t, B> gpu_report_status;
extern Unguarded<B, int64_t, int64_t, B> gpu_report_count;

extern Unguarded<B, B> gpu_mask_count;
extern Unguarded<B, B, B> gpu_sum_counts, gpu_scan_counts;
extern Guarded<B, B, int32_t, B> gpu_mask_scan;
extern Guarded<B, B, B, B, int64_t, int64_t, B> gpu_masked_scatter;
extern Guarded<B, B, B, int64_t, B> gpu_masked_select;

extern Indexed<int64_t, int64_t, int64_t, int64_t, int64_t, B> gpu_index_check;
extern Indexed<int64_t, int64_t, B> gpu_linearize;
extern Indexed<B, int64_t, B, int32_t, B> gpu_gather;
extern Indexed<int64_t, B, B> gpu_combine_atomic, gpu_combine_ordered;
extern Indexed<int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, B> gpu_elect;
extern Indexed<int64_t, B, B, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, B> gpu_move;
extern Indexed<int64_t, B, int64_t, B> gpu_begin;
extern Indexed<int64_t, B, int64_t, B, int64_t, B> gpu_finish;

}  // namespace kernels
}  // namespace strew
