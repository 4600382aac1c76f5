#include "harness/calls.h"

#include <numeric>
#include <stdexcept>

namespace strew::test {
namespace {

// Left untouched, so that a call with a vast result costs nothing until it runs.
Tensor output(DLDataType dtype, const Shape& shape) {
  return {dtype, shape, {.poison = element_count(shape) < 1 << 24}};
}

Call call_of(Op op, const std::vector<Tensor>& inputs, DLDataType dtype, const Shape& shape, int32_t dim = 0,
             const strew_scatter_options& options = {}) {
  return {.op = op, .inputs = inputs, .out = output(dtype, shape), .dim = dim, .options = options};
}

}  // namespace

Tensor vector_of(DLDataType dtype, const std::vector<double>& values) {
  return Tensor::of(dtype, {std::ssize(values)}, values);
}

Tensor scalar(DLDataType dtype, double value) { return Tensor::of(dtype, {}, {value}); }

Tensor zeros(const Shape& shape, DLDataType dtype) { return {dtype, shape, {.poison = false}}; }

Tensor counting(const Shape& shape, DLDataType dtype) {
  std::vector<double> values(element_count(shape));
  std::iota(values.begin(), values.end(), 1);
  return Tensor::of(dtype, shape, values);
}

Tensor integers(DLDataType dtype, const Shape& shape, const std::vector<int64_t>& values) {
  Tensor tensor(dtype, shape);
  for (int64_t i = 0; i < tensor.size(); ++i) store_integer(dtype, tensor.at(i), values.at(i));
  return tensor;
}

strew_scatter_options reducing(strew_reduce reduce, bool exclude_self) {
  return {reduce, STREW_INDEX_ERROR, exclude_self ? 1 : 0, {}};
}

strew_scatter_options indexing(strew_index_mode mode) { return {STREW_REDUCE_NONE, mode, 0, {}}; }

Call masked_scatter(const Tensor& self, const Tensor& mask, const Tensor& source) {
  return call_of(Op::kMaskedScatter, {self, mask, source}, self.dtype(),
                 broadcast_shapes(self.shape(), mask.shape()));
}

Call masked_select(const Tensor& self, const Tensor& mask, int64_t capacity) {
  Call call = call_of(Op::kMaskedSelect, {self, mask}, self.dtype(), {capacity});
  call.count = Tensor(kI64, {});
  return call;
}

Call mask_scan(const Tensor& mask, DLDataType dtype) {
  return call_of(Op::kMaskScan, {mask}, dtype, mask.shape());
}

Call where(const Tensor& mask, const Tensor& if_true, const Tensor& if_false) {
  const Shape shape = broadcast_shapes(mask.shape(), broadcast_shapes(if_true.shape(), if_false.shape()));
  return call_of(Op::kWhere, {mask, if_true, if_false}, if_true.dtype(), shape);
}

Call broadcast(const Tensor& self, const Shape& shape) {
  return call_of(Op::kBroadcast, {self}, self.dtype(), shape);
}

Call constant_pad(const Tensor& self, const Shape& pads, const Tensor& value) {
  Shape shape = self.shape();
  for (size_t i = 0; i < pads.size(); ++i) shape.at(shape.size() - 1 - i / 2) += pads[i];
  Call call = call_of(Op::kConstantPad, {self, value}, self.dtype(), shape);
  call.pads = pads;
  return call;
}

Call scatter(const Tensor& self, int32_t dim, const Tensor& index, const Tensor& src,
             const strew_scatter_options& options) {
  return call_of(Op::kScatter, {self, index, src}, self.dtype(), self.shape(), dim, options);
}

Call scatter_nd(const Tensor& self, const Tensor& indices, const Tensor& updates,
                const strew_scatter_options& options) {
  return call_of(Op::kScatterNd, {self, indices, updates}, self.dtype(), self.shape(), 0, options);
}

Call gather(const Tensor& self, int32_t dim, const Tensor& index, strew_index_mode mode) {
  return call_of(Op::kGather, {self, index}, self.dtype(), index.shape(), dim, indexing(mode));
}

Call writing_to(const Tensor& out, Call call) {
  call.out = out;
  return call;
}

Call in_place(const Call& call) { return writing_to(call.inputs[0], call); }

Call example(Op op) {
  const Shape shape{3, 4};
  const Tensor self = counting(shape);
  const Tensor other = counting({4, 3}).permute({1, 0}).clone();
  const Tensor mask = Tensor::of(kBool, shape, {1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1});
  const Tensor index = Tensor::of(kI64, shape, {2, 0, 1, 1, 0, 2, 2, 1, 1, 0, 2, 0});
  switch (op) {
    case Op::kMaskedScatter:
      return masked_scatter(self, mask, other);
    case Op::kMaskedSelect:
      return masked_select(self, mask, 7);
    case Op::kMaskScan:
      return mask_scan(mask);
    case Op::kWhere:
      return where(mask, self, other);
    case Op::kBroadcast:
      return broadcast(self, {2, 3, 4});
    case Op::kConstantPad:
      return constant_pad(self, {1, 2}, scalar(kF32, -1));
    case Op::kScatter:
      return scatter(self, 0, index, other);
    case Op::kScatterNd:
      return scatter_nd(self, Tensor::of(kI64, {3, 1}, {2, 0, 2}), other);
    case Op::kGather:
      return gather(self, 0, index);
  }
  throw std::invalid_argument("no such op");
}

}  // namespace strew::test
