#include "runtime/call.h"

#include <sys/mman.h>

#include <cstdlib>
#include <utility>

#include "runtime/backend.h"
#include "runtime/cpu/isa.h"

namespace strew {
namespace {

constexpr size_t kCacheLine = 64;

// The C heap maps a block this large afresh for each call, and faulting it in by small pages would take
// longer than the op.
constexpr size_t kFreshBytes = size_t{32} << 20, kHugePage = size_t{2} << 20;

void* allocate_from_heap(size_t bytes) {
  void* block = nullptr;
  if (posix_memalign(&block, bytes < kFreshBytes ? kCacheLine : kHugePage, bytes) != 0) return nullptr;
#ifdef MADV_HUGEPAGE
  if (bytes >= kFreshBytes) madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

// Page-locked host memory is ordinary memory to the CPU.
DLDevice canonical(DLDevice device) {
  return device.device_type == kDLCPU || device.device_type == kDLCUDAHost ? DLDevice{kDLCPU, 0} : device;
}

}  // namespace

void Call::release() {
  const Allocator& allocator = context_.allocator;
  while (allocation_count_ > 0) {
    const auto [memory, bytes] = allocations_[--allocation_count_];
    if (allocator.allocate == nullptr) {
      std::free(memory);
    } else if (allocator.release != nullptr) {
      allocator.release(allocator.user, memory, bytes, kCacheLine);
    }
  }
}

strew_status Call::open_gpu() {
#if STREW_CUDA
  return gpu_.open(device_.device_id);
#else
  return fail(op(), STREW_UNSUPPORTED,
              "out is on a CUDA device, but this build leaves CUDA out: set STREW_CUDA");
#endif
}

strew_status Call::read_out(const DLTensor* given, Tensor& out) {
  if (!op_.built) return fail(op(), STREW_UNSUPPORTED, "this build leaves the op out: add it to STREW_OPS");
  if (given != nullptr) device_ = canonical(given->device);
  STREW_TRY(read("out", given, out));
  if (isa() < 0) STREW_TRY(cpu::check_usable(*this));
  return out.is_dense ? STREW_OK : check_distinct_elements(op(), out);
}

strew_status Call::check_device(Tensor& tensor, bool may_be_on_cpu) const {
  tensor.device = canonical(tensor.device);
  if (on_gpu()) tensor.unit = std::min(tensor.unit, tensor.alignment);
  const auto [type, id] = tensor.device;
  if (type != kDLCPU && type != kDLCUDA) {
    return fail(op(), STREW_UNSUPPORTED, "%s is on DLPack device type %d, which strew does not run on",
                tensor.name, type);
  }
  if ((type == device_.device_type && id == device_.device_id) || (type == kDLCPU && may_be_on_cpu))
    return STREW_OK;
  const auto kind = [](DLDeviceType of) { return of == kDLCPU ? "cpu" : "cuda"; };
  return fail(op(), STREW_INVALID_ARGUMENT, "%s is on the device %s:%d, but out is on %s:%d", tensor.name,
              kind(type), id, kind(device_.device_type), device_.device_id);
}

strew_status Call::fail_dtype(const char* name, DLDataType dtype, const char* wanted) const {
  return fail(op(), STREW_INVALID_ARGUMENT, "%s has dtype %s, but must be %s", name, Text(dtype).c_str(),
              wanted);
}

strew_status Call::fail_unlike_out(const Tensor& tensor, const Tensor& out) const {
  return fail(op(), STREW_INVALID_ARGUMENT, "%s has dtype %s, but out has dtype %s", tensor.name,
              Text(tensor.dtype).c_str(), Text(out.dtype).c_str());
}

strew_status Call::fail_shape(const Tensor& tensor, const Shape& wanted) const {
  return fail(op(), STREW_INVALID_ARGUMENT, "%s has shape %s, but must have shape %s", tensor.name,
              tensor.text().c_str(), wanted.text().c_str());
}

strew_status Call::fail_width_left_out(const Tensor& out) const {
  return fail(op(), STREW_UNSUPPORTED, "this build leaves out %s: add a dtype of %d bytes to STREW_DTYPES",
              Text(out.dtype).c_str(), std::min(out.width, 8));
}

strew_status Call::upload([[maybe_unused]] Tensor& scalar) {
  STREW_TRY(open_gpu());
#if STREW_CUDA
  STREW_TRY(gpu_.upload(scalar.data, scalar.width, scalar.data));
#endif
  return STREW_OK;
}

strew_status Call::make_copy(Tensor& tensor) {
  Tensor from = tensor;
  from.drop_repeats();
  // A sliding window can have far more elements than memory, so that is copied instead.
  const int64_t spanned = (from.high - from.low) >> log2_width(from.width);
  const bool slides = spanned < from.size;
  if (slides) {
    from.data += from.low;
    from.rank = 1;
    from.extent[0] = spanned;
    from.make_dense(from.data);
  }
  Tensor copy = from;
  char* memory = nullptr;
  STREW_TRY(allocate(copy.size * copy.width, memory));
  copy.make_dense(memory);
  STREW_TRY(STREW_RUN(broadcast, *this, from, copy));
  tensor.data = slides ? memory - tensor.low : memory;
  if (!slides) std::copy_n(copy.stride, copy.rank, tensor.stride);
  tensor.measure();
  return STREW_OK;
}

strew_status Call::allocate(int64_t bytes, char*& memory) {
  if (on_gpu()) {
    STREW_TRY(open_gpu());
#if STREW_CUDA
    return gpu_.allocate(bytes, memory);
#endif
  }
  if (bytes <= std::ssize(lent_)) {
    memory = std::exchange(lent_, {}).data();
    return STREW_OK;
  }
  const Allocator& allocator = context_.allocator;
  void* block = nullptr;
  if (allocation_count_ < kMaxAllocations) {
    if (allocator.allocate != nullptr) {
      block = allocator.allocate(allocator.user, bytes, kCacheLine);
    } else {
      block = allocate_from_heap(bytes);
    }
  }
  if (block == nullptr)
    return fail(op(), STREW_OUT_OF_MEMORY, "could not allocate %lld bytes of scratch", lld(bytes));
  memory = static_cast<char*>(block);
  allocations_[allocation_count_++] = {memory, bytes};
  return STREW_OK;
}

}  // namespace strew
