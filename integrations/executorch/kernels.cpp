#include <executorch/extension/kernel_util/make_boxed_from_unboxed_functor.h>
#include <executorch/runtime/core/exec_aten/util/scalar_type_util.h>
#include <strew/executorch.h>

#include "integrations/executorch/call.h"

namespace strew::et {
namespace {

constexpr char kMaskedScatter[] = "aten::masked_scatter.out";
constexpr char kMaskedSelect[] = "aten::masked_select.out";
constexpr char kMaskedFill[] = "aten::masked_fill.Scalar_out";
constexpr char kWhere[] = "aten::where.self_out";
constexpr char kConstantPad[] = "aten::constant_pad_nd.out";
constexpr char kScatterSrc[] = "aten::scatter.src_out";
constexpr char kScatterValue[] = "aten::scatter.value_out";
constexpr char kScatterAdd[] = "aten::scatter_add.out";
constexpr char kGather[] = "aten::gather.out";

template <auto& kFunction, const char* kName>
executorch::runtime::Kernel boxed() {
  return executorch::extension::make_boxed_kernel(kName, EXECUTORCH_FN(kFunction, kName));
}

void scatter(Call& call, const View& self, int64_t dim, const Tensor& given_index, const View& src,
             strew_reduce reduce, Tensor& given_out) {
  const strew_scatter_options options{reduce, STREW_INDEX_ERROR, 0, {}};
  View index, out;
  if (call.read("index", given_index, index) && call.resize(given_out, self.extents(), out)) {
    call.run(strew_scatter, &self, saturate(dim), &index, &src, &options, &out);
  }
}

Tensor& scatter_tensor(Call call, const Tensor& given_self, int64_t dim, const Tensor& index,
                       const Tensor& given_src, strew_reduce reduce, Tensor& out) {
  View self, src;
  if (call.read("self", given_self, self) && call.read("src", given_src, src)) {
    scatter(call, self, dim, index, src, reduce, out);
  }
  return out;
}

}  // namespace

const std::vector<executorch::runtime::Kernel>& kernels() {
  static const std::vector all = {
      boxed<masked_scatter_out, kMaskedScatter>(),
      boxed<masked_select_out, kMaskedSelect>(),
      boxed<masked_fill_scalar_out, kMaskedFill>(),
      boxed<where_out, kWhere>(),
      boxed<constant_pad_nd_out, kConstantPad>(),
      boxed<scatter_src_out, kScatterSrc>(),
      boxed<scatter_value_out, kScatterValue>(),
      boxed<scatter_add_out, kScatterAdd>(),
      boxed<gather_out, kGather>(),
  };
  return all;
}

Tensor& masked_scatter_out(KernelRuntimeContext& context, const Tensor& given_self, const Tensor& given_mask,
                           const Tensor& given_source, Tensor& given_out) {
  Call call(kMaskedScatter, context);
  View self, mask, source, out;
  if (call.read("self", given_self, self) && call.read("mask", given_mask, mask) &&
      call.read("source", given_source, source) && call.resize(given_out, ResultShape({&self, &mask}), out)) {
    call.run(strew_masked_scatter, &self, &mask, &source, &out);
  }
  return given_out;
}

Tensor& masked_select_out(KernelRuntimeContext& context, const Tensor& given_self, const Tensor& given_mask,
                          Tensor& given_out) {
  Call call(kMaskedSelect, context);
  View self, mask, out;
  Selection selection;
  if (call.read("self", given_self, self) && call.read("mask", given_mask, mask) &&
      call.run([&](strew_context* threads) { return selection.count(threads, &self, &mask); }) &&
      call.resize(given_out, selection.extents(), out) && !selection.deliver(out)) {
    call.run(strew_masked_select, &self, &mask, &out, selection.counter());
  }
  return given_out;
}

Tensor& masked_fill_scalar_out(KernelRuntimeContext& context, const Tensor& given_self,
                               const Tensor& given_mask, const Scalar& given_value, Tensor& given_out) {
  Call call(kMaskedFill, context);
  View self, mask, value, out;
  if (call.read("self", given_self, self) && call.read("mask", given_mask, mask) &&
      call.read(given_value, given_self.scalar_type(), Overflow::cast, value) &&
      call.resize(given_out, ResultShape({&self, &mask}), out)) {
    call.run(strew_where, &mask, &value, &self, &out);
  }
  return given_out;
}

Tensor& where_out(KernelRuntimeContext& context, const Tensor& given_condition, const Tensor& given_self,
                  const Tensor& given_other, Tensor& given_out) {
  Call call(kWhere, context);
  View condition, self, other, out;
  // promoteTypes aborts on some of the dtypes that read refuses.
  if (!call.read("self", given_self, self) || !call.read("other", given_other, other)) return given_out;
  const ScalarType type =
      executorch::runtime::promoteTypes(given_self.scalar_type(), given_other.scalar_type());
  if (call.read("condition", given_condition, condition) && call.promote("self", given_self, type, self) &&
      call.promote("other", given_other, type, other) &&
      call.resize(given_out, ResultShape({&condition, &self, &other}), out)) {
    call.run(strew_where, &condition, &self, &other, &out);
  }
  return given_out;
}

Tensor& constant_pad_nd_out(KernelRuntimeContext& context, const Tensor& given_self, IntArrayRef pad,
                            const Scalar& given_value, Tensor& given_out) {
  Call call(kConstantPad, context);
  View self, value, out;
  if (call.read("self", given_self, self) &&
      call.read(given_value, given_self.scalar_type(), Overflow::refuse, value) &&
      call.resize(given_out, ResultShape(&self, {pad.data(), pad.size()}), out)) {
    call.run(strew_constant_pad, &self, pad.data(), saturate(std::ssize(pad)), &value, &out);
  }
  return given_out;
}

Tensor& scatter_src_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                        const Tensor& src, Tensor& out) {
  return scatter_tensor({kScatterSrc, context}, self, dim, index, src, STREW_REDUCE_NONE, out);
}

Tensor& scatter_add_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                        const Tensor& src, Tensor& out) {
  return scatter_tensor({kScatterAdd, context}, self, dim, index, src, STREW_REDUCE_SUM, out);
}

Tensor& scatter_value_out(KernelRuntimeContext& context, const Tensor& given_self, int64_t dim,
                          const Tensor& index, const Scalar& given_value, Tensor& out) {
  Call call(kScatterValue, context);
  View self, value;
  if (call.read("self", given_self, self) &&
      call.read(given_value, given_self.scalar_type(), Overflow::refuse, value)) {
    scatter(call, self, dim, index, value, STREW_REDUCE_NONE, out);
  }
  return out;
}

Tensor& gather_out(KernelRuntimeContext& context, const Tensor& given_self, int64_t dim,
                   const Tensor& given_index, bool /*sparse_grad*/, Tensor& given_out) {
  Call call(kGather, context);
  View self, index, out;
  if (call.read("self", given_self, self) && call.read("index", given_index, index) &&
      call.resize(given_out, index.extents(), out)) {
    call.run(strew_gather, &self, saturate(dim), &index, STREW_INDEX_ERROR, &out);
  }
  return given_out;
}

}  // namespace strew::et
