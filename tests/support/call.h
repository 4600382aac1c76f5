// One call of one op as a value, which the library and the reference can both run.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/tensor.h"

namespace strew::test {

enum class Op {
  kMaskedScatter,
  kMaskedSelect,
  kMaskScan,
  kWhere,
  kBroadcast,
  kConstantPad,
  kScatter,
  kScatterNd,
  kGather,
};

inline constexpr std::array kOps{Op::kMaskedScatter, Op::kMaskedSelect, Op::kMaskScan,
                                 Op::kWhere,         Op::kBroadcast,    Op::kConstantPad,
                                 Op::kScatter,       Op::kScatterNd,    Op::kGather};
inline constexpr int64_t kOpCount = kOps.size();

inline bool is_scatter(Op op) { return op == Op::kScatter || op == Op::kScatterNd; }
inline bool is_indexed(Op op) { return is_scatter(op) || op == Op::kGather; }
std::string name_of(Op op);
// The header's names for the op's tensors, in its order: the inputs, `out`, and any `count`.
std::vector<std::string> argument_names(Op op);
// Those that have the dtype of the data.
inline const std::vector<std::string> kDataArguments{"self",  "source", "if_true", "if_false",
                                                     "value", "src",    "updates"};

struct Call {
  Op op;
  std::vector<Tensor> inputs;  // in the header's order
  Tensor out;
  Tensor count{};
  int32_t dim = 0;
  strew_scatter_options options{};  // gather takes only the index mode
  bool null_options = false;
  Shape pads{};

  // In the order of argument_names.
  std::vector<Tensor> tensors() const;
  Tensor& tensor(size_t position);
  // The element count of the largest tensor.
  int64_t size() const;
  std::string describe() const;

  strew_status run(strew_context* context) const;
  strew_status run_reference() const;
};

}  // namespace strew::test
