// Seeded calls of any op. A Problem holds the choices that decide which path a call takes, and make_call
// draws the rest.
#pragma once

#include "support/call.h"
#include "support/random_tensor.h"

namespace strew::test {

// How the mask or index is given along the dims where it is constant.
enum class Repeat {
  kExtentOne,  // for an index, the same as kStrideZero
  kStrideZero,
  kStored,
  kStoredButOne,  // one late element differs
};

struct Problem {
  Op op;
  // What the op iterates over: the broadcast shape, the index or the updates of a scatter, a pad's `self`.
  Shape shape{};
  // `shape` with 1 wherever the mask, the index or a broadcast's `self` is constant.
  Shape varying{};
  Repeat repeat = Repeat::kExtentOne;
  // Indices address `cells` places along `dim`. In scatter_nd, later dims form the slices.
  int32_t dim = 0;
  int64_t cells = 1;

  DLDataType dtype = kF32;
  DLDataType index_dtype = kI64;
  strew_scatter_options options{};
  Strides strides = Strides::kRowMajor;
  MaskPattern mask{};
  IndexPattern indices = IndexPattern::kUniform;
  double edge_share = 0;
  bool in_place = false;
  bool irregular = false;  // other operands may broadcast, or be larger than they need be
  bool faulty = false;     // a short source, a small capacity or a late bad index, where the op can have one

  // Sets `shape`, makes all of it vary, and draws a `dim` and `cells` to suit.
  void set_shape(Rng& rng, const Shape& new_shape);
  // Makes the mask or index constant along the dims in [first, last), and draws a `dim` outside them.
  void repeat_along(Rng& rng, size_t first, size_t last);
  void set_dim(Rng& rng, int64_t new_dim);
  // Moves data of this width, with no reduction.
  void set_width(Rng& rng, int64_t width);
};

// Every choice drawn, over a shape of any low rank with up to `max_size` elements.
Problem random_problem(Rng& rng, Op op, int64_t max_size);
Call make_call(Rng& rng, const Problem& problem);

}  // namespace strew::test
