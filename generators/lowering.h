// Passes that strew adds to the end of Halide's lowering.
#pragma once

#include <Halide.h>

namespace strew {

// Drops the checks on a pipeline's arguments. The no_asserts target feature would drop or_stop() too.
void drop_argument_checks(Halide::Pipeline pipeline);

// A coordinate has 32 bits, so an index that is known to fit would be narrowed, and widened again for its
// address.
void keep_indices_wide(Halide::Pipeline pipeline);

// Turns int64(x + 3) * stride into int64(x) * stride + 3 * stride, so that unrolled steps share the
// arithmetic.
void share_strided_offsets(Halide::Pipeline pipeline);

// Prefetches `distance` bytes past each vector that is loaded from a buffer or stored to it, unless all the
// distances are zero.
struct VectorPrefetch {
  Halide::OutputImageParam buffer;
  Halide::Expr distance;
};
void prefetch_vectors(Halide::Pipeline pipeline, const std::vector<VectorPrefetch>& prefetches);

// Interleaves a power of two of vectors by shuffles within blocks of kShuffleBytes. Halide's own cross them.
void interleave_in_blocks(Halide::Pipeline pipeline);

// A word with a bit for each of the 64 bytes from `first` on, which must be a load from an input.
Halide::Expr nonzero_bits(const Halide::Expr& first);
// Makes each of those one vector comparison.
void expand_nonzero_bits(Halide::Pipeline pipeline);

// The running sum of `byte` within each four lanes, which must be vectorised and must not overflow.
Halide::Expr sums_of_four(const Halide::Expr& byte);
// Makes each of those one 32-bit multiplication.
void expand_sums_of_four(Halide::Pipeline pipeline);

}  // namespace strew
