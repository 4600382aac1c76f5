// Lists the true rows of a mask a tile at a time, and moves only those. A lone element counts as a row.
#pragma once

#include "runtime/cpu/mask.h"

namespace strew::cpu {

class Picks {
 public:
  // The dims that locate a row of `spread`, which lies like the mask, or zero if its rows cannot be picked.
  static int dims_to_unravel(const Mask& mask, const Stream& spread);

  Picks(const Mask& mask, const Stream& spread);

  // Lists each tile of [begin, end), which holds whole rows, and calls visit(position, count) for it.
  template <class Visit>
  void for_each_tile(int64_t begin, int64_t end, const Visit& visit) {
    const Stream flags = mask_.stream().without_repeats();
    const int64_t last = end / row_;
    Reader reader(flags, last);
    for (first_ = begin / row_; first_ < last; first_ += tile_) {
      const int64_t count = std::min(tile_, last - first_);
      picked_ = MaskBits(reader.read(first_, count), count).list_trues(positions_);
      visit(first_ * row_, count * row_);
    }
  }

  // The positions in the tile's true rows.
  int64_t trues() const { return picked_ * row_; }
  // These move the true rows between the tile and a dense array.
  void gather(char* packed) { move(packed, false); }
  void scatter(const char* packed) { move(const_cast<char*>(packed), true); }

 private:
  void move(char* packed, bool is_scatter);

  const Mask& mask_;
  int64_t row_;
  Stream rows_;
  int64_t tile_, first_ = 0;
  int32_t picked_ = 0;
  alignas(64) uint16_t positions_[kMaxTile + kTileStep];
};

}  // namespace strew::cpu
