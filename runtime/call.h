#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/arguments.h"
#include "runtime/config.h"
#include "runtime/context.h"
#include "runtime/dtypes.h"
#include "runtime/errors.h"
#include "runtime/gpu/device.h"

namespace strew {

// Calls whose tensors are no larger than this stay on the caller's thread and allocate nothing.
constexpr int64_t kSmallCall = 4096;

// An op's name, and whether this build holds it.
struct Op {
  consteval Op(const char* name) : name(name), built(config::lists(config::kOps, name)) {}
  const char* name;
  bool built;
};

// One call of an op: it checks the arguments, and owns the scratch memory.
class Call {
 public:
  Call(Op op, const strew_context* context) : op_(op), context_(context ? *context : kDefaultContext) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (allocation_count_ > 0) release();
  }

  const char* op() const { return op_.name; }
  const strew_context& context() const { return context_; }
  bool is_small() const { return largest_ <= kSmallCall; }
  // Whether writing `out` changes an input, so that errors must be found before anything is written.
  bool writes_inputs() const { return writes_inputs_; }

  bool on_gpu() const { return device_.device_type == kDLCUDA; }
  // The GPU is opened only once the arguments have passed their checks.
  strew_status open_gpu();
#if STREW_CUDA
  gpu::Device& gpu() { return gpu_; }
  template <class Work>
  strew_status run_on_gpu(const Work& work) {
    STREW_TRY(open_gpu());
    return work();
  }
#endif

  // `out` is read first, as it fixes the device.
  strew_status read_out(const DLTensor* given, Tensor& out);
  strew_status read(const char* name, const DLTensor* given, Tensor& tensor, bool may_be_on_cpu = false) {
    STREW_TRY(read_tensor(op(), name, given, tensor));
    largest_ = std::max(largest_, tensor.size);
    const bool on_cpu = tensor.device.device_type == kDLCPU && device_.device_type == kDLCPU;
    return on_cpu ? STREW_OK : check_device(tensor, may_be_on_cpu);
  }
  // Each of these reads a tensor and checks its dtype.
  strew_status read_data(const char* name, const DLTensor* given, const Tensor& out, Tensor& tensor) {
    STREW_TRY(read(name, given, tensor, given != nullptr && given->ndim == 0));
    return is(tensor.dtype, out.dtype) ? STREW_OK : fail_unlike_out(tensor, out);
  }
  strew_status read_mask(const DLTensor* given, Tensor& mask) {
    const bool fits =
        given == nullptr || is(given->dtype, {kDLBool, 8, 1}) || is(given->dtype, {kDLUInt, 8, 1});
    return fits ? read("mask", given, mask) : fail_dtype("mask", given->dtype, "bool or u8");
  }
  strew_status read_index(const char* name, const DLTensor* given, Tensor& index) {
    return given == nullptr || is_index(given->dtype) ? read(name, given, index)
                                                      : fail_index_dtype(name, given->dtype);
  }
  static bool is_index(DLDataType dtype) { return is(dtype, {kDLInt, 64, 1}) || is(dtype, {kDLInt, 32, 1}); }
  strew_status fail_index_dtype(const char* name, DLDataType dtype) const {
    return fail_dtype(name, dtype, "i32 or i64");
  }

  strew_status check_shape(const Tensor& tensor, const Shape& wanted) const {
    return wanted == tensor ? STREW_OK : fail_shape(tensor, wanted);
  }
  strew_status check_width_built(const Tensor& out) const {
    return (kBuiltWidths & std::min(out.width, 8)) != 0 ? STREW_OK : fail_width_left_out(out);
  }

  // If `input` overlaps `out`, points it at a copy. With `may_be_out`, one that is exactly `out` stays.
  // It also brings a scalar from the CPU to the GPU.
  strew_status isolate(Tensor& input, const Tensor& out, bool may_be_out = false) {
    if (input.device.device_type != device_.device_type) return upload(input);
    if (!input.overlaps(out)) return STREW_OK;
    writes_inputs_ = true;
    return may_be_out && input.same_view(out) ? STREW_OK : make_copy(input);
  }
  // Points `tensor` at a copy that is no larger than its elements or its span.
  strew_status make_copy(Tensor& tensor);

  // Offers the caller's stack to the first allocation that fits.
  void lend(std::span<char> memory) { lent_ = memory; }
  // Memory on the call's device that lasts until the call ends, aligned to a cache line.
  strew_status allocate(int64_t bytes, char*& memory);

 private:
  static constexpr int kMaxAllocations = 12;
  static constexpr strew_context kDefaultContext{};

  static bool is(DLDataType a, DLDataType b) {
    return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
  }

  // What few calls need is out of line.
  strew_status check_device(Tensor& tensor, bool may_be_on_cpu) const;
  strew_status upload(Tensor& scalar);
  void release();
  [[gnu::cold]] strew_status fail_dtype(const char* name, DLDataType dtype, const char* wanted) const;
  [[gnu::cold]] strew_status fail_unlike_out(const Tensor& tensor, const Tensor& out) const;
  [[gnu::cold]] strew_status fail_shape(const Tensor& tensor, const Shape& wanted) const;
  [[gnu::cold]] strew_status fail_width_left_out(const Tensor& out) const;

  Op op_;
  const strew_context& context_;
#if STREW_CUDA
  gpu::Device gpu_{op_.name, context_};
#endif
  DLDevice device_{};
  int64_t largest_ = 0;
  bool writes_inputs_ = false;
  std::span<char> lent_;
  int allocation_count_ = 0;
  Allocation allocations_[kMaxAllocations];
};

// Room for the copy of `self` that a small call reads when its op cannot work in place.
struct SmallCopy {
  alignas(64) char bytes[kSmallCall * 16];
};

// Scratch that lives on the stack when it fits in kLocalBytes.
template <size_t kLocalBytes>
class Scratch {
 public:
  strew_status reserve(Call& call, int64_t bytes) {
    return bytes <= int64_t{kLocalBytes} ? STREW_OK : call.allocate(bytes, data_);
  }
  char* data() const { return data_; }

 private:
  alignas(64) char local_[kLocalBytes];
  char* data_ = local_;
};

}  // namespace strew
