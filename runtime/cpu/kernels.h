// The CPU kernels. Each is described beside its generator, and kernels/variants.cmake fills these tables.
#pragma once

#include "generators/limits.h"
#include "runtime/cpu/isa.h"
#include "runtime/kernel_table.h"

namespace strew::kernels {

template <int kReduces, class... Arguments>
struct CpuTable : KernelTable<Isa, kIsaCount, kReduces, Arguments...> {
  using KernelTable<Isa, kIsaCount, kReduces, Arguments...>::KernelTable;
  auto operator()(Element element, Reduce reduce = Reduce::none) const {
    return this->find(isa(), element, reduce);
  }
  auto of_width(int width) const { return (*this)(bits_element(width)); }
};
template <class... Arguments>
using Table = const CpuTable<1, Arguments...>;
template <class... Arguments>
using ReducingTable = const CpuTable<kReduceCount, Arguments...>;
using B = BufferArg;

extern Table<B, B> broadcast, mask_count, index_varies, widen;
extern Table<B, int32_t, int32_t, B> broadcast_transposed;
extern Table<B, int32_t, B> broadcast_stepped;
extern Table<B, B, B> mask_positions;
extern Table<B, int32_t, B, B, int32_t, B> unravel;
extern Table<B, B, B, B> where, where_strided, masked_select, mask_bits;
extern Table<B, int32_t, B, B> constant_pad;
extern Table<B, int64_t, B, B> mask_scan;
extern Table<B, B, B, B, B> masked_scatter;
extern Table<B, int64_t, int64_t, B> index_check;
extern Table<B, B, B, bool, int64_t, int64_t, B, B> linearize;
extern Table<B, B, int32_t, bool, B> gather_elements, gather_rows, move_rows;
extern ReducingTable<B, B, int32_t, bool, B> scatter_elements, scatter_rows;
extern Table<B, B, B, bool, B> narrow;
extern Table<B, int32_t, bool, B> group_updates;
extern ReducingTable<B, B, B, B, B, bool, bool, bool, int32_t, B> reduce_groups;

}  // namespace strew::kernels

namespace strew::cpu {

// Along a longer row the hardware prefetches by itself.
constexpr int64_t kLongestPrefetchedRow = 4096;

// Whether the row kernels should prefetch. The core overlaps the misses of short rows by itself, and never
// waits for a lone store.
inline bool are_far_rows(int64_t row_bytes, int64_t span, bool only_writes) {
  return span > (row_bytes <= 64 ? far_bytes() : far_bytes() / 4) && row_bytes <= kLongestPrefetchedRow &&
         (row_bytes > 16 || !only_writes);
}

}  // namespace strew::cpu
