#include "runtime/gpu/device.h"

#include <bit>
#include <cstring>

#include "runtime/gpu/driver.h"

namespace strew::gpu {
namespace {

constexpr int kMaxDevices = 64;
constexpr Result kOutOfMemory = 2;
constexpr size_t kScratchAlignment = 256;

// The device's default pool gives its memory back at every wait, so strew has its own, which keeps this much.
constexpr uint64_t kKeptScratchBytes = uint64_t{64} << 20;

Handle primary_contexts[kMaxDevices], pools[kMaxDevices];

DevicePointer address(const char* memory) { return std::bit_cast<DevicePointer>(memory); }

Result find_pool(int ordinal, Handle& pool) {
  const SetupLock lock;
  if (pools[ordinal] == nullptr) {
    const PoolProperties properties{.device = ordinal};
    uint64_t kept = kKeptScratchBytes;
    if (const Result result = driver().cuMemPoolCreate(&pool, &properties)) return result;
    pools[ordinal] = pool;
    if (const Result result = driver().cuMemPoolSetAttribute(pool, kPoolReleaseThreshold, &kept))
      return result;
  }
  pool = pools[ordinal];
  return 0;
}

}  // namespace

strew_status Device::check(int result, const char* what) const {
  if (result == 0) return STREW_OK;
  // Even a launch that lacks memory is a device error, as earlier ones may have written to an input.
  return fail(op_, STREW_DEVICE_ERROR, "%s on cuda:%d failed: %s", what, ordinal_, describe(result));
}

strew_status Device::open(int ordinal) {
  if (is_open_) return STREW_OK;
  if (ordinal < 0 || ordinal >= kMaxDevices) {
    return fail(op_, STREW_INVALID_ARGUMENT, "out is on cuda:%d, outside the devices 0 to %d", ordinal,
                kMaxDevices - 1);
  }
  if (const char* problem = load_driver()) return fail(op_, STREW_DEVICE_ERROR, "%s", problem);
  ordinal_ = ordinal;
  int device = 0;
  Handle current = nullptr;
  STREW_TRY(check(driver().cuDeviceGet(&device, ordinal), "finding the device"));
  STREW_TRY(check(driver().cuCtxGetCurrent(&current), "finding the current context"));
  if (current != nullptr) {
    int current_device = 0;
    STREW_TRY(check(driver().cuCtxGetDevice(&current_device), "finding the context's device"));
    if (current_device != device) {
      return fail(op_, STREW_INVALID_ARGUMENT,
                  "out is on cuda:%d, but the thread's current context is on cuda:%d", ordinal,
                  current_device);
    }
  } else {
    const SetupLock lock;
    Handle primary = primary_contexts[ordinal];
    if (primary == nullptr)
      STREW_TRY(check(driver().cuDevicePrimaryCtxRetain(&primary, device), "taking the primary context"));
    primary_contexts[ordinal] = primary;
    STREW_TRY(check(driver().cuCtxPushCurrent_v2(primary), "entering the primary context"));
    pushed_context_ = true;
  }
  is_open_ = true;
  return STREW_OK;
}

void Device::close() {
  const Allocator& allocator = context_.cuda_allocator;
  while (allocation_count_ > 0) {
    const auto [memory, bytes] = allocations_[--allocation_count_];
    if (allocator.allocate == nullptr) {
      driver().cuMemFreeAsync(address(memory), stream());
    } else if (allocator.release != nullptr) {
      allocator.release(allocator.user, memory, bytes, kScratchAlignment);
    }
  }
  Handle popped = nullptr;
  if (pushed_context_) driver().cuCtxPopCurrent_v2(&popped);
}

strew_status Device::allocate(int64_t bytes, char*& memory) {
  const Allocator& allocator = context_.cuda_allocator;
  memory = nullptr;
  if (allocation_count_ < kMaxAllocations && allocator.allocate != nullptr) {
    memory = static_cast<char*>(allocator.allocate(allocator.user, bytes, kScratchAlignment));
  } else if (allocation_count_ < kMaxAllocations) {
    Handle pool = nullptr;
    DevicePointer pointer = 0;
    STREW_TRY(check(find_pool(ordinal_, pool), "making a memory pool"));
    const Result result = driver().cuMemAllocFromPoolAsync(&pointer, bytes, pool, stream());
    if (result != kOutOfMemory) STREW_TRY(check(result, "allocating scratch"));
    if (result == 0) memory = std::bit_cast<char*>(pointer);
  }
  if (memory == nullptr)
    return fail(op_, STREW_OUT_OF_MEMORY, "could not allocate %lld bytes of device scratch", lld(bytes));
  allocations_[allocation_count_++] = {memory, bytes};
  return STREW_OK;
}

strew_status Device::fill_words(char* memory, uint32_t word, int64_t count) const {
  return check(driver().cuMemsetD32Async(address(memory), word, count, stream()), "filling scratch");
}

strew_status Device::upload(const void* value, int bytes, char*& memory) {
  uint32_t words[4] = {};
  if (uploads_ == nullptr || uploaded_ == kUploadBytes) {
    STREW_TRY(allocate(kUploadBytes, uploads_));
    uploaded_ = 0;
  }
  std::memcpy(words, value, bytes);
  memory = uploads_ + uploaded_;
  uploaded_ += sizeof words;
  for (int first = 0, end = 1; first * 4 < bytes; first = end++) {
    while (end * 4 < bytes && words[end] == words[first]) ++end;
    STREW_TRY(fill_words(memory + first * 4, words[first], end - first));
  }
  return STREW_OK;
}

strew_status Device::download(const char* memory, int bytes, void* value) const {
  STREW_TRY(
      check(driver().cuMemcpyDtoHAsync_v2(value, address(memory), bytes, stream()), "reading the outcome"));
  return check(driver().cuStreamSynchronize(stream()), "waiting for the stream");
}

}  // namespace strew::gpu
