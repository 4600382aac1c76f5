// The scalar loops for the ops that take a mask.
#include <algorithm>

#include "contenders/scalar_loops.h"

namespace strew::bench {
namespace {

// Dense data seen as [repeats, length, row], under a dense mask of [length].
struct MaskedRows {
  int64_t repeats;
  int64_t length;
  int64_t row;
};

std::optional<MaskedRows> masked_rows(const Workload& workload) {
  const Layout mask = workload.walked_mask();
  const auto [first, last] = varying_dims(mask);
  const bool self_is_whole = workload.op == Op::kMaskScan || workload.self.elements() == mask.elements();
  if (!self_is_whole || !workload.self.is_dense() || !workload.out.is_dense() ||
      !workload.source.is_dense() || !mask.leading(last).is_dense(first)) {
    return std::nullopt;
  }
  return MaskedRows{mask.elements(0, first), mask.elements(first, last), mask.elements(last, mask.rank())};
}

// Calls `visit(is_true, position, count)` for each row. The first loop makes a count of 1 a constant.
template <typename Visit>
void for_each_row(MaskedRows rows, const Operands& tensors, Visit visit) {
  const uint8_t* mask = data<uint8_t>(tensors.selector);
  for (int64_t repeat = 0; repeat < rows.repeats; ++repeat) {
    const int64_t start = repeat * rows.length;
    if (rows.row == 1) {
      for (int64_t i = 0; i < rows.length; ++i) visit(mask[i] != 0, start + i, 1);
    } else {
      for (int64_t i = 0; i < rows.length; ++i) visit(mask[i] != 0, (start + i) * rows.row, rows.row);
    }
  }
}

template <typename T>
void masked_scatter(MaskedRows rows, const Operands& tensors) {
  const T* self = data<T>(tensors.self);
  const T* source = data<T>(tensors.source);
  T* out = data<T>(tensors.out);
  for_each_row(rows, tensors, [&](bool is_true, int64_t at, int64_t count) {
    if (is_true) {
      std::copy_n(source, count, out + at);
      source += count;
    } else if (out != self) {
      std::copy_n(self + at, count, out + at);
    }
  });
}

template <typename T>
void masked_select(MaskedRows rows, const Operands& tensors) {
  const T* self = data<T>(tensors.self);
  T* out = data<T>(tensors.out);
  for_each_row(rows, tensors, [&](bool is_true, int64_t at, int64_t count) {
    if (is_true) out = std::copy_n(self + at, count, out);
  });
  *data<int64_t>(tensors.count) = out - data<T>(tensors.out);
}

template <typename T>
void mask_scan(MaskedRows rows, const Operands& tensors) {
  T* out = data<T>(tensors.out);
  T total = 0;
  for_each_row(rows, tensors, [&](bool is_true, int64_t at, int64_t count) {
    for (int64_t i = at; i < at + count; ++i) out[i] = total += is_true;
  });
}

template <typename T, bool kFills>
void where(MaskedRows rows, const Operands& tensors) {
  const T* self = data<T>(tensors.self);
  const T* source = data<T>(tensors.source);
  const T value = *source;
  T* out = data<T>(tensors.out);
  for_each_row(rows, tensors, [&](bool is_true, int64_t at, int64_t count) {
    for (int64_t i = at; i < at + count; ++i) {
      const T if_true = kFills ? value : source[i];
      const T if_false = self[i];
      out[i] = is_true ? if_true : if_false;
    }
  });
}

template <typename T>
auto choose_loop(const Workload& workload) -> void (*)(MaskedRows, const Operands&) {
  if (workload.op == Op::kMaskedScatter) return masked_scatter<T>;
  if (workload.op == Op::kMaskedSelect) return masked_select<T>;
  if (workload.op == Op::kMaskScan) return mask_scan<T>;
  if (workload.source.elements() == 1) return where<T, true>;
  return workload.source.elements() == workload.out.elements() ? where<T, false> : nullptr;
}

}  // namespace

Call scalar_masked_loop(const Workload& workload) {
  return for_width(workload, [&]<typename T>(T) -> Call {
    const std::optional<MaskedRows> rows = masked_rows(workload);
    const auto loop = choose_loop<T>(workload);
    if (!rows || loop == nullptr) return {};
    return [loop, rows = *rows](Operands& tensors) { loop(rows, tensors); };
  });
}

}  // namespace strew::bench
