// Compiled for the building machine's own instruction set, as a hand-written loop would be.
#include <hwy/highway.h>

#include "contenders/baselines.h"
#include "contenders/scalar_loops.h"

namespace strew::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Lanes>
hn::Vec<Lanes> load_widened(Lanes lanes, const uint8_t* bytes) {
  if constexpr (sizeof(hn::TFromD<Lanes>) == 1) {
    return hn::LoadU(lanes, bytes);
  } else {
    return hn::PromoteTo(lanes, hn::LoadU(hn::Rebind<uint8_t, Lanes>(), bytes));
  }
}

template <typename T>
void expand(const Operands& tensors, size_t count, size_t source_count) {
  const uint8_t* mask = data<uint8_t>(tensors.selector);
  const T* self = data<T>(tensors.self);
  const T* source = data<T>(tensors.source);
  const T* source_end = source + source_count;
  T* out = data<T>(tensors.out);

  const hn::ScalableTag<T> lanes;
  const size_t step = hn::Lanes(lanes);
  size_t at = 0;
  // LoadExpand may read a whole vector of the source.
  for (; at + step <= count && static_cast<size_t>(source_end - source) >= step; at += step) {
    const auto is_true = hn::Ne(load_widened(lanes, mask + at), hn::Zero(lanes));
    const auto taken = hn::LoadExpand(is_true, lanes, source);
    hn::StoreU(hn::IfThenElse(is_true, taken, hn::LoadU(lanes, self + at)), lanes, out + at);
    source += hn::CountTrue(lanes, is_true);
  }
  for (; at < count; ++at) out[at] = mask[at] != 0 ? *source++ : self[at];
}

}  // namespace

Call highway_loop(const Workload& workload) {
  const int64_t count = workload.out.elements();
  const auto is_whole = [&](const Layout& layout) { return layout.is_dense() && layout.elements() == count; };
  if (workload.op != Op::kMaskedScatter || !is_whole(workload.self) || !is_whole(workload.selector) ||
      !is_whole(workload.out) || !workload.source.is_dense()) {
    return {};
  }
  return for_width(workload, [&]<typename T>(T) -> Call {
    return [count, source_count = workload.source.elements()](Operands& tensors) {
      expand<T>(tensors, count, source_count);
    };
  });
}

}  // namespace strew::bench
