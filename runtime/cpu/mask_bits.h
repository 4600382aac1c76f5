#pragma once

#include <bit>
#include <cstdint>

#include "generators/limits.h"

namespace strew::cpu {

// Up to kMaxTile dense mask bytes, as a bit each.
class MaskBits {
 public:
  MaskBits(const char* flags, int64_t count);

  int64_t trues() const;
  // How many positions differ from the one before.
  int64_t changes() const;
  // Calls visit(offset) for each of those, taking `before` as the value before the first.
  template <class Visit>
  void for_each_change(bool before, const Visit& visit) const {
    for (int word = 0; word < word_count_; ++word) {
      for (uint64_t left = changes_in(word, before); left != 0; left &= left - 1) {
        visit(int64_t{word} * kTileStep + std::countr_zero(left));
      }
    }
  }
  // Writes the offsets of the true positions, and up to kTileStep more, and counts them.
  int32_t list_trues(uint16_t* offsets) const;

 private:
  uint64_t changes_in(int word, bool before) const {
    const uint64_t carried = word > 0 ? words_[word - 1] >> (kTileStep - 1) : uint64_t{before};
    const uint64_t changed = words_[word] ^ (words_[word] << 1 | carried);
    return word + 1 < word_count_ ? changed : changed & last_word_;
  }

  int word_count_;
  uint64_t last_word_;  // the bits of it that are positions
  uint64_t words_[kMaxTile / kTileStep];
};

}  // namespace strew::cpu
