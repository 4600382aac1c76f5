// Cuts a masked op into stretches, and chooses how each runs from what the mask holds there.
#pragma once

#include "runtime/cpu/mask.h"
#include "runtime/cpu/mask_bits.h"

namespace strew::cpu {

enum class Form {
  tiles,  // every position goes through a blending kernel
  runs,   // each run of one value is a copy
  picks,  // the true rows are listed and moved
};

// What an op does, as far as the choice goes. Costs are rough, and in picoseconds for each position.
struct MaskedWork {
  double blending;
  double staging;   // the sum of staging_cost over the operands
  bool copies_all;  // whether the false positions are moved too
  int picked_dims;  // Picks::dims_to_unravel, or zero
};
double staging_cost(const Stream& operand);

// Whether picks that need no listing cost less than tiles, with `density` of the rows true.
bool favours_repeated_picks(const MaskedWork& work, const Stream& spread, int64_t row, double density);

// Whether a row is so long that it may as well be a run.
inline bool has_long_rows(const Mask& mask, int width) {
  constexpr int64_t kRunBytes = 4096;
  return mask.stream().repeats() * width >= kRunBytes;
}

class Stretch {
 public:
  Stretch(const Mask& mask, int width) : mask_(mask), width_(width) {}

  // Calls visit() as each of the stretches of [begin, end) in turn. describe() gives the MaskedWork. Unless
  // rows are long, the range holds whole ones.
  template <class Describe, class Visit>
  void cover(int64_t begin, int64_t end, const Describe& describe, const Visit& visit) {
    // So small an op would spend more on a choice than it could save.
    constexpr int64_t kBriefBytes = 8192, kBriefRowBytes = 256;
    const bool is_brief = mask_.stream().size() * width_ <= kBriefBytes && row() * width_ < kBriefRowBytes;
    for (begin_ = begin; begin_ < end; begin_ = end_) {
      end_ = end;
      if (!is_brief) choose(describe());
      visit();
    }
  }

  Form form() const { return form_; }
  int64_t begin() const { return begin_; }
  int64_t end() const { return end_; }

  // The rest is for forms other than tiles.
  int64_t row() const { return mask_.stream().repeats(); }
  const MaskBits& rows() const { return bits_; }
  // Calls visit(value, position, count) for each run of one value.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    const int64_t origin = begin_ / row() * row();
    bits_.for_each_run([&](bool value, int64_t first, int64_t last) {
      const int64_t position = std::max(begin_, origin + first * row());
      visit(value, position, std::min(end_, origin + last * row()) - position);
    });
  }

 private:
  // Sets the form from `begin_` on, and brings `end_` in to where that stops.
  void choose(const MaskedWork& work);

  const Mask& mask_;
  int width_;
  Form form_ = Form::tiles;
  int64_t begin_ = 0, end_ = 0;
  MaskBits bits_;
};

}  // namespace strew::cpu
