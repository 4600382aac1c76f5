// The scalar loops for the ops that take an i64 index.
#include <algorithm>
#include <functional>

#include "contenders/scalar_loops.h"

namespace strew::bench {
namespace {

// Dense `self` seen as [outer, slots, inner], and the moved elements as [outer, length, inner].
struct IndexedRows {
  int64_t outer;
  int64_t slots;
  int64_t length;
  int64_t inner;
  bool whole_rows;  // one index for all of `inner`
};

std::optional<IndexedRows> indexed_rows(const Workload& workload) {
  const Layout& self = workload.self;
  const Layout& index = workload.selector;
  const Layout& source = workload.source;
  const int dim = workload.dim;
  if (workload.selector_dtype.bits != 64 || !self.is_dense() || !source.is_dense() ||
      !workload.out.is_dense()) {
    return std::nullopt;
  }
  const int64_t inner = self.elements(dim + 1, self.rank());
  if (workload.op == Op::kScatterNd) {
    if (workload.depth() != 1 || !index.is_dense()) return std::nullopt;
    return IndexedRows{1, workload.slots(), index.elements(), inner, inner > 1};
  }
  const IndexedRows rows{self.elements(0, dim), workload.slots(), index.shape[dim], inner, !index.is_dense()};
  const bool has_rows = index.leading(dim + 1).is_dense() && varying_dims(index).last <= dim + 1;
  const bool covers_self = index.elements() == rows.outer * rows.length * inner;
  const bool covers_source = source.rank() == 0 || source.shape == index.shape;
  return covers_self && covers_source && (index.is_dense() || has_rows) ? std::optional(rows) : std::nullopt;
}

// Calls `visit(position in self, position among the moved elements, count)`.
template <typename Visit>
void for_each_index(IndexedRows rows, const Operands& tensors, Visit visit) {
  const int64_t* index = data<int64_t>(tensors.selector);
  const int64_t inner = rows.inner;
  for (int64_t outer = 0; outer < rows.outer; ++outer) {
    const int64_t base = outer * rows.slots * inner;
    const int64_t first = outer * rows.length;
    const int64_t last = first + rows.length;
    if (inner == 1) {
      for (int64_t i = first; i < last; ++i) visit(base + index[i], i, 1);
    } else if (rows.whole_rows) {
      for (int64_t i = first; i < last; ++i) visit(base + index[i] * inner, i * inner, inner);
    } else {
      for (int64_t at = first * inner; at < last * inner; at += inner) {
        for (int64_t j = 0; j < inner; ++j) visit(base + index[at + j] * inner + j, at + j, 1);
      }
    }
  }
}

template <typename T>
Call gather(IndexedRows rows) {
  return [rows](Operands& tensors) {
    const T* self = data<T>(tensors.self);
    T* out = data<T>(tensors.out);
    for_each_index(rows, tensors, [&](int64_t cell, int64_t at, int64_t count) {
      std::copy_n(self + cell, count, out + at);
    });
  };
}

template <typename T, typename Combine>
Call scatter(IndexedRows rows, Combine combine) {
  return [rows, combine](Operands& tensors) {
    const T* self = data<T>(tensors.self);
    const T* source = data<T>(tensors.source);
    T* out = data<T>(tensors.out);
    if (out != self) std::copy_n(self, rows.outer * rows.slots * rows.inner, out);
    const auto update_from = [&](auto value_at) {
      for_each_index(rows, tensors, [&](int64_t cell, int64_t at, int64_t count) {
        for (int64_t i = 0; i < count; ++i) out[cell + i] = combine(out[cell + i], value_at(at + i));
      });
    };
    if (tensors.source.ndim == 0) {
      update_from([value = *source](int64_t) { return value; });
    } else {
      update_from([source](int64_t at) { return source[at]; });
    }
  };
}

Call reducing_scatter(const Workload& workload, IndexedRows rows) {
  const int32_t reduce = workload.options.reduce;
  if (workload.options.exclude_self != 0) return {};
  if (same_type(workload.dtype, test::kI64) && reduce == STREW_REDUCE_SUM) {
    return scatter<uint64_t>(rows, std::plus<>());
  }
  if (!same_type(workload.dtype, test::kF32)) return {};
  if (reduce == STREW_REDUCE_SUM) return scatter<float>(rows, std::plus<>());
  if (reduce == STREW_REDUCE_MAX) return scatter<float>(rows, [](float a, float b) { return a > b ? a : b; });
  return {};
}

}  // namespace

Call scalar_indexed_loop(const Workload& workload) {
  const std::optional<IndexedRows> rows = indexed_rows(workload);
  if (!rows) return {};
  if (workload.options.reduce != STREW_REDUCE_NONE) return reducing_scatter(workload, *rows);
  return for_width(workload, [&]<typename T>(T) {
    return workload.op == Op::kGather ? gather<T>(*rows)
                                      : scatter<T>(*rows, [](T, T update) { return update; });
  });
}

}  // namespace strew::bench
