#include "runtime/padding.h"

#include <cstdlib>
#include <utility>

namespace strew {

Frame::Frame(const Padding& padding) {
  const Tensor &self = padding.self, &out = padding.out;
  nest.data[kOut] = out.data;
  nest.data[kSelf] = self.data;
  // The spare operands carry each loop's pad through the sort.
  constexpr int kBefore = 2, kInside = 3;
  const int parts = out.width / out.unit;
  if (parts > 1) nest.add({parts, {out.unit, out.unit, 0, parts}});
  for (int dim = out.rank - 1; dim >= 0; --dim) {
    if (out.extent[dim] == 1) continue;
    nest.add({out.extent[dim], {out.stride[dim], self.stride[dim], padding.before[dim], self.extent[dim]}});
    int to = nest.rank - 1;
    while (to > 0 && std::abs(nest.loops[to - 1].stride[kOut]) > std::abs(out.stride[dim])) --to;
    nest.move_in(nest.rank - 1, to);
  }
  for (int i = 0; i < nest.rank; ++i) {
    Loop& loop = nest.loops[i];
    before[i] = std::exchange(loop.stride[kBefore], 0);
    inside[i] = std::exchange(loop.stride[kInside], 0);
    if (i == 0) continue;
    Loop& inner = nest.loops[i - 1];
    const bool splits_value = i == 1 && parts > 1;
    if (inside[i - 1] == inner.extent && !splits_value &&
        loop.stride[kOut] == inner.stride[kOut] * inner.extent &&
        (inside[i] == 1 || loop.stride[kSelf] == inner.stride[kSelf] * inner.extent)) {
      before[i - 1] = before[i] * inner.extent;
      inside[i - 1] = inside[i] * inner.extent;
      inner.extent *= loop.extent;
      nest.remove(i--);
    }
  }
}

void Frame::narrow(int loop, int64_t first, int64_t count) {
  const int64_t from = std::clamp(before[loop], first, first + count);
  const int64_t to = std::clamp(before[loop] + inside[loop], first, first + count);
  nest.data[kOut] += first * nest.loops[loop].stride[kOut];
  if (to > from) nest.data[kSelf] += (from - before[loop]) * nest.loops[loop].stride[kSelf];
  nest.loops[loop].extent = count;
  before[loop] = from - first;
  inside[loop] = to - from;
}

}  // namespace strew
