#include "workloads/random_data.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

namespace strew::bench {
namespace {

// Turns 64 random bits into values: (bits & keep) | set.
struct BitPattern {
  uint64_t keep;
  uint64_t set;
};

BitPattern value_pattern(const Workload& workload) {
  const DLDataType dtype = workload.dtype;
  const auto bits = static_cast<int>(test::alignment_of(dtype) * 8);
  const uint64_t each = ~uint64_t{0} / (~uint64_t{0} >> (64 - bits));  // bit 0 of every value
  if (dtype.code == kDLBool) return {each, 0};
  if (dtype.code == kDLInt || dtype.code == kDLUInt) {
    // Small, or the peers' means overflow and drop out of the comparison.
    return {workload.options.reduce == STREW_REDUCE_MEAN ? each * 15 : ~uint64_t{0}, 0};
  }
  if (bits == 64) return {0x801fffffffffffff, 0x3fe0000000000000};
  if (bits == 32) return {each * 0x80ffffff, each * 0x3f000000};
  if (dtype.code == kDLBfloat) return {each * 0x80ff, each * 0x3f00};
  return {each * 0x87ff, each * 0x3800};
}

// Writes row-major `values` of shape `drawn` to the stored elements of `tensor`, to which they broadcast.
template <typename Element, typename Value>
void store(const std::vector<Value>& values, const Layout& drawn, const Layout& layout,
           const DLTensor& tensor) {
  auto* to = static_cast<Element*>(tensor.data);
  const Layout stored = layout.stored();
  const Layout from = drawn.broadcast_to(stored.shape);
  if (stored.is_dense() && from.is_dense()) {
    std::copy(values.begin(), values.end(), to);
    return;
  }
  test::Odometer reads(from.shape, from.strides);
  test::Odometer writes(stored.shape, stored.strides);
  for (int64_t left = stored.elements(); left > 0; --left) {
    to[writes.next()] = static_cast<Element>(values[reads.next()]);
  }
}

std::vector<uint8_t> draw_causal_mask(const Layout& stored) {
  std::vector<uint8_t> mask(stored.elements());
  const int64_t columns = stored.shape.back();
  const int64_t rows = stored.shape[stored.rank() - 2];
  for (int64_t at = 0; at < std::ssize(mask); ++at) mask[at] = at % columns > at / columns % rows ? 1 : 0;
  return mask;
}

// Selection sampling gives an exact count, so that one source fits every mask.
std::vector<uint8_t> draw_mask(const Workload& workload, test::Rng& random) {
  const int64_t run = workload.mask.run;
  std::vector<uint8_t> mask(workload.selector.stored().elements());
  int64_t wanted = workload.stored_trues() / run;
  uint8_t* next = mask.data();
  for (int64_t left = std::ssize(mask) / run; left > 0; --left, next += run) {
    *next = random.below(left) < wanted ? 1 : 0;
    wanted -= *next;
    if (run > 1) std::fill_n(next, run, *next);
  }
  // Real runs do not start on vector boundaries.
  if (run > 1) std::rotate(mask.begin(), mask.begin() + random.below(run), mask.end());
  return mask;
}

// Draws lines of indices in [0, slots).
class IndexLines {
 public:
  IndexLines(const Workload& workload, int64_t length, test::Rng& random)
      : pattern_(workload.index.pattern), slots_(workload.slots()), random_(random), line_(length) {
    if (pattern_ != IndexPattern::kPermutation) return;
    deck_.resize(slots_);
    std::iota(deck_.begin(), deck_.end(), 0);
  }

  const std::vector<int64_t>& next() {
    for (int64_t at = 0; at < std::ssize(line_); ++at) line_[at] = draw(at);
    if (pattern_ == IndexPattern::kSorted) std::sort(line_.begin(), line_.end());
    return line_;
  }

 private:
  int64_t draw(int64_t at) {
    if (pattern_ == IndexPattern::kHot && random_.chance(kHotShare)) return slots_ - 1;
    if (pattern_ != IndexPattern::kPermutation) return random_.below(slots_);
    std::swap(deck_[at], deck_[at + random_.below(slots_ - at)]);
    return deck_[at];
  }

  IndexPattern pattern_;
  int64_t slots_;
  test::Rng& random_;
  std::vector<int64_t> line_;
  std::vector<int64_t> deck_;
};

std::vector<int64_t> draw_index(const Workload& workload, const Layout& drawn, test::Rng& random) {
  std::vector<int64_t> index(drawn.elements());
  const int64_t length = drawn.shape[workload.dim];
  const int64_t inner = drawn.strides[workload.dim];
  IndexLines lines(workload, length, random);
  for (int64_t line = 0; line < std::ssize(index) / length; ++line) {
    int64_t at = line / inner * inner * length + line % inner;
    for (const int64_t value : lines.next()) index[std::exchange(at, at + inner)] = value;
  }
  return index;
}

std::vector<int64_t> draw_coordinates(const Workload& workload, const Layout& drawn, test::Rng& random) {
  std::vector<int64_t> coordinates;
  const Shape extents = workload.self.leading(workload.depth()).shape;
  IndexLines lines(workload, drawn.elements() / workload.depth(), random);
  for (const int64_t slot : lines.next()) {
    for (const int64_t coordinate : test::unravel(slot, extents)) coordinates.push_back(coordinate);
  }
  return coordinates;
}

}  // namespace

void fill_values(const Workload& workload, const Buffer& buffer, uint64_t seed) {
  const BitPattern pattern = value_pattern(workload);
  test::Rng random(seed);
  const auto draw = [&] { return (random.bits() & pattern.keep) | pattern.set; };
  const int64_t words = buffer.size() / 8;
  std::generate_n(reinterpret_cast<uint64_t*>(buffer.data()), words, draw);
  const uint64_t last = draw();
  std::memcpy(buffer.data() + words * 8, &last, buffer.size() % 8);
}

void fill_selector(const Workload& workload, const DLTensor& selector, test::Rng& random) {
  Shape shape = workload.selector.stored().shape;
  if (workload.index.row_constant) std::fill(shape.begin() + workload.dim + 1, shape.end(), 1);
  const Layout drawn = Layout::row_major(shape);
  if (is_masked(workload.op)) {
    const auto mask = workload.mask.causal ? draw_causal_mask(drawn) : draw_mask(workload, random);
    store<uint8_t>(mask, drawn, workload.selector, selector);
    return;
  }
  const auto index = (workload.op == Op::kScatterNd ? draw_coordinates : draw_index)(workload, drawn, random);
  if (workload.selector_dtype.bits == 32) {
    store<int32_t>(index, drawn, workload.selector, selector);
  } else {
    store<int64_t>(index, drawn, workload.selector, selector);
  }
}

}  // namespace strew::bench
