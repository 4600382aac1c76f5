#include "runtime/cpu/kernels.h"
#include "runtime/cpu/scatter_forms.h"

namespace strew::cpu {
namespace {

// Moves borrow the f32 variant, which keeps bits.
int kernel_width(const Scatter& job) { return job.reduction.reduce == Reduce::none ? 4 : job.indexing.width; }

auto find_kernel(const Reduction& reduction) {
  return kernels::reduce_groups(reduction.reduce == Reduce::none ? Element::f32 : reduction.dtype->element,
                                reduction.reduce);
}

// The first cell of a task, chosen so that the tasks read and write as many rows each.
int64_t balanced_start(const Team& team, int task, const int32_t* bounds, int64_t cells) {
  const int64_t wanted = team.start(task, cells + bounds[cells]);
  return std::partition_point(bounds, bounds + cells,
                              [&](const int32_t& bound) { return bound + (&bound - bounds) < wanted; }) -
         bounds;
}

}  // namespace

bool suits_groups(const Call& call, const Scatter& job, bool copies_self, const Team& team) {
  const Indexing& indexing = job.indexing;
  const Nest& nest = indexing.nest;
  if (call.is_small() || nest.rank < 2 || !indexing.has_rows() || !indexing.is_ordered(1) || job.has_gaps)
    return false;
  const Loop &x = nest.loops[0], &y = nest.loops[1];
  const int width = kernel_width(job);
  const int64_t row = x.extent * indexing.width;
  if (x.stride[kStream] == 0 || x.stride[kSelf] != indexing.width || row < kMinGroupedRow * width ||
      y.extent + indexing.cells > kMaxKernelExtent || find_kernel(job.reduction) == nullptr) {
    return false;
  }
  for (const int64_t bytes : {row, y.stride[kStream], indexing.cell_stride, indexing.self_stride}) {
    if (bytes % width != 0 || !fits_kernel(bytes)) return false;
  }
  for (int i = 2; i < nest.rank; ++i) {
    if (indexing.is_ordered(i) || y.extent * row < cache_bytes()) return false;
  }
  if (!fits_kernel(y.stride[kIndex])) return false;
  // Sorting costs a pass over the cells' counts, and pays by saving conversions or trips to memory.
  if (job.reduction.is_mean && !job.reduction.dtype->is_half() && indexing.cells * row <= cache_bytes())
    return false;
  if (job.reduction.needs_accumulators()) return copies_self || indexing.cells <= y.extent * (4 + row / 16);
  // A lone thread that reduces saves only the trips of `out`, which a shared cache of many times its own
  // spares.
  const int caches = team.threads() == 1 && job.reduction.reduce != Reduce::none ? 128 : 16;
  return indexing.cells * row > caches * cache_bytes() && row >= 128 &&
         y.extent * (copies_self ? 8 : 1) >= indexing.cells;
}

strew_status scatter_groups(Call& call, const Scatter& job, bool copies_self, const Team& team) {
  const Indexing& indexing = job.indexing;
  const Reduction& reduction = job.reduction;
  const int width = kernel_width(job);
  const Loop& y = indexing.nest.loops[1];
  const int64_t cells = indexing.cells, row = indexing.nest.loops[0].extent * indexing.width;
  char* memory = nullptr;
  STREW_TRY(call.allocate((cells + 2 + y.extent) * 4, memory));
  if (!copies_self) STREW_TRY(copy_self(call, job));
  const auto* bounds = reinterpret_cast<const int32_t*>(memory);

  const auto kernel = find_kernel(reduction);
  const bool moves = reduction.reduce == Reduce::none;
  const uint64_t identity = moves ? 0 : reduction.dtype->identity(reduction.reduce);
  const int64_t columns = row / width, parts = ceil_div(columns, kMaxGroupedRow);
  const auto lookahead = static_cast<int32_t>(ceil_div(tuning().prefetch_bytes, row / parts));

  Limits one_matrix = Limits::for_volume(indexing.nest, indexing.nest.loops[0].extent * y.extent);
  for (Pieces matrix(indexing.nest, one_matrix); matrix; ++matrix) {
    kernels::group_updates(index_element(indexing.index_width))(
        Buffer<1>(matrix->data[kIndex], y.extent, y.stride[kIndex] / indexing.index_width),
        static_cast<int32_t>(cells), indexing.mode == STREW_INDEX_WRAP,
        Buffer<1>(memory, cells + 2 + y.extent));
    team.run([&](int task) {
      const int64_t first = balanced_start(team, task, bounds, cells);
      const int64_t count = balanced_start(team, task + 1, bounds, cells) - first;
      for (int64_t part = 0; count > 0 && part < parts; ++part) {
        const int64_t left = columns * part / parts, extent = columns * (part + 1) / parts - left;
        const auto at = [&](int operand, int64_t offset) {
          return matrix->data[operand] + offset + left * width;
        };
        kernel(Buffer<2>(at(kSelf, first * indexing.self_stride), extent)
                   .set(1, count, indexing.self_stride / width),
               Buffer<2>(at(kStream, 0), extent).set(1, y.extent, y.stride[kStream] / width),
               Buffer<1>(bounds + first, count + 1), Buffer<1>(bounds + cells + 2, bounds[cells]),
               Buffer<0>(&identity), reduction.exclude_self, reduction.is_mean, !copies_self, lookahead,
               Buffer<2>(at(kCells, first * indexing.cell_stride), extent)
                   .set(1, count, indexing.cell_stride / width));
      }
    });
  }
  return STREW_OK;
}

}  // namespace strew::cpu
