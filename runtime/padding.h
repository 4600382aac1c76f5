#pragma once

#include "runtime/nest.h"

namespace strew {

// `self`, already cropped, lies `before[i]` positions into dim i of `out`.
struct Padding {
  const Tensor &self, &value, &out;
  int64_t before[STREW_MAX_RANK];
};

// A nest over `out`, in which `self` takes `inside` steps of each loop after `before`. The loops are in the
// memory order of `out`, and merged where the pads allow. An element of several units has the innermost loop
// to itself.
struct Frame {
  enum : int { kOut, kSelf };  // kSelf points at the first element of `self`

  // `self` must not be empty.
  explicit Frame(const Padding& padding);
  // Keeps `count` steps of a loop, from `first`.
  void narrow(int loop, int64_t first, int64_t count);

  Nest nest;
  int64_t before[kMaxLoops], inside[kMaxLoops];
};

}  // namespace strew
