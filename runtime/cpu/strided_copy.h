// The copies that the C library cannot make, through the broadcast kernels.
#pragma once

#include "runtime/cpu/copy.h"

namespace strew::cpu {

inline bool is_dense(const Loop& loop, int width) {
  return loop.stride[kTo] == width && loop.stride[kFrom] == width;
}

// Copies the three inner loops.
void copy_box(const Nest& box, int width);
// Orders and blocks the loops of a sorted, merged nest for the vector forms and the cache.
void copy_by_plan(Nest& nest, int width);

}  // namespace strew::cpu
