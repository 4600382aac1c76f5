// Chooses how each stretch of a masked op runs, from what its mask holds there.
#pragma once

#include "runtime/cpu/mask.h"

namespace strew::cpu {

enum class Form {
  tiles,  // every position goes through a blending kernel
  runs,   // each run of one value is a copy
  picks,  // the true rows are listed and moved
};

// What an op does, as far as the choice goes.
struct MaskedWork {
  const Mask& mask;
  int width;
  double blended_bytes;  // the time that tiles take for a position, in units of blend_picoseconds
  int staged;            // operands that tiles would copy through a buffer
  bool copies_all;       // whether the false positions are moved too
  int picked_dims;       // Picks::dims_to_unravel, or zero
};

// Rows that are so long that each may be a run.
inline bool has_long_rows(const Mask& mask, int width) { return mask.stream().repeats() * width >= kMaxTile; }

// Whether the op is so small that a choice would cost more than it saves.
inline bool is_brief(const Mask& mask, int width) { return mask.stream().size() * width <= 4096; }

struct Stretch {
  Form form;
  int64_t end;
};
// The stretch from `begin`, up to `end` at most. Both lie between rows, unless those are long.
Stretch next_stretch(const MaskedWork& work, int64_t begin, int64_t end);

// Calls visit(form, begin, end) for stretches that make up [begin, end). describe() gives the MaskedWork.
template <class Describe, class Visit>
void for_each_stretch(const Mask& mask, int width, int64_t begin, int64_t end, const Describe& describe,
                      const Visit& visit) {
  while (begin < end) {
    const Stretch stretch = is_brief(mask, width)        ? Stretch{Form::tiles, end}
                            : has_long_rows(mask, width) ? Stretch{Form::runs, end}
                                                         : next_stretch(describe(), begin, end);
    visit(stretch.form, begin, stretch.end);
    begin = stretch.end;
  }
}

}  // namespace strew::cpu
