// Picks for a mask that repeats over outer dims, such as one that a batch shares: it is listed once.
#pragma once

#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {

// One way between the true positions of an operand of `nest` and a dense array that has room for them all.
struct PackedMove {
  const Nest& nest;
  int spread, mask;  // operands
  const Stream& packed;
  bool is_scatter;
};

// Whether the mask repeats often enough to be worth counting first.
inline bool repeats_often(const Mask& mask) {
  constexpr int64_t kLeastRepeats = 4, kLeastSize = 1024;
  const Stream& flags = mask.stream();
  return flags.size() >= kLeastSize && flags.period() > 1 && flags.period() <= flags.size() / kLeastRepeats;
}

// Makes the move, of `trues` positions in all, unless another form would be cheaper. Returns whether it did.
bool move_repeated_picks(const PackedMove& move, int64_t trues, const MaskedWork& work, const Team& team);

}  // namespace strew::cpu
