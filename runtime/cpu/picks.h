// The form of the masked ops for short rows and sparse masks: list the true rows of a tile, and move only
// those. A lone element counts as a row.
#pragma once

#include "runtime/cpu/mask.h"

namespace strew::cpu {

enum class Form { tiles, runs, picks };

// How to move elements between `spread`, which lies like the mask, and `packed`. With `copies_all`, the false
// positions are copied too.
Form choose_form(const Mask& mask, const Stream& spread, const Stream& packed, bool dense_operands,
                 bool copies_all);

// The true rows of one tile.
class Picks {
 public:
  Picks(const Mask& mask, const Stream& spread)
      : mask_(mask), spread_(spread), row_(mask.stream().repeats()), pitch_(spread.pitch_of_rows(row_)) {}

  // Lists each tile of [begin, end), which holds whole rows, and calls visit(position, count) for it.
  template <class Visit>
  void for_each_tile(int64_t begin, int64_t end, const Visit& visit) {
    const Stream rows = mask_.stream().without_repeats();
    const int64_t last = end / row_;
    Reader reader(rows, last);
    const auto list_and_visit = [&](int64_t first, int64_t count) {
      list(reader.read(first, count), first, count);
      visit(first * row_, count * row_);
      return true;
    };
    cpu::for_each_tile(begin / row_, last, 1, list_and_visit, longest_tile());
  }

  // The positions in the tile's true rows.
  int64_t trues() const { return picked_ * row_; }
  // These move the true rows between the tile and a dense array.
  void gather(char* packed) const { move(packed, false); }
  void scatter(const char* packed) const { move(const_cast<char*>(packed), true); }

 private:
  int64_t longest_tile() const;
  void list(const char* flags, int64_t first, int64_t count);
  void move(char* packed, bool is_scatter) const;

  const Mask& mask_;
  const Stream& spread_;
  int64_t row_, pitch_;
  int64_t first_ = 0, rows_ = 0;
  int32_t picked_ = 0;
  alignas(64) uint16_t positions_[kMaxTile + kTileStep];
};

}  // namespace strew::cpu
