// A workload says what to run: an op, its tensors' layouts and what its mask or index looks like.
#pragma once

#include <strew/strew.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "support/call.h"
#include "support/cursor.h"
#include "support/dtype.h"

namespace strew::bench {

using test::is_indexed;
using test::is_scatter;
using test::Op;
using test::Shape;

enum class IndexPattern { kUniform, kPermutation, kSorted, kHot };

// The names in workload files, in the order of their enums.
inline constexpr std::array kOpNames{"masked_scatter", "masked_select", "mask_scan",  "where", "broadcast",
                                     "constant_pad",   "scatter",       "scatter_nd", "gather"};
inline constexpr std::array kPatternNames{"uniform", "permutation", "sorted", "hot"};
inline constexpr std::array kReduceNames{"none", "sum", "prod", "mean", "max", "min"};

// The reducible types come first.
inline constexpr std::array kDtypeNames{"bool", "u8",   "i8",  "i16", "i32", "i64",
                                        "f16",  "bf16", "f32", "f64", "c64", "c128"};
inline constexpr std::array kDtypes{test::kBool, test::kU8,  test::kI8,  test::kI16,
                                    test::kI32,  test::kI64, test::kF16, test::kBf16,
                                    test::kF32,  test::kF64, test::kC64, test::kC128};

// The share of a hot index that names one slot.
inline constexpr double kHotShare = 0.9;

inline bool same_type(DLDataType a, DLDataType b) { return a.code == b.code && a.bits == b.bits; }
const char* dtype_name(DLDataType dtype);

inline bool is_masked(Op op) {
  return op == Op::kMaskedScatter || op == Op::kMaskedSelect || op == Op::kMaskScan || op == Op::kWhere;
}

// Strides count elements, and none is negative.
struct Layout {
  Shape shape;
  Shape strides;

  static Layout row_major(const Shape& shape) { return {shape, test::row_major_strides(shape)}; }

  int rank() const { return static_cast<int>(shape.size()); }
  int64_t elements() const { return test::element_count(shape); }
  // The product of the extents in [first, last).
  int64_t elements(int first, int last) const;
  // The elements from the first to the last, gaps included.
  int64_t span() const;
  // Whether the dims from `first` on are row-major with no gaps.
  bool is_dense(int first = 0) const;
  // Without repeats: each dim of stride 0 has extent 1.
  Layout stored() const;
  Layout broadcast_to(const Shape& wider) const;
  // Without its dims from `last` on.
  Layout leading(int last) const;
};

// The dims [first, last), outside which a layout only repeats itself.
struct VaryingDims {
  int first;
  int last;
};
VaryingDims varying_dims(const Layout& layout);

struct MaskSpec {
  double density = 0.5;
  int64_t run = 1;  // stored elements that are drawn together
  bool causal = false;
};

struct IndexSpec {
  IndexPattern pattern = IndexPattern::kUniform;
  bool row_constant = false;  // equal along the dims after `dim`, though stored in full
};

// Figures that a row must reach beside the general rule.
struct Target {
  std::optional<double> torch_speedup;
  std::optional<double> highway_ratio;
  std::optional<double> floor_ratio;
  std::optional<double> nanoseconds;
};

// A tensor that the op does not take is 0-d.
struct Workload {
  std::string name;
  Op op = Op::kMaskedScatter;
  DLDataType dtype = test::kF32;
  DLDataType selector_dtype = test::kBool;
  Layout self;
  Layout selector;  // the mask or the index
  Layout source;    // also src, updates, if_true and the pad value
  Layout out;
  MaskSpec mask;
  IndexSpec index;
  int32_t dim = 0;  // not negative
  strew_scatter_options options{};
  Shape pads;
  bool in_place = false;
  bool decomposed = false;
  Target target;

  int64_t width() const { return test::width_of(dtype); }
  // The mask as the op walks it, after broadcasting.
  Layout walked_mask() const;
  // The true elements in memory and after broadcasting. Every mask drawn for a workload has the same.
  int64_t stored_trues() const;
  int64_t trues() const;
  // The dims of `self` that one scatter_nd coordinate names.
  int depth() const { return static_cast<int>(selector.shape.back()); }
  // The values that one index, or one coordinate, can take.
  int64_t slots() const;
};

}  // namespace strew::bench
