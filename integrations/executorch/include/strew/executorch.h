// strew's ops as ExecuTorch out-variant kernels. Valid C++17.
//
// Each resizes `out` and takes any dim order. A failure is logged, and set on the context.
#pragma once

#include <executorch/runtime/core/exec_aten/exec_aten.h>
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>

#include <vector>

namespace strew::et {

using executorch::aten::IntArrayRef;
using executorch::aten::Scalar;
using executorch::aten::Tensor;
using executorch::runtime::KernelRuntimeContext;

// The kernels below under their aten:: names, for load_method, which prefers them to the registered ones.
const std::vector<executorch::runtime::Kernel>& kernels();

Tensor& masked_scatter_out(KernelRuntimeContext& context, const Tensor& self, const Tensor& mask,
                           const Tensor& source, Tensor& out);
Tensor& masked_select_out(KernelRuntimeContext& context, const Tensor& self, const Tensor& mask, Tensor& out);
Tensor& masked_fill_scalar_out(KernelRuntimeContext& context, const Tensor& self, const Tensor& mask,
                               const Scalar& value, Tensor& out);
Tensor& where_out(KernelRuntimeContext& context, const Tensor& condition, const Tensor& self,
                  const Tensor& other, Tensor& out);
Tensor& constant_pad_nd_out(KernelRuntimeContext& context, const Tensor& self, IntArrayRef pad,
                            const Scalar& value, Tensor& out);
Tensor& scatter_src_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                        const Tensor& src, Tensor& out);
Tensor& scatter_value_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                          const Scalar& value, Tensor& out);
Tensor& scatter_add_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                        const Tensor& src, Tensor& out);
Tensor& gather_out(KernelRuntimeContext& context, const Tensor& self, int64_t dim, const Tensor& index,
                   bool sparse_grad, Tensor& out);

}  // namespace strew::et
