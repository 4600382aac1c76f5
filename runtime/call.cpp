#include "runtime/call.h"

#include <cstdlib>
#include <utility>

#include "runtime/backend.h"
#include "runtime/dtypes.h"

namespace strew {
namespace {

constexpr strew_context kDefaultContext;
constexpr size_t kCacheLine = 64;

constexpr unsigned built_widths() {
  unsigned widths = 0;
  for (const Dtype& dtype : kDtypes) widths |= dtype.built ? dtype.width : 0;
  return widths;
}

bool is(DLDataType dtype, uint8_t code, int bits) {
  return dtype.code == code && dtype.bits == bits && dtype.lanes == 1;
}

// Page-locked host memory is ordinary memory to the CPU.
DLDevice canonical(DLDevice device) {
  return device.device_type == kDLCPU || device.device_type == kDLCUDAHost ? DLDevice{kDLCPU, 0} : device;
}

}  // namespace

Call::Call(Op op, const strew_context* context) : op_(op), context_(context ? *context : kDefaultContext) {}

Call::~Call() {
  const Allocator& allocator = context_.allocator;
  while (allocation_count_ > 0) {
    void* memory = allocations_[--allocation_count_];
    if (allocator.allocate == nullptr) {
      std::free(memory);
    } else if (allocator.release != nullptr) {
      allocator.release(allocator.user, memory);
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
  STREW_TRY(cpu::check_usable(*this));
  return check_distinct_elements(op(), out);
}

strew_status Call::read(const char* name, const DLTensor* given, Tensor& tensor, bool may_be_on_cpu) {
  STREW_TRY(read_tensor(op(), name, given, tensor));
  largest_ = std::max(largest_, tensor.size);
  tensor.device = canonical(tensor.device);
  if (on_gpu()) tensor.unit = std::min(tensor.unit, tensor.alignment);
  const auto [type, id] = tensor.device;
  if (type != kDLCPU && type != kDLCUDA) {
    return fail(op(), STREW_UNSUPPORTED, "%s is on DLPack device type %d, which strew does not run on", name,
                type);
  }
  if ((type == device_.device_type && id == device_.device_id) || (type == kDLCPU && may_be_on_cpu))
    return STREW_OK;
  const auto kind = [](DLDeviceType of) { return of == kDLCPU ? "cpu" : "cuda"; };
  return fail(op(), STREW_INVALID_ARGUMENT, "%s is on the device %s:%d, but out is on %s:%d", name,
              kind(type), id, kind(device_.device_type), device_.device_id);
}

strew_status Call::read_data(const char* name, const DLTensor* given, const Tensor& out, Tensor& tensor) {
  STREW_TRY(read(name, given, tensor, given != nullptr && given->ndim == 0));
  const DLDataType have = tensor.dtype, want = out.dtype;
  if (have.code == want.code && have.bits == want.bits && have.lanes == want.lanes) return STREW_OK;
  return fail(op(), STREW_INVALID_ARGUMENT, "%s has dtype %s, but out has dtype %s", name, Text(have).c_str(),
              Text(want).c_str());
}

strew_status Call::read_mask(const DLTensor* given, Tensor& mask) {
  if (given != nullptr && !is(given->dtype, kDLBool, 8) && !is(given->dtype, kDLUInt, 8)) {
    return fail(op(), STREW_INVALID_ARGUMENT, "mask has dtype %s, but must be bool or u8",
                Text(given->dtype).c_str());
  }
  return read("mask", given, mask);
}

strew_status Call::read_index(const char* name, const DLTensor* given, Tensor& index) {
  if (given != nullptr && !is(given->dtype, kDLInt, 32) && !is(given->dtype, kDLInt, 64)) {
    return fail(op(), STREW_INVALID_ARGUMENT, "%s has dtype %s, but must be i32 or i64", name,
                Text(given->dtype).c_str());
  }
  return read(name, given, index);
}

strew_status Call::check_shape(const Tensor& tensor, const Shape& wanted) const {
  if (wanted == tensor) return STREW_OK;
  return fail(op(), STREW_INVALID_ARGUMENT, "%s has shape %s, but must have shape %s", tensor.name,
              tensor.text().c_str(), wanted.text().c_str());
}

strew_status Call::check_width_built(const Tensor& out) const {
  constexpr unsigned kWidths = built_widths();
  if ((kWidths & std::min(out.width, 8)) != 0) return STREW_OK;
  return fail(op(), STREW_UNSUPPORTED, "this build leaves out %s: add a dtype of %d bytes to STREW_DTYPES",
              Text(out.dtype).c_str(), std::min(out.width, 8));
}

strew_status Call::isolate(Tensor& input, const Tensor& out, bool may_be_out) {
  if (input.device.device_type != device_.device_type) {
    STREW_TRY(open_gpu());
#if STREW_CUDA
    return gpu_.upload(input.data, input.width, input.data);
#endif
  }
  if (!input.overlaps(out)) return STREW_OK;
  writes_inputs_ = true;
  return may_be_out && input.same_view(out) ? STREW_OK : make_copy(input);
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
    } else if (posix_memalign(&block, kCacheLine, bytes) != 0) {
      block = nullptr;
    }
  }
  if (block == nullptr)
    return fail(op(), STREW_OUT_OF_MEMORY, "could not allocate %lld bytes of scratch", lld(bytes));
  memory = static_cast<char*>(allocations_[allocation_count_++] = block);
  return STREW_OK;
}

}  // namespace strew
