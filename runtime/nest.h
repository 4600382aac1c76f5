// Loop nests: the form in which the planners merge, reorder and cut up a few tensors together.
#pragma once

#include <cstdint>
#include <initializer_list>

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
  Nest(const Shape& shape, std::initializer_list<const Tensor*> operands);
  Nest(const Nest& other) { *this = other; }
  Nest& operator=(const Nest& other);

  int64_t size() const;
  int longest_from(int first) const;
  void add(const Loop& loop) { loops[rank++] = loop; }
  void remove(int loop);
  // Moves a loop inwards, keeping the order of the rest.
  void move_in(int from, int to);
  void slice(int loop, int64_t first, int64_t count);
  // Joins neighbouring loops wherever the order of visits stays the same, and drops loops of one step.
  void merge();
  // Visits `operand` in ascending memory order.
  void sort_by(int operand);
  // Adds loops of one step up to `least` loops.
  void pad_to(int least);
  // Makes `operand` a dense array in the order of the loops.
  void make_dense(int operand, void* memory, int width);
  void copy_operand(int to, const Nest& from_nest, int from);

  int rank = 0;
  char* data[kMaxOperands] = {};
  Loop loops[kMaxLoops];
};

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
  Pieces(const Nest& nest, const Limits& limits);

  explicit operator bool() const { return !done_; }
  const Nest& operator*() const { return piece_; }
  const Nest* operator->() const { return &piece_; }
  void operator++();
  void seek(int64_t piece);
  int64_t first(int loop) const { return first_[loop]; }

 private:
  void move(int loop, int64_t first);

  const Nest& nest_;
  const Limits& limits_;
  Nest piece_;
  int64_t first_[kMaxLoops];
  bool done_ = false;
};

}  // namespace strew
