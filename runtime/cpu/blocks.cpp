#include "runtime/cpu/blocks.h"

#include <cstdlib>

#include "runtime/cpu/isa.h"

namespace strew::cpu {
namespace {

constexpr int kCellLoop = -1;

// The free loops and the indexed dim, from the smallest stride of kCells. Returns how many there are.
int memory_order(const Indexing& job, int (&order)[kMaxLoops]) {
  const auto stride = [&](int loop) {
    return std::abs(loop == kCellLoop ? job.cell_stride : job.nest.loops[loop].stride[kCells]);
  };
  int count = 0;
  for (int loop = kCellLoop; loop < job.nest.rank; ++loop) {
    if (loop != kCellLoop && job.is_ordered(loop)) continue;
    int at = count++;
    for (; at > 0 && stride(order[at - 1]) > stride(loop); --at) order[at] = order[at - 1];
    order[at] = loop;
  }
  return count;
}

}  // namespace

Blocks::Blocks(const Indexing& job, int64_t volume) : job_(job) {
  for (int i = 0; i < job.nest.rank; ++i) limits_.steps[i] = job.nest.loops[i].extent;
  int order[kMaxLoops];
  const int count = memory_order(job, order);
  // Loops inside the indexed dim keep whole cache lines, and rows keep enough to stream.
  const int64_t least_inside = (job.has_rows() ? 2048 : 64) >> log2_width(job.width);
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

Nest cells_of(const Indexing& block) {
  int order[kMaxLoops];
  const int count = memory_order(block, order);
  Nest cells;
  cells.data[kOutCells] = block.nest.data[kCells];
  cells.data[kSelfCells] = block.nest.data[kSelf];
  for (int i = 0; i < count; ++i) {
    if (order[i] == kCellLoop) {
      cells.add({block.cells, {block.cell_stride, block.self_stride}});
    } else {
      const Loop& loop = block.nest.loops[order[i]];
      cells.add({loop.extent, {loop.stride[kCells], loop.stride[kSelf]}});
    }
  }
  return cells;
}

Indexing with_dense_cells(const Indexing& block, void* memory, int width) {
  int order[kMaxLoops];
  const int count = memory_order(block, order);
  Indexing dense = block;
  dense.width = width;
  dense.nest.data[kCells] = static_cast<char*>(memory);
  int64_t stride = width;
  for (int i = 0; i < count; ++i) {
    (order[i] == kCellLoop ? dense.cell_stride : dense.nest.loops[order[i]].stride[kCells]) = stride;
    stride *= order[i] == kCellLoop ? block.cells : block.nest.loops[order[i]].extent;
  }
  return dense;
}

bool wants_staging(const Indexing& job) {
  if (job.nest.rank < 2 || job.has_rows() || job.nest.loops[0].stride[kCells] != job.width) return false;
  const int64_t pitch = std::abs(job.cell_stride), updates = job.nest.size() / job.free_volume();
  return pitch >= 1024 && job.cells * 64 <= cache_bytes() && job.cells * pitch > cache_bytes() &&
         updates * 4 >= job.cells * std::max(job.width, 2) / 2;
}

}  // namespace strew::cpu
