// The indexed ops, reduced to one form: a nest of positions, each of which reaches one cell through an index.
#pragma once

#include "runtime/call.h"
#include "runtime/dtypes.h"
#include "runtime/nest.h"

namespace strew {

// The operands of an indexed nest. In the loops that run along the indexed dim, kCells and kSelf have strides
// of zero. In a scatter these are the ordered loops, and the others are free.
enum : int {
  kIndex,
  kStream,  // what lies like the index: a scatter's src, or a gather's out
  kCells,   // what the index points into: a scatter's out, or a gather's self
  kSelf,    // a scatter's self, which lies like kCells
};

struct Indexing {
  Nest nest;
  int width;  // of kStream and kCells
  int index_width;
  int64_t extent;  // of the indexed dim
  int64_t cell_stride, self_stride;
  strew_index_mode mode;

  // The cells that this part of the job covers. kCells and kSelf point at `first`.
  int64_t first, cells;
  // The operand whose order a dense copy of the cells takes: kCells or kStream.
  int laid_like = kCells;

  bool is_ordered(int loop) const { return nest.loops[loop].stride[kCells] == 0; }
  bool is_windowed() const { return cells != extent; }
  // The index at `address`, counted from `first`, or -1 if it misses these cells.
  int64_t cell_at(const char* address) const;
  void narrow_cells(int64_t from, int64_t count);
  // The product of the free loops.
  int64_t free_volume() const;
  // Orders and merges the loops for locality. A loop over dense rows that share an index goes innermost.
  void arrange();
  bool is_row(const Loop& loop) const {
    return loop.stride[kIndex] == 0 && loop.stride[kCells] == width &&
           (loop.stride[kStream] == width || loop.stride[kStream] == 0);
  }
  bool has_rows() const { return nest.rank > 0 && is_row(nest.loops[0]); }
  bool has_one_value() const {
    return std::all_of(nest.loops, nest.loops + nest.rank,
                       [](const Loop& loop) { return loop.stride[kStream] == 0; });
  }
};

// A job whose every index is zero, so that kStream goes straight to kCells.
Indexing into_one_cell(const Nest& nest, int width);

// Lists the free loops and the indexed dim (kCellLoop) from the smallest stride of `operand`, and counts
// them.
constexpr int kCellLoop = -1;
int memory_order(const Indexing& job, int operand, int (&order)[kMaxLoops]);

// A job's cells as a nest in the order of `laid_like`, over these operands.
enum : int { kOutCells, kSelfCells };
Nest cells_of(const Indexing& block);

// Points kCells at a dense array that lies like cells_of(block).
Indexing with_dense_cells(const Indexing& block, void* memory, int width);

inline int64_t read_index(const char* at, int width) {
  return width == 4 ? *reinterpret_cast<const int32_t*>(at) : *reinterpret_cast<const int64_t*>(at);
}

// The indices as the caller gave them, for checks and messages. With several `axes`, the last dim runs over
// them; axis i is valid within extents[i].
struct Indices {
  const Tensor* tensor;
  const int64_t* extents;
  int axes;
  strew_index_mode mode;

  int64_t low(int axis) const { return mode == STREW_INDEX_WRAP ? -extents[axis] : 0; }
  Tensor along(int axis) const;
  // A job with no cells, that only reads one axis as the kIndex of `nest`.
  Indexing follow(int axis, const Nest& nest) const;
  // `position` is in the row-major order of `tensor`.
  strew_status fail_at(const Call& call, int64_t position, int64_t value) const;
};

struct Reduction {
  const Dtype* dtype;  // null with Reduce::none
  Reduce reduce;
  bool is_mean, exclude_self;

  bool widens_halves() const { return (reduce == Reduce::sum || reduce == Reduce::prod) && dtype->is_half(); }
  bool needs_accumulators() const { return is_mean || widens_halves(); }
  const Dtype& accumulator() const {
    return widens_halves() ? kF32 : is_mean && !dtype->is_float() ? kI64 : *dtype;
  }
  // The variant that combines accumulators. Sums and products of integers wrap, so their sign is no matter.
  Element variant(int width) const;
};

struct Gather {
  Indexing indexing;
  Indices indices;
};

struct Scatter {
  Indexing indexing;
  Indices indices;
  Reduction reduction;
  const Tensor *self, *out;
  bool covers_self;  // whether the cells under the nest are all of `self`
  bool has_gaps;     // whether some of those cells lie between the elements of `out`
  bool checked;      // whether every index is known to be valid or to be skipped
};

// scatter_nd becomes a Scatter once the device has turned coordinates into single indices.
struct ScatterNd {
  Indices indices;
  Reduction reduction;
  const Tensor *self, *updates, *out;

  // A cell's index is origin + the dot product of its coordinates with `steps`.
  int64_t steps[STREW_MAX_RANK];
  int64_t origin, cells, cell_stride;
  bool has_gaps;

  // One axis needs no linear index.
  Scatter lower_one_axis() const { return lower(positions(), indices.mode); }

  void map_cells();
  // The i64s of the linear index. With no axes, every update goes to the whole tensor, so all share one zero.
  int64_t linear_count() const;
  Tensor linear_index(char* memory) const;
  // Takes a negative index as one to skip.
  Scatter lower(const Tensor& linear) const { return lower(linear, STREW_INDEX_SKIP); }

 private:
  // The indices without their last dim.
  Tensor positions() const;
  Scatter lower(const Tensor& linear, strew_index_mode mode) const;
};

}  // namespace strew
