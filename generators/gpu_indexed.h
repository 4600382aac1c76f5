#pragma once

#include "generators/gpu_kernel.h"
#include "generators/walk.h"

namespace strew {

using GpuIndex = Halide::Buffer<int32_t, kGpuDims>;

// An i32 or i64 index, read as one or two words so that one kernel serves both.
inline Expr read_index(const ImageParam& words, const Expr& offset, const Expr& word_count) {
  using Halide::cast;
  const Expr low = words(at_offset(offset));
  const Expr high = branch(word_count == 2, words(at_offset(offset + 1)), low >> 31);
  return Halide::reinterpret<int64_t>((cast<uint64_t>(cast<uint32_t>(high)) << 32) |
                                      cast<uint64_t>(cast<uint32_t>(low)));
}

// A launch with a thread for each position of an index. A wide one needs the index to repeat along the first
// loop.
template <class Derived>
class IndexedGpuKernel : public GuardedGpuKernel<Derived> {
 public:
  Halide::GeneratorInput<GpuIndex> index{"index"};
  Halide::GeneratorInput<int32_t> index_words{"index_words"};
  Halide::GeneratorInput<int64_t> extent{"extent"};
  Halide::GeneratorInput<int32_t> wrap{"wrap"};

 protected:
  struct Target : Grid {
    Expr hit, cell;
  };

  Target follow_index(bool serial_last_loop = false) {
    this->declare(index);
    Grid grid = this->guarded_grid(index, serial_last_loop);
    // Halide would repeat the divisions and loads in the update's condition, its address and its value.
    std::vector<Expr> values = grid.anywhere.at;
    values.push_back(wrapped(read_index(index, grid.anywhere.offset(index), index_words), extent, wrap != 0));
    grid.per_item(x, y, z) = Halide::Tuple(values);
    values = Halide::Tuple(grid.per_item(grid.domain.y, grid.domain.z, grid.domain.w)).as_vector();
    grid.place.at.assign(values.begin(), values.end() - 1);
    return {grid, values.back() < Halide::cast<uint64_t>(extent), Halide::cast<int64_t>(values.back())};
  }
};

}  // namespace strew
