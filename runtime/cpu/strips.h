// Takes a masked op through a transposed operand, whose cache lines each hold an element of several rows.
// Those rows make a strip. It is transposed a block of columns at a time, so the op does a segment of each
// row in turn, and each line is fetched once.
#pragma once

#include "runtime/nest.h"

namespace strew::cpu {

// What the operands of an op's nest are.
struct Roles {
  static constexpr int kNone = -1;

  int width[kMaxOperands];  // zero if unused
  int written;
  int counted;  // the mask, if a segment must know the true positions before it
};

// An op's merged nest, its loop across the rows of a strip, and the most rows. With none, it needs no strips.
struct StripShape {
  StripShape(const Nest& whole, const Roles& roles);

  Nest nest;
  Roles roles;
  int loop = 0;
  int64_t rows = 0;
};

class Strip {
 public:
  static constexpr int64_t kMostRows = 64;

  // Takes the strip that starts at `begin`, or up to the next position where one can.
  Strip(const StripShape& shape, int64_t begin, int64_t end);

  int64_t size() const { return size_; }
  // How many segments a block has, or zero if there is no strip to take.
  int64_t segments() const { return segments_; }
  // Fills starts[1] to starts[segments()] with the running count of true positions, from starts[0].
  void count(int64_t* starts);

  // Calls visit(block) for each block, with its transposed operands made dense, until that returns false.
  template <class Visit>
  void for_each_block(const Visit& visit) {
    for (Pieces piece(strip_, limits_); piece; ++piece) {
      const Nest block = load(*piece);
      if (!visit(block)) return;
      store(*piece, block);
    }
  }

 private:
  static constexpr int64_t kBlockBytes = 65536;

  Nest load(const Nest& piece);
  void store(const Nest& piece, const Nest& block) const;

  const Roles& roles_;
  Nest strip_;
  Limits limits_;
  int64_t size_, segments_ = 0;
  bool is_staged_[kMaxOperands] = {};
  int updated_ = Roles::kNone;  // the operand that is the written one itself
  alignas(64) char buffer_[kBlockBytes + kMaxOperands * 64];
};

template <class Job, class Part>
[[gnu::noinline]] int64_t run_strips(const Job& job, const StripShape& shape, int64_t begin, int64_t end,
                                     int64_t before, int64_t most, const Part& part) {
  while (begin < end) {
    Strip strip(shape, begin, end);
    const int64_t segments = strip.segments(), first = begin;
    begin += strip.size();
    if (segments < 1) {
      before = part(job, first, begin, before, most);
      continue;
    }
    int64_t starts[Strip::kMostRows + 1], next[Strip::kMostRows];
    std::fill_n(starts, segments, before);
    starts[segments] = most;
    if (segments > 1 && shape.roles.counted != Roles::kNone) strip.count(starts);
    before = starts[segments];
    if (before > most) continue;
    std::copy_n(starts, segments, next);
    strip.for_each_block([&](const Nest& block) {
      const Job staged(block, job);
      const int64_t length = block.size() / segments;
      for (int64_t i = 0; i < segments; ++i)
        next[i] = part(staged, i * length, (i + 1) * length, next[i], starts[i + 1]);
      before = next[segments - 1];
      return before <= most;
    });
  }
  return before;
}

// Does the positions from `begin` to `end` through part(job, begin, end, before, most). Both take the count
// of true positions before the stretch, and return the count after it, which is a failure if it is past
// `most`. A Job has its `nest` and roles(), and Job(block, job) is the same op on another nest.
template <class Job, class Part>
int64_t in_strips(const Job& job, int64_t begin, int64_t end, int64_t before, int64_t most,
                  const Part& part) {
  constexpr int64_t kLeastSize = 2048;
  if (end - begin >= kLeastSize) {
    const StripShape shape(job.nest, job.roles());
    if (shape.rows > 0) return run_strips(job, shape, begin, end, before, most, part);
  }
  return part(job, begin, end, before, most);
}

}  // namespace strew::cpu
