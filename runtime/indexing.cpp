#include "runtime/indexing.h"

#include <cstdlib>
#include <numeric>

namespace strew {
namespace {

// What one step of a loop costs in memory traffic, which stops growing at a cache line.
int64_t cost(const Indexing& job, int position, bool by_rows) {
  const Loop& loop = job.nest.loops[position];
  if (job.is_row(loop)) return -1;
  const auto line = [&](int operand) { return std::min<int64_t>(std::abs(loop.stride[operand]), 64); };
  // Rows are worth a jump in the cells or the index, so they follow the stream.
  if (by_rows && loop.stride[kStream] != 0) return std::abs(loop.stride[kStream]);
  // The kernels' best layout: dense indices into a dense row of cells.
  if (job.is_ordered(position) && loop.stride[kIndex] == job.index_width &&
      loop.stride[kStream] == job.width && job.cell_stride == job.width)
    return 0;
  const int64_t far = (std::abs(loop.stride[kIndex]) + std::abs(loop.stride[kStream])) >> 6;
  // Of two equals, the one that leaves its cell goes inside, so that an update need not wait for the last.
  const int64_t stays = job.is_ordered(position) ? 1 : 0;
  return ((line(kIndex) * 5 / 4 + line(kStream) + line(kCells) / 8 + stays) << 40) +
         std::min(far, int64_t{1} << 39);
}

}  // namespace

int64_t Indexing::cell_at(const char* address) const {
  int64_t index = read_index(address, index_width);
  if (index < 0 && mode == STREW_INDEX_WRAP) index += extent;
  return index >= first && index - first < cells ? index - first : -1;
}

void Indexing::narrow_cells(int64_t from, int64_t count) {
  nest.data[kCells] += from * cell_stride;
  nest.data[kSelf] += from * self_stride;
  first += from;
  cells = count;
}

int64_t Indexing::free_volume() const {
  int64_t volume = 1;
  for (int i = 0; i < nest.rank; ++i) volume *= is_ordered(i) ? 1 : nest.loops[i].extent;
  return volume;
}

void Indexing::arrange() {
  if (nest.rank < 2) return;
  // Merging first keeps another loop from coming between the parts of a row.
  nest.merge();
  const bool by_rows = std::any_of(nest.loops, nest.loops + nest.rank, [&](const Loop& loop) {
    return is_row(loop) && loop.stride[kStream] != 0 && loop.extent * width >= 32;
  });
  for (int i = 1; i < nest.rank; ++i) {
    const int64_t own = cost(*this, i, by_rows);
    int to = i;
    while (to > 0 && cost(*this, to - 1, by_rows) > own && !(is_ordered(i) && is_ordered(to - 1))) --to;
    nest.move_in(i, to);
  }
  nest.merge();
}

Indexing into_one_cell(const Nest& nest, int width) {
  static constexpr int64_t kZero = 0;
  Indexing job{nest, width, 8, 1, 0, 0, STREW_INDEX_ERROR, 0, 1};
  job.nest.make_dense(kIndex, const_cast<int64_t*>(&kZero), 0);
  return job;
}

int memory_order(const Indexing& job, int operand, int (&order)[kMaxLoops]) {
  const auto loop_stride = [&](int loop) {
    const int64_t stride = job.nest.loops[loop].stride[operand];
    return stride != 0 ? std::abs(stride) : INT64_MAX;
  };
  // A dim of one cell has no stride, and must not come between a row and its elements.
  int64_t cell_stride = operand == kCells && job.cells > 1 ? std::abs(job.cell_stride) : INT64_MAX;
  for (int loop = 0; loop < job.nest.rank && operand != kCells; ++loop) {
    if (job.is_ordered(loop)) cell_stride = std::min(cell_stride, loop_stride(loop));
  }
  const auto stride = [&](int loop) { return loop == kCellLoop ? cell_stride : loop_stride(loop); };
  int count = 0;
  for (int loop = kCellLoop; loop < job.nest.rank; ++loop) {
    if (loop != kCellLoop && job.is_ordered(loop)) continue;
    int at = count++;
    for (; at > 0 && stride(order[at - 1]) > stride(loop); --at) order[at] = order[at - 1];
    order[at] = loop;
  }
  return count;
}

Nest cells_of(const Indexing& block) {
  int order[kMaxLoops];
  const int count = memory_order(block, block.laid_like, order);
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
  const int count = memory_order(block, block.laid_like, order);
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

Tensor Indices::along(int axis) const {
  Tensor index = *tensor;
  if (axes > 1) index.narrow(index.rank - 1, axis, 1);
  return index;
}

Indexing Indices::follow(int axis, const Nest& nest) const {
  return {nest, 0, tensor->width, extents[axis], 0, 0, mode, 0, extents[axis]};
}

strew_status Indices::fail_at(const Call& call, int64_t position, int64_t value) const {
  const int axis = static_cast<int>(position % axes);
  int64_t at[STREW_MAX_RANK];
  for (int i = tensor->rank - 1; i >= 0; position /= tensor->extent[i--])
    at[i] = position % tensor->extent[i];
  return fail(call.op(), STREW_INDEX_OUT_OF_RANGE, "%s%s is %lld, outside the valid range [%lld, %lld)",
              tensor->name, Text(at, tensor->rank).c_str(), lld(value), lld(low(axis)), lld(extents[axis]));
}

Element Reduction::variant(int width) const {
  if (reduce == Reduce::none) return bits_element(width);
  const Dtype& type = accumulator();
  const bool wraps = !type.is_float() && (reduce == Reduce::sum || reduce == Reduce::prod);
  return wraps ? bits_element(type.width) : type.element;
}

Tensor ScatterNd::positions() const {
  Tensor positions = *indices.tensor;
  --positions.rank;
  positions.measure();
  return positions;
}

int64_t ScatterNd::linear_count() const {
  return indices.axes == 0 ? 1 : indices.tensor->size / indices.axes;
}

Tensor ScatterNd::linear_index(char* memory) const {
  Tensor linear = positions();
  linear.width = linear.unit = 8;
  linear.data = memory;
  if (indices.axes > 0) linear.make_dense(memory);
  return linear;
}

void ScatterNd::map_cells() {
  cell_stride = 0;
  for (int i = 0; i < indices.axes; ++i) cell_stride = std::gcd(cell_stride, out->stride[i]);
  if (cell_stride == 0) cell_stride = out->width;
  origin = 0;
  cells = 1;
  int64_t elements = 1;
  for (int i = 0; i < indices.axes; ++i) {
    steps[i] = out->stride[i] / cell_stride;
    const int64_t reach = std::abs(steps[i]) * std::max<int64_t>(out->extent[i] - 1, 0);
    origin += steps[i] < 0 ? reach : 0;
    cells += reach;
    elements *= out->extent[i];
  }
  has_gaps = cells != elements;
}

Scatter ScatterNd::lower(const Tensor& linear, strew_index_mode mode) const {
  const int axes = indices.axes;
  // The slices' loops lie inside the loops over the positions.
  Shape slice{out->rank - axes, {}};
  std::copy_n(out->extent + axes, slice.rank, slice.extent);
  Scatter job;
  Nest& nest = job.indexing.nest = Nest(slice, {out, updates, out, self});
  nest.data[kIndex] = linear.data;
  for (int i = 0; i < nest.rank; ++i) nest.loops[i].stride[kIndex] = 0;
  for (int i = linear.rank - 1; i >= 0; --i) {
    if (linear.extent[i] > 1)
      nest.add({linear.extent[i], {linear.stride[i], updates->rank > 0 ? updates->stride[i] : 0}});
  }

  Indexing& indexing = job.indexing;
  indexing.width = out->unit;
  indexing.index_width = linear.width;
  indexing.mode = mode;
  indexing.first = 0;
  job.covers_self = true;
  job.has_gaps = false;
  if (axes == 1) {
    indexing.extent = out->extent[0];
    indexing.cell_stride = out->stride[0];
    indexing.self_stride = self->stride[0];
  } else {
    indexing.extent = cells;
    indexing.cell_stride = indexing.self_stride = cell_stride;
    job.has_gaps = has_gaps;
    job.covers_self = !has_gaps && origin == 0 && std::equal(out->stride, out->stride + axes, self->stride);
    nest.data[kCells] -= origin * cell_stride;
  }
  indexing.cells = indexing.extent;
  job.indices = indices;
  job.reduction = reduction;
  job.self = self;
  job.out = out;
  job.checked = axes != 1 || mode == STREW_INDEX_SKIP;
  return job;
}

}  // namespace strew
