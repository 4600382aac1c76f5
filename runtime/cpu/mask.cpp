#include "runtime/cpu/mask.h"

#include "runtime/cpu/kernels.h"

namespace strew::cpu {
namespace {

int64_t count_stretch(const Stream& bytes, int64_t begin, int64_t count) {
  const int64_t end = begin + count, most = bytes.is_dense() ? kMaxCount : kStretchBytes;
  Reader reader(bytes, end);
  int64_t total = 0;
  for (; begin < end; begin += most) {
    const int64_t now = std::min(most, end - begin);
    total += count_true(reader.read(begin, now), now);
  }
  return total;
}

}  // namespace

int32_t count_true(const char* bytes, int64_t count) {
  int32_t total = 0;
  for_whole_steps(bytes, count, [&](const char* steps, int64_t /*first*/, int64_t length) {
    int32_t found = 0;
    kernels::mask_count(Element::u8)(Buffer<1>(steps, length), Buffer<0>(&found));
    total += found;
  });
  return total;
}

// Rows are counted once each, and a mask that repeats is counted for one period.
int64_t Mask::count(int64_t begin, int64_t end) const {
  if (stream_.is_dense()) return count_stretch(stream_, begin, end - begin);
  if (begin == end) return 0;
  const int64_t row = stream_.repeats(), first = begin / row, last = (end - 1) / row;
  const Stream rows = stream_.without_repeats();
  const int64_t periods = (last + 1 - first) / rows.period();
  int64_t true_rows = count_stretch(rows, first, (last + 1 - first) % rows.period());
  if (periods > 0) true_rows += periods * count_stretch(rows, 0, rows.period());
  const int64_t outside =
      (*rows.at(first) != 0 ? begin - first * row : 0) + (*rows.at(last) != 0 ? (last + 1) * row - end : 0);
  return true_rows * row - outside;
}

int64_t Shares::count() {
  const auto count_share = [&](int task) { before_[task + 1] = mask_.count(begin(task), end(task)); };
  const Stream& bytes = mask_.stream();
  if (bytes.period() / bytes.repeats() > kStretchBytes) {
    team_.run(count_share);
  } else {
    for (int task = 0; task < team_.tasks(); ++task) count_share(task);
  }
  for (int task = 0; task < team_.tasks(); ++task) before_[task + 1] += before_[task];
  return before_[team_.tasks()];
}

}  // namespace strew::cpu
