#pragma once

#include <bit>

#include "generators/limits.h"
#include "runtime/cpu/stream.h"

namespace strew::cpu {

// A stretch of a mask, as a bit for each position.
class MaskBits {
 public:
  static constexpr int64_t kCapacity = 8 * kMaxTile;
  // With fewer than one position in this many true, a list costs little more than the bits.
  static constexpr int64_t kSparse = 32;

  void read(const Stream& flags, int64_t first, int64_t count);

  int64_t size() const { return size_; }
  int64_t trues() const { return trues_; }
  // About how many positions differ from the one before.
  int64_t changes() const { return changes_; }

  // Calls visit(value, first, end) for each run of one value.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    int64_t first = 0;
    uint64_t value = words_[0] & 1;
    for (int64_t start = 0; start < size_; start += kTileStep) {
      const uint64_t word = words_[start / kTileStep];
      for (uint64_t changed = word ^ (word << 1 | value); changed != 0; changed &= changed - 1) {
        const int64_t end = start + std::countr_zero(changed);
        visit(value != 0, first, end);
        first = end;
        value ^= 1;
      }
    }
    if (first < size_) visit(value != 0, first, size_);
  }

  // Writes the offsets of the true positions among up to kMaxTile from `first`, a multiple of kTileStep, and
  // counts them. It may write kTileStep more.
  int32_t list_trues(int64_t first, int64_t count, uint16_t* offsets) const;

 private:
  int64_t size_ = 0, trues_ = 0, changes_ = 0;
  uint64_t words_[kCapacity / kTileStep];  // false past the end
};

}  // namespace strew::cpu
