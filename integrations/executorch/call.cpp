#include "integrations/executorch/call.h"

#include <executorch/runtime/core/exec_aten/util/tensor_util.h>
#include <executorch/runtime/kernel/thread_parallel_interface.h>

#include <cstdarg>
#include <cstdio>
#include <memory>

namespace strew::et {
namespace {

using executorch::runtime::Error;
using executorch::runtime::toString;

void run_tasks(void*, strew_task task, void* closure, int32_t count) {
  executorch::extension::parallel_for(0, count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) task(closure, static_cast<int32_t>(i));
  });
}

// ExecuTorch releases temporary memory after each kernel.
void* allocate_temp(void* context, size_t bytes, size_t alignment) {
  const auto memory = static_cast<KernelRuntimeContext*>(context)->allocate_temp(bytes, alignment);
  return memory.ok() ? *memory : nullptr;
}

}  // namespace

bool Call::read(const char* name, const Tensor& tensor, View& view) {
  view.dtype = to_dlpack(tensor.scalar_type());
  if (view.dtype.bits == 0) {
    return fail(Error::InvalidArgument, "%s has the unsupported dtype %s", name,
                toString(tensor.scalar_type()));
  }
  if (tensor.dim() > STREW_MAX_RANK) {
    return fail(Error::InvalidArgument, "%s has rank %zd, above %d", name, tensor.dim(), STREW_MAX_RANK);
  }
  view.data = tensor.mutable_data_ptr();
  view.device = {kDLCPU, 0};
  view.ndim = static_cast<int32_t>(tensor.dim());
  view.shape = view.own_shape;
  view.strides = view.own_strides;
  // The dim order is what defines the layout. A tensor that was made without one is row-major.
  const auto* order = tensor.dim_order().data();
  uint64_t stride = 1;
  for (int i = view.ndim - 1; i >= 0; --i) {
    const int dim = order != nullptr ? order[i] : i;
    view.shape[dim] = tensor.sizes()[dim];
    view.strides[dim] = static_cast<int64_t>(stride);
    stride *= view.shape[dim];
  }
  return true;
}

bool Call::read(const Scalar& value, ScalarType type, Overflow overflow, View& view) {
  view.data = &view.element;
  view.device = {kDLCPU, 0};
  view.dtype = to_dlpack(type);
  if (store(value, type, overflow, view.data)) return true;
  const double shown =
      value.isFloatingPoint() ? value.to<double>() : static_cast<double>(value.to<int64_t>());
  return fail(Error::InvalidArgument, "value is %.17g, which does not fit in %s", shown, toString(type));
}

bool Call::promote(const char* name, const Tensor& tensor, ScalarType type, View& view) {
  view.dtype = to_dlpack(type);
  if (tensor.scalar_type() == type || view.data == nullptr) return true;
  const size_t bytes = tensor.numel() * (view.dtype.bits / 8);
  view.data =
      bytes <= sizeof view.element ? &view.element : allocate_temp(&context_, bytes, sizeof view.element);
  if (view.data == nullptr) {
    return fail(Error::MemoryAllocationFailed, "could not allocate %zu bytes to promote %s", bytes, name);
  }
  convert(tensor, type, view.data);
  return true;
}

bool Call::resize(Tensor& out, std::span<const int64_t> extents, View& view) {
  executorch::aten::SizesType sizes[STREW_MAX_RANK];
  std::ranges::copy(extents, sizes);
  const executorch::aten::ArrayRef<executorch::aten::SizesType> wanted(sizes, extents.size());
  if (!std::ranges::equal(wanted, extents)) {
    return fail(Error::InvalidArgument, "the result has an extent that is too large for ExecuTorch");
  }
  if (!out.sizes().equals(wanted) && executorch::runtime::resize_tensor(out, wanted) != Error::Ok) {
    return fail(Error::InvalidArgument, "out cannot be resized to the result's shape");
  }
  return read("out", out, view);
}

bool Call::resize(Tensor& out, const ResultShape& shape, View& view) {
  return shape.exists() ? resize(out, shape.extents(), view) : read("out", out, view);
}

bool Call::fail(Error error, const char* format, ...) {
  char sentence[512];
  va_list values;
  va_start(values, format);
  std::vsnprintf(sentence, sizeof sentence, format, values);
  va_end(values);
  ET_LOG(Error, "%s: %s", kernel_, sentence);
  context_.fail(error);
  return false;
}

strew_status Call::borrow_context(strew_context*& context) {
  thread_local std::unique_ptr<strew_context, void (*)(strew_context*)> own(nullptr, strew_context_destroy);
  if (own == nullptr) {
    if (const strew_status status = strew_context_create(&context); status != STREW_OK) return status;
    own.reset(context);
    strew_context_set_parallel_for(context, run_tasks, nullptr);
  }
  context = own.get();
  strew_context_set_allocator(context, allocate_temp, nullptr, &context_);
  return strew_context_set_threads(context, saturate(executorch::extension::get_thread_count()));
}

bool Call::check(strew_status status) {
  if (status == STREW_OK) return true;
  const Error error = status == STREW_OUT_OF_MEMORY ? Error::MemoryAllocationFailed
                      : status == STREW_UNSUPPORTED ? Error::NotSupported
                                                    : Error::InvalidArgument;
  return fail(error, "%s", strew_last_error());
}

}  // namespace strew::et
