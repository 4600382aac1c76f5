#include "support/call.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "support/reference.h"

namespace strew::test {
namespace {

struct Signature {
  const char* name;
  std::vector<std::string> arguments;
};

const Signature& signature_of(Op op) {
  static const std::array<Signature, kOps.size()> signatures{{
      {"masked_scatter", {"self", "mask", "source", "out"}},
      {"masked_select", {"self", "mask", "out", "count"}},
      {"mask_scan", {"mask", "out"}},
      {"where", {"mask", "if_true", "if_false", "out"}},
      {"broadcast", {"self", "out"}},
      {"constant_pad", {"self", "value", "out"}},
      {"scatter", {"self", "index", "src", "out"}},
      {"scatter_nd", {"self", "indices", "updates", "out"}},
      {"gather", {"self", "index", "out"}},
  }};
  return signatures.at(static_cast<size_t>(op));
}

// Returns `invoke(library function, reference function, their shared arguments...)`.
template <typename Invoke>
strew_status dispatch(const Call& call, Invoke invoke) {
  const auto in = [&](size_t i) { return call.inputs.at(i).get(); };
  DLTensor* out = call.out.get();
  const strew_scatter_options* options = call.null_options ? nullptr : &call.options;
  switch (call.op) {
    case Op::kMaskedScatter:
      return invoke(strew_masked_scatter, reference::masked_scatter, in(0), in(1), in(2), out);
    case Op::kMaskedSelect:
      return invoke(strew_masked_select, reference::masked_select, in(0), in(1), out, call.count.get());
    case Op::kMaskScan:
      return invoke(strew_mask_scan, reference::mask_scan, in(0), out);
    case Op::kWhere:
      return invoke(strew_where, reference::where, in(0), in(1), in(2), out);
    case Op::kBroadcast:
      return invoke(strew_broadcast, reference::broadcast, in(0), out);
    case Op::kConstantPad:
      return invoke(strew_constant_pad, reference::constant_pad, in(0), call.pads.data(),
                    static_cast<int32_t>(call.pads.size()), in(1), out);
    case Op::kScatter:
      return invoke(strew_scatter, reference::scatter, in(0), call.dim, in(1), in(2), options, out);
    case Op::kScatterNd:
      return invoke(strew_scatter_nd, reference::scatter_nd, in(0), in(1), in(2), options, out);
    case Op::kGather:
      return invoke(strew_gather, reference::gather, in(0), call.dim, in(1), call.options.index_mode, out);
  }
  throw std::invalid_argument("no such op");
}

std::string name_or_number(const std::vector<std::string>& names, int32_t value) {
  return value >= 0 && value < std::ssize(names) ? names[value] : std::to_string(value);
}

}  // namespace

std::string name_of(Op op) { return signature_of(op).name; }

std::vector<std::string> argument_names(Op op) { return signature_of(op).arguments; }

std::vector<Tensor> Call::tensors() const {
  std::vector<Tensor> all = inputs;
  all.push_back(out);
  if (op == Op::kMaskedSelect) all.push_back(count);
  return all;
}

Tensor& Call::tensor(size_t position) {
  if (position < inputs.size()) return inputs[position];
  return position == inputs.size() ? out : count;
}

int64_t Call::size() const {
  int64_t largest = 0;
  for (const Tensor& tensor : tensors()) largest = std::max(largest, tensor.size());
  return largest;
}

std::string Call::describe() const {
  std::ostringstream text;
  text << name_of(op);
  if (op == Op::kScatter || op == Op::kGather) text << ", dim " << dim;
  if (is_indexed(op))
    text << ", index_mode " << name_or_number({"ERROR", "WRAP", "SKIP"}, options.index_mode);
  if (is_scatter(op)) {
    text << ", reduce " << name_or_number({"NONE", "SUM", "PROD", "MEAN", "MAX", "MIN"}, options.reduce)
         << ", exclude_self " << options.exclude_self << (null_options ? " (as NULL)" : "");
  }
  if (op == Op::kConstantPad) text << ", pads " << to_text(pads);
  const std::vector<Tensor> all = tensors();
  for (size_t i = 0; i < all.size(); ++i) {
    text << "\n  " << signature_of(op).arguments[i] << ": " << all[i].describe();
    if (i < inputs.size() && all[i].storage() == out.storage()) text << " (shares memory with out)";
  }
  return text.str();
}

strew_status Call::run(strew_context* context) const {
  return dispatch(*this,
                  [&](auto library, auto, auto... arguments) { return library(context, arguments...); });
}

strew_status Call::run_reference() const {
  return dispatch(*this, [](auto, auto reference, auto... arguments) { return reference(arguments...); });
}

}  // namespace strew::test
