// Seeded shapes, layouts and contents.
#pragma once

#include "support/rng.h"
#include "support/tensor.h"

namespace strew::test {

// A shape of exactly `rank` dims, with 1 to `max_size` elements.
Shape random_shape(Rng& rng, int64_t rank, int64_t max_size);
DLDataType random_dtype(Rng& rng, int64_t width);

enum class Strides {
  kRowMajor,
  kChannelsLast,  // dim 1 innermost
  kColumnMajor,
  kScrambled,  // permuted, sliced and flipped
  kMixed,      // one of the above for each tensor, row-major most often
};

// A poisoned tensor that does not overlap itself, placed and described in any way that the API allows.
Tensor random_tensor(Rng& rng, DLDataType dtype, const Shape& shape, Strides strides);

void fill_bits(Rng& rng, const Tensor& tensor);

// Numbers for which the order and precision of `reduce` show in the result. A share of them are edge values:
// NaN, infinities, signed zeros, subnormals and the type's limits.
void fill_numbers(Rng& rng, const Tensor& tensor, int32_t reduce, double edge_share);

struct MaskPattern {
  double density = 0.5;
  int64_t longest_run = 1;
  bool any_byte = false;   // true is any non-zero byte, not only 1
  bool is_patchy = false;  // the density and the longest run are drawn again every few ten thousand flags
};
void fill_mask(Rng& rng, const Tensor& mask, MaskPattern pattern);
int64_t count_true(const Tensor& mask, const Shape& broadcast_to);

enum class IndexPattern { kUniform, kPermutation, kSorted, kOneHot, kMostlyHot, kEnds };
// Indices into `extent` cells that succeed under `mode`: so WRAP gets negative ones, and SKIP bad ones.
void fill_indices(Rng& rng, const Tensor& index, int64_t extent, IndexPattern pattern, int32_t mode);
// A value that is out of range under `mode`: often only just, or only in its high bits.
int64_t bad_index(Rng& rng, DLDataType dtype, int64_t extent, int32_t mode);

}  // namespace strew::test
