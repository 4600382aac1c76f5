#include "runtime/cpu/blocks.h"

#include <cstdlib>

#include "runtime/cpu/copy.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// Rows keep enough to stream.
constexpr int64_t kLeastRowBytes = 2048;
// A staged block is at most this many times a core's cache.
constexpr int64_t kMostStagedCaches = 8;

}  // namespace

Blocks::Blocks(const Indexing& job, int64_t volume) : job_(job) {
  for (int i = 0; i < job.nest.rank; ++i) limits_.steps[i] = job.nest.loops[i].extent;
  int order[kMaxLoops];
  const int count = memory_order(job, job.laid_like, order);
  // Loops inside the indexed dim keep whole cache lines.
  const int64_t least_inside =
      (job.has_rows() || job.laid_like == kStream ? kLeastRowBytes : 64) >> log2_width(job.width);
  bool inside = true;
  for (int i = 0; i < count; ++i) {
    inside = inside && order[i] != kCellLoop;
    if (order[i] == kCellLoop) continue;
    const int64_t extent = job.nest.loops[order[i]].extent;
    const int64_t most = std::max<int64_t>(1, std::max(volume, inside ? least_inside : 1) / volume_);
    if (most < extent) {
      const int64_t even = ceil_div(extent, ceil_div(extent, most));
      limits_.cap(order[i], inside && volume_ == 1 ? std::min(round_up(even, 16), round_up(most, 16)) : even);
    }
    volume_ *= limits_.steps[order[i]];
  }
  count_ = limits_.count_pieces(job.nest);
}

Indexing Blocks::block(const Nest& piece, int64_t window) const {
  Indexing block = job_;
  block.nest = piece;
  const int64_t first = job_.cells / windows_ * window + std::min(window, job_.cells % windows_);
  block.narrow_cells(first, job_.cells / windows_ + (window < job_.cells % windows_ ? 1 : 0));
  return block;
}

bool wants_staging(const Indexing& job) {
  if (job.nest.rank < 2 || job.has_rows() || job.nest.loops[0].stride[kCells] != job.width) return false;
  const int64_t pitch = std::abs(job.cell_stride), updates = job.nest.size() / job.free_volume();
  return pitch >= 1024 && job.cells * 64 <= kMostStagedCaches * cache_bytes() &&
         job.cells * pitch > cache_bytes() && updates * 4 >= job.cells * std::max(job.width, 2) / 2;
}

bool has_scattered_rows(const Indexing& job) {
  constexpr int64_t kLeastSize = 512;
  const int64_t size = job.nest.size();
  if (size < kLeastSize || job.has_rows() || !is_addressable(job) ||
      size / job.free_volume() < job.cells - job.cells / 3)
    return false;
  int order[kMaxLoops];
  memory_order(job, kStream, order);
  // A block keeps the free loops that will lie inside the cells, whether or not they share an index.
  int64_t row = job.width, inside = job.width;
  for (const int* at = order; *at != kCellLoop; ++at) {
    const Loop& loop = job.nest.loops[*at];
    if (row == inside && loop.stride[kIndex] == 0 && loop.stride[kStream] == row) row *= loop.extent;
    inside *= loop.extent;
  }
  return row >= std::min(kLeastTransposed * job.width, kShuffleBytes) &&
         job.cells <= kMostStagedCaches * cache_bytes() / std::min(inside, kLeastRowBytes);
}

Indexing stage_cells(const Indexing& block, char* memory) {
  Nest cells = cells_of(block);
  cells.make_dense(kTo, memory, block.width);
  copy(cells, block.width);
  Indexing staged = with_dense_cells(block, memory, block.width);
  staged.nest.copy_operand(kSelf, staged.nest, kCells);
  staged.arrange();
  return staged;
}

}  // namespace strew::cpu
