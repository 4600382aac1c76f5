// Cuts a stretch of positions into the tiles that the masked kernels take.
#pragma once

#include <cstring>

#include "generators/limits.h"
#include "runtime/cpu/isa.h"
#include "runtime/cpu/stream.h"

namespace strew::cpu {

// A last tile of up to this many bytes is padded whole, which costs less than a kernel call for its
// remainder.
constexpr int64_t kRemainderBytes = 1024;

// Calls visit(position, count) for tiles that are a multiple of kTileStep long, and last for any remainder.
// It stops when `visit` returns false.
template <class Visit>
bool for_each_tile(int64_t begin, int64_t end, int width, const Visit& visit) {
  const int64_t tile = std::min(tuning().mask_tile, kStretchBytes >> log2_width(width));
  while (begin < end) {
    const int64_t left = end - begin;
    const int64_t count = std::min(tile, left * width <= kRemainderBytes ? left : left & -kTileStep);
    if (!visit(begin, count)) return false;
    begin += count;
  }
  return true;
}

inline int64_t padded_count(int64_t count) { return round_up(count, kTileStep); }

// Stands in for a tile's operand when the tile is a remainder, which a kernel would overrun.
class Remainder {
 public:
  const char* pad(const char* data, int64_t count, int width) {
    return is_whole(count) ? data : static_cast<char*>(std::memcpy(bytes_, data, count * width));
  }
  // The extra positions of a mask are false.
  const char* pad_mask(const char* flags, int64_t count) {
    if (!is_whole(count)) std::memset(bytes_ + (count & -kTileStep), 0, kTileStep);
    return pad(flags, count, 1);
  }
  char* redirect(char* out, int64_t count) { return is_whole(count) ? out : bytes_; }
  void commit(char* out, int64_t count, int width) const {
    if (!is_whole(count)) std::memcpy(out, bytes_, count * width);
  }

 private:
  static bool is_whole(int64_t count) { return (count & (kTileStep - 1)) == 0; }

  alignas(64) char bytes_[kRemainderBytes];
};

// Calls visit(bytes, first, length) for the whole steps of a dense mask, and then for a padded copy of the
// rest.
template <class Visit>
void for_whole_steps(const char* flags, int64_t count, const Visit& visit) {
  const int64_t whole = count & -kTileStep;
  if (whole > 0) visit(flags, 0, whole);
  if (Remainder rest; whole < count) visit(rest.pad_mask(flags + whole, count - whole), whole, kTileStep);
}

}  // namespace strew::cpu
