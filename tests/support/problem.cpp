#include "support/problem.h"

namespace strew::test {

void Problem::set_shape(Rng& rng, const Shape& new_shape) {
  shape = varying = new_shape;
  set_dim(rng, rng.below(std::ssize(shape)));
}

void Problem::repeat_along(Rng& rng, size_t first, size_t last) {
  for (size_t d = first; d < last; ++d) varying[d] = 1;
  if (first > 0) {
    set_dim(rng, static_cast<int64_t>(first) - 1);
  } else if (last < shape.size()) {
    set_dim(rng, rng.between(static_cast<int64_t>(last), std::ssize(shape) - 1));
  }
}

void Problem::set_dim(Rng& rng, int64_t new_dim) {
  dim = static_cast<int32_t>(new_dim);
  const int64_t updates = shape.empty() ? 0 : shape[dim];
  cells = updates == 0 ? 1 : rng.pick({updates, rng.log_uniform(updates), rng.between(updates, 2 * updates)});
}

void Problem::set_width(Rng& rng, int64_t width) {
  dtype = random_dtype(rng, width);
  options.reduce = STREW_REDUCE_NONE;
}

Problem random_problem(Rng& rng, Op op, int64_t max_size) {
  Problem problem{.op = op};
  const int64_t rank = rng.chance(0.02) ? 0 : rng.between(1, 5);
  problem.set_shape(rng, random_shape(rng, rank, rng.log_uniform(max_size)));
  problem.repeat = rng.pick(
      {Repeat::kExtentOne, Repeat::kExtentOne, Repeat::kStrideZero, Repeat::kStored, Repeat::kStoredButOne});
  problem.set_width(rng, rng.pick(kWidths));
  problem.index_dtype = rng.pick({kI32, kI64});
  problem.options.index_mode =
      rng.pick({STREW_INDEX_ERROR, STREW_INDEX_ERROR, STREW_INDEX_WRAP, STREW_INDEX_SKIP});
  problem.options.exclude_self = rng.pick({0, 0, 0, 1, 256});
  if (is_scatter(op) && rng.chance(0.7)) {
    problem.dtype = rng.chance(0.25) ? kF32 : rng.pick(kReducibleTypes);
    problem.options.reduce = static_cast<int32_t>(rng.between(STREW_REDUCE_SUM, STREW_REDUCE_MIN));
    if (problem.dtype.code == kDLBool && problem.options.reduce == STREW_REDUCE_MEAN) problem.dtype = kU8;
  }
  problem.strides = rng.pick({Strides::kRowMajor, Strides::kMixed});
  problem.mask = {.density = rng.pick({0.0, 0.02, 0.15, 0.5, 0.5, 0.5, 0.5, 0.98, 1.0}),
                  .longest_run = rng.chance(0.25) ? rng.log_uniform(8192) : 1,
                  .any_byte = rng.chance(0.5)};
  problem.indices = rng.chance(0.6)
                        ? IndexPattern::kUniform
                        : rng.pick({IndexPattern::kPermutation, IndexPattern::kSorted, IndexPattern::kOneHot,
                                    IndexPattern::kMostlyHot, IndexPattern::kEnds});
  problem.edge_share = rng.pick({0.0, 0.0, 0.002, 0.1, 1.0});
  problem.in_place = rng.chance(0.4);
  problem.irregular = rng.chance(0.3);
  problem.faulty = rng.chance(0.06);
  return problem;
}

}  // namespace strew::test
