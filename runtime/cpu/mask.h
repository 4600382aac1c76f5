// What the ops with a mask share: counting it, walking its runs, and sharing its positions among tasks.
#pragma once

#include <cstring>
#include <optional>

#include "generators/limits.h"
#include "runtime/cpu/isa.h"
#include "runtime/cpu/stream.h"

namespace strew::cpu {

// The true positions among `count` dense mask bytes.
int32_t count_true(const char* bytes, int64_t count);

class Mask {
 public:
  Mask(const Nest& nest, int operand) : stream_(nest, operand, 1) {}

  const Stream& stream() const { return stream_; }
  int64_t count(int64_t begin, int64_t end) const;
  // The share of rows that are true, from a sample.
  double density() const;

  // Whether the mask is constant along rows so long that moving them whole beats blending them.
  // A move costs far more to set up when its operands are not dense.
  bool has_long_rows(int width, bool dense_operands) const {
    return stream_.repeats() * width >= (dense_operands ? 512 : 2048);
  }

  // Calls visit(value, position, count) for each run of one value in [begin, end). It reads one byte a row.
  template <class Visit>
  void for_each_run(int64_t begin, int64_t end, const Visit& visit) const {
    const int64_t row = stream_.repeats(), last = ceil_div(end, row);
    const Stream rows = stream_.without_repeats();
    Reader reader(rows, last);
    for (int64_t first = begin / row; first < last; first += kStretchBytes) {
      const int64_t count = std::min(kStretchBytes, last - first);
      const char* bytes = reader.read(first, count);
      for (const char* run = bytes; run != bytes + count;) {
        const bool value = *run != 0;
        const char* next = std::find_if(run, bytes + count, [&](char byte) { return (byte != 0) != value; });
        const int64_t from = std::max(begin, (first + (run - bytes)) * row);
        visit(value, from, std::min(end, (first + (next - bytes)) * row) - from);
        run = next;
      }
    }
  }

 private:
  Stream stream_;
};

// Each task's stretch of a mask, and the true positions before it.
class Shares {
 public:
  Shares(const Team& team, const Mask& mask) : team_(team), mask_(mask) { before_[0] = 0; }

  // Shares hold whole rows, unless those are longer than a tile.
  int64_t begin(int task) const {
    if (task == 0 || task == team_.tasks()) return task == 0 ? 0 : mask_.stream().size();
    const int64_t row = mask_.stream().repeats();
    return team_.start(task, mask_.stream().size(), row <= kMaxTile ? round_up(kMaxTile, row) : kMaxTile);
  }
  int64_t end(int task) const { return begin(task + 1); }

  // Counts every share, and returns the total. A lone task can do without.
  int64_t count();
  int64_t before(int task) const { return before_[task]; }

 private:
  const Team& team_;
  const Mask& mask_;
  int64_t before_[kMaxTasks + 1];
};

// A last tile of up to this many bytes is padded whole, which costs less than a kernel call for its
// remainder.
constexpr int64_t kRemainderBytes = 1024;

// Calls visit(position, count) for tiles that are a multiple of kTileStep long, and last for any remainder.
// It stops when `visit` returns false.
template <class Visit>
bool for_each_tile(int64_t begin, int64_t end, int width, const Visit& visit,
                   int64_t longest = tuning().mask_tile) {
  const int64_t tile = std::min(longest, kStretchBytes >> log2_width(width));
  while (begin < end) {
    const int64_t left = end - begin;
    const int64_t count = std::min(tile, left * width <= kRemainderBytes ? left : left & -kTileStep);
    if (!visit(begin, count)) return false;
    begin += count;
  }
  return true;
}

// Spots tiles that are all false or all true, which need only a copy. It looks only after a tile that was, so
// it costs a random mask nothing.
class UniformTiles {
 public:
  // The tile's one value, if it has one and that was looked for.
  std::optional<bool> value_of(const char* flags, int64_t count) const {
    const int64_t trues = last_was_uniform_ ? count_true(flags, count) : -1;
    return trues == 0 || trues == count ? std::optional(trues != 0) : std::nullopt;
  }
  void record(int64_t trues, int64_t count) { last_was_uniform_ = trues == 0 || trues == count; }

 private:
  bool last_was_uniform_ = false;
};

inline int64_t padded_count(int64_t count) { return (count + kTileStep - 1) & -kTileStep; }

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

// The heap that each of a masked op's operands may take, which keeps their sum under 1% of the data.
inline int64_t window_budget(int64_t positions, int width) { return positions / 310 * width; }

}  // namespace strew::cpu
