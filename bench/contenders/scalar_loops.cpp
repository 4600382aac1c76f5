// The scalar loops for broadcast and constant_pad, and the choice among all of them.
#include "contenders/scalar_loops.h"

#include <algorithm>

#include "contenders/baselines.h"

namespace strew::bench {
namespace {

template <typename T>
T* copy_strided(const Layout& layout, int dim, const T* from, T* to) {
  const int64_t extent = layout.shape[dim];
  const int64_t stride = layout.strides[dim];
  if (dim + 1 < layout.rank()) {
    for (int64_t i = 0; i < extent; ++i) to = copy_strided(layout, dim + 1, from + i * stride, to);
    return to;
  }
  if (stride == 0) return std::fill_n(to, extent, *from);
  if (stride == 1) return std::copy_n(from, extent, to);
  for (int64_t i = 0; i < extent; ++i) to[i] = from[i * stride];
  return to + extent;
}

template <typename T>
T* pad(const Workload& workload, int dim, const T* from, T value, T* to) {
  const Layout& self = workload.self;
  const size_t pair = 2 * static_cast<size_t>(self.rank() - 1 - dim);
  const bool is_padded = pair < workload.pads.size();
  const int64_t slice = workload.out.strides[dim];
  if (is_padded) to = std::fill_n(to, workload.pads[pair] * slice, value);
  if (pair == 0) {
    to = std::copy_n(from, self.shape[dim], to);
  } else {
    for (int64_t i = 0; i < self.shape[dim]; ++i) {
      to = pad(workload, dim + 1, from + i * self.strides[dim], value, to);
    }
  }
  return is_padded ? std::fill_n(to, workload.pads[pair + 1] * slice, value) : to;
}

Call scalar_copy_loop(const Workload& workload) {
  const Layout& out = workload.out;
  if (out.rank() == 0 || out.strides != Layout::row_major(out.shape).strides) return {};
  return for_width(workload, [&]<typename T>(T) -> Call {
    if (workload.op == Op::kBroadcast) {
      return [self = workload.self.broadcast_to(out.shape)](Operands& tensors) {
        copy_strided(self, 0, data<T>(tensors.self), data<T>(tensors.out));
      };
    }
    const bool crops =
        std::any_of(workload.pads.begin(), workload.pads.end(), [](int64_t n) { return n < 0; });
    if (crops || !workload.self.is_dense()) return {};
    return [&workload](Operands& tensors) {
      pad(workload, 0, data<T>(tensors.self), *data<T>(tensors.source), data<T>(tensors.out));
    };
  });
}

}  // namespace

Call scalar_loop(const Workload& workload) {
  if (is_masked(workload.op)) return scalar_masked_loop(workload);
  return is_indexed(workload.op) ? scalar_indexed_loop(workload) : scalar_copy_loop(workload);
}

}  // namespace strew::bench
