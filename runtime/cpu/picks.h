// Lists the true rows of a mask a tile at a time, and moves only those. A lone element counts as a row.
#pragma once

#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {

class Picks {
 public:
  // The dims that locate a row of `spread`, which lies like the mask, or zero if its rows cannot be picked.
  static int dims_to_unravel(const Mask& mask, const Stream& spread);

  // `bits` has the rows of `row` positions each, from the position `begin`. A tile takes at most `tile_size`
  // positions, or kTileStep rows.
  Picks(const MaskBits& bits, int64_t begin, int64_t row, int64_t tile_size)
      : bits_(bits),
        begin_(begin),
        row_(row),
        tile_(std::clamp<int64_t>(tile_size / row & -kTileStep, kTileStep, kMaxTile)) {}
  Picks(const Stretch& stretch, int64_t tile_size)
      : Picks(stretch.rows(), stretch.begin(), stretch.row(), tile_size) {}
  // A tile that has just been copied is still in cache when its true rows are overwritten.
  static int64_t cached_tile(int width) { return cache_bytes() / 4 / width; }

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
  // These move the true rows between the tile of `spread` and a dense array.
  void gather(const Stream& spread, char* packed) { move(spread, once(spread, packed), false); }
  void scatter(const Stream& spread, const char* packed) {
    move(spread, once(spread, const_cast<char*>(packed)), true);
  }
  // The same at each position of `repeats`, over these operands. kSpread starts where `spread` does.
  enum : int { kPacked, kSpread };
  void move(const Stream& spread, const Nest& repeats, bool is_scatter);

 private:
  static Nest once(const Stream& spread, char* packed);

  const MaskBits& bits_;
  int64_t begin_, row_, tile_, first_ = 0;
  int32_t picked_ = 0;
  alignas(64) uint16_t positions_[kMaxTile + kTileStep];
};

}  // namespace strew::cpu
