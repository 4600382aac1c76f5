// Loop nests: the form in which the planners merge, reorder and cut up a few tensors together.
#pragma once

#include <cstdint>

#include "runtime/tensor.h"

namespace strew {

constexpr int kMaxOperands = 4;
constexpr int kMaxLoops = STREW_MAX_RANK + 5;

// Halide's extents and strides are 32-bit.
constexpr int64_t kMaxKernelExtent = int64_t{1} << 30;
constexpr bool fits_kernel(int64_t stride) { return stride <= INT32_MAX && stride >= -INT32_MAX; }

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t round_up(int64_t a, int64_t step) { return ceil_div(a, step) * step; }

struct Loop {
  int64_t extent;
  int64_t stride[kMaxOperands];  // in bytes
};

// Loops run from the innermost outwards. Operands that a nest does not use have strides of zero.
struct Nest {
  Nest() {}  // NOLINT(modernize-use-equals-default): value-initialising every loop would dominate small calls
  // Row-major order over `shape`, to which the operands broadcast.
  template <int kCount>
  Nest(const Shape& shape, const Tensor* const (&operands)[kCount]) {
    add_dims(shape, operands);
  }
  // The same over `size` positions, but as one loop where each operand is a scalar or is dense and whole.
  template <int kCount>
  Nest(const Shape& shape, int64_t size, const Tensor* const (&operands)[kCount]);
  Nest(const Nest& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it is harmless
  Nest& operator=(const Nest& other) {
    rank = other.rank;
    std::copy_n(other.data, kMaxOperands, data);
    for (int i = 0; i < other.rank; ++i) loops[i] = other.loops[i];
    return *this;
  }

  int64_t size() const {
    int64_t size = 1;
    for (int i = 0; i < rank; ++i) size *= loops[i].extent;
    return size;
  }
  // A quick test, which may say no for some that are, of whether a kernel can hold the three inner loops.
  bool is_compact() const {
    uint64_t bits = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const Loop& loop = loops[i];
      bits |= loop.extent | loop.stride[0] | loop.stride[1] | loop.stride[2] | loop.stride[3];
    }
    return bits < kMaxKernelExtent;
  }
  int longest_from(int first) const;
  void add(const Loop& loop) { loops[rank++] = loop; }
  void remove(int loop);
  // Moves a loop inwards, keeping the order of the rest.
  void move_in(int from, int to);
  void slice(int loop, int64_t first, int64_t count) {
#pragma GCC unroll 4
    for (int i = 0; i < kMaxOperands; ++i) data[i] += first * loops[loop].stride[i];
    loops[loop].extent = count;
  }
  // Joins neighbouring loops wherever the order of visits stays the same, and drops loops of one step.
  void merge();
  // Visits `operand` in ascending memory order.
  void sort_by(int operand);
  // Adds loops of one step up to `least` loops.
  void pad_to(int least) {
    while (rank < least) add({1, {}});
  }
  // Makes `operand` a dense array in the order of the loops.
  void make_dense(int operand, void* memory, int width);
  void copy_operand(int to, const Nest& from_nest, int from);

  int rank = 0;
  char* data[kMaxOperands] = {};
  Loop loops[kMaxLoops];

 private:
  template <int kCount>
  void add_dims(const Shape& shape, const Tensor* const (&operands)[kCount]);
};

template <int kCount>
Nest::Nest(const Shape& shape, int64_t size, const Tensor* const (&operands)[kCount]) {
  Loop& loop = loops[0] = {size, {}};
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) {
    const Tensor& operand = *operands[i];
    const bool is_whole = operand.size == size && operand.is_dense;
    if ((!is_whole && operand.size != 1) || operand.width != operand.unit) {
      add_dims(shape, operands);
      return;
    }
    data[i] = operand.data;
    loop.stride[i] = is_whole ? operand.width : 0;
  }
  rank = size == 1 ? 0 : 1;
}

template <int kCount>
void Nest::add_dims(const Shape& shape, const Tensor* const (&operands)[kCount]) {
  Loop& parts = loops[0] = {1, {}};
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) {
    const Tensor& operand = *operands[i];
    data[i] = operand.data;
    if (operand.width == operand.unit) continue;
    parts.extent = operand.width >> __builtin_ctz(operand.unit);
    parts.stride[i] = operand.unit;
  }
  int count = parts.extent > 1 ? 1 : 0;
  for (int64_t from_last = 1; from_last <= shape.rank; ++from_last) {
    const int64_t extent = shape.extent[shape.rank - from_last];
    if (extent == 1) continue;
    Loop& loop = loops[count++] = {extent, {}};
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) {
      const int64_t dim = operands[i]->rank - from_last;
      if (dim >= 0) loop.stride[i] = operands[i]->stride[dim];
    }
  }
  rank = count;
}

// The most steps of each loop that one piece takes.
struct Limits {
  int64_t steps[kMaxLoops];

  // One kernel call: three loops, and one step of any whose stride a kernel cannot hold.
  static Limits for_kernel(const Nest& nest, int loops = 3);
  // Whole inner loops up to `volume` positions, so that the pieces keep the nest's order.
  static Limits for_volume(const Nest& nest, int64_t volume);

  void cap(int loop, int64_t most) { steps[loop] = std::min(steps[loop], std::max<int64_t>(most, 1)); }
  int64_t count_pieces(const Nest& nest) const;
};

// Cuts a nest, which must not be empty, into pieces, innermost first. A piece has the nest's rank.
class Pieces {
 public:
  Pieces(const Nest& nest, const Limits& limits) : nest_(nest), limits_(limits) {
    for (int i = 0; i < nest.rank && is_whole(); ++i) {
      if (limits.steps[i] < nest.loops[i].extent) cut();
    }
  }
  Pieces(const Pieces&) = delete;
  Pieces& operator=(const Pieces&) = delete;

  explicit operator bool() const { return current_ != nullptr; }
  const Nest& operator*() const { return *current_; }
  const Nest* operator->() const { return current_; }
  void operator++() {
    if (is_whole() || !advance()) current_ = nullptr;
  }
  void seek(int64_t piece);
  int64_t first(int loop) const { return is_whole() ? 0 : first_[loop]; }

 private:
  bool is_whole() const { return current_ == &nest_; }
  void cut();
  bool advance();
  void move(int loop, int64_t first);

  const Nest& nest_;
  const Limits& limits_;
  const Nest* current_ = &nest_;
  Nest piece_;
  int64_t first_[kMaxLoops];
};

// Calls visit(box) for as few boxes of three loops as make up a nest, which may be visited in any order.
template <class Visit>
void for_each_box(Nest& nest, const Visit& visit) {
  for (int loop = 1; loop < 3 && nest.rank > 3; ++loop) nest.move_in(nest.longest_from(loop), loop);
  nest.pad_to(3);
  if (nest.rank == 3 && nest.is_compact()) return visit(nest);
  const Limits limits = Limits::for_kernel(nest);
  for (Pieces piece(nest, limits); piece; ++piece) visit(*piece);
}

}  // namespace strew
