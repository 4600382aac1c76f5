// Lists the true rows of a mask a tile at a time, and moves only those. A lone element counts as a row.
#pragma once

#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {

class Picks {
 public:
  // The dims that locate a row of `spread`, which lies like the mask, or zero if its rows cannot be picked.
  static int dims_to_unravel(const Mask& mask, const Stream& spread);

  // `bits` has the rows of `row` positions each, from the position `begin`.
  Picks(const MaskBits& bits, int64_t begin, int64_t row, const Stream& spread);
  Picks(const Stretch& stretch, const Stream& spread)
      : Picks(stretch.rows(), stretch.begin(), stretch.row(), spread) {}

  // Lists each tile of the stretch, and calls visit(position, count) for it.
  template <class Visit>
  void for_each_tile(const Visit& visit) {
    for (int64_t done = 0; done < bits_.size(); done += tile_) {
      const int64_t count = std::min(tile_, bits_.size() - done);
      first_ = begin_ / row_ + done;
      picked_ = bits_.list_trues(done, count, positions_);
      visit(first_ * row_, count * row_);
    }
  }

  // The positions in the tile's true rows.
  int64_t trues() const { return picked_ * row_; }
  // These move the true rows between the tile and a dense array.
  void gather(char* packed) { move(once(packed), false); }
  void scatter(const char* packed) { move(once(const_cast<char*>(packed)), true); }
  // The same at each position of `repeats`, over these operands. kSpread starts where `spread` does.
  enum : int { kPacked, kSpread };
  void move(const Nest& repeats, bool is_scatter);

 private:
  Nest once(char* packed) const;

  const MaskBits& bits_;
  int64_t begin_, row_;
  Stream rows_;
  int64_t tile_, first_ = 0;
  int32_t picked_ = 0;
  alignas(64) uint16_t positions_[kMaxTile + kTileStep];
};

}  // namespace strew::cpu
