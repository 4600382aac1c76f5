#pragma once

#include <strew/strew.h>

#include <span>

#include "integrations/executorch/elements.h"
#include "integrations/result_shape.h"

namespace strew::et {

// A DLTensor, and the memory that it points into.
struct View : DLTensor {
  View() : DLTensor{} {}
  View(const View&) = delete;

  std::span<const int64_t> extents() const { return {shape, static_cast<size_t>(ndim)}; }

  int64_t own_shape[STREW_MAX_RANK], own_strides[STREW_MAX_RANK], element;
};

// One call of a kernel. Each step returns false once it has logged a failure and set it on the context.
class Call {
 public:
  Call(const char* kernel, KernelRuntimeContext& context) : kernel_(kernel), context_(context) {}

  bool read(const char* name, const Tensor& tensor, View& view);
  bool read(const Scalar& value, ScalarType type, Overflow overflow, View& view);

  // Gives the view of `tensor` the dtype `type`, by pointing it at a converted copy if need be.
  bool promote(const char* name, const Tensor& tensor, ScalarType type, View& view);

  // Resizes `out`, and reads it.
  bool resize(Tensor& out, std::span<const int64_t> extents, View& view);
  bool resize(Tensor& out, const ResultShape& shape, View& view);

  // Calls one of the C API's ops, on ExecuTorch's threads and with its temporary memory.
  template <typename Op, typename... Arguments>
  bool run(Op op, Arguments... arguments) {
    strew_context* context = nullptr;
    return check(borrow_context(context)) && check(op(context, arguments...));
  }

 private:
  [[gnu::format(printf, 3, 4)]] bool fail(executorch::runtime::Error error, const char* format, ...);
  strew_status borrow_context(strew_context*& context);
  bool check(strew_status status);

  const char* kernel_;
  KernelRuntimeContext& context_;
};

}  // namespace strew::et
