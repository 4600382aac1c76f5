// What the ops with a mask share: counting it, and sharing its positions among tasks.
#pragma once

#include <optional>

#include "runtime/cpu/parallel.h"
#include "runtime/cpu/tiles.h"

namespace strew::cpu {

// The true positions among `count` dense mask bytes.
int32_t count_true(const char* bytes, int64_t count);

class Mask {
 public:
  Mask(const Nest& nest, int operand) : stream_(nest, operand, 1) {}

  const Stream& stream() const { return stream_; }
  int64_t count(int64_t begin, int64_t end) const;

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

}  // namespace strew::cpu
