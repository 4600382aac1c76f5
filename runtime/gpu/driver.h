// The part of the CUDA driver API that strew uses. It is loaded on first use, so that nothing links to CUDA.
#pragma once

#include <cstddef>
#include <cstdint>

namespace strew::gpu {

using Result = int;  // CUresult
using Handle = void*;
using DevicePointer = unsigned long long;

// CUmemPoolProps, for pinned memory on one device.
struct PoolProperties {
  int allocation_type = 1;
  int handle_types = 0;
  int location_type = 1;
  int device;
  unsigned char reserved[72] = {};
};
constexpr int kPoolReleaseThreshold = 4;  // CU_MEMPOOL_ATTR_RELEASE_THRESHOLD

#define STREW_DRIVER_FUNCTIONS(X)                                                                         \
  X(cuInit, unsigned)                                                                                     \
  X(cuGetErrorString, Result, const char**)                                                               \
  X(cuDeviceGet, int*, int)                                                                               \
  X(cuDevicePrimaryCtxRetain, Handle*, int)                                                               \
  X(cuCtxGetCurrent, Handle*)                                                                             \
  X(cuCtxGetDevice, int*)                                                                                 \
  X(cuCtxPushCurrent_v2, Handle)                                                                          \
  X(cuCtxPopCurrent_v2, Handle*)                                                                          \
  X(cuLibraryLoadData, Handle*, const void*, void*, void**, unsigned, void*, void**, unsigned)            \
  X(cuLibraryGetKernel, Handle*, Handle, const char*)                                                     \
  X(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, \
    void**, void**)                                                                                       \
  X(cuMemPoolCreate, Handle*, const PoolProperties*)                                                      \
  X(cuMemPoolSetAttribute, Handle, int, void*)                                                            \
  X(cuMemAllocFromPoolAsync, DevicePointer*, size_t, Handle, Handle)                                      \
  X(cuMemFreeAsync, DevicePointer, Handle)                                                                \
  X(cuMemsetD32Async, DevicePointer, unsigned, size_t, Handle)                                            \
  X(cuMemcpyDtoHAsync_v2, void*, DevicePointer, size_t, Handle)                                           \
  X(cuStreamSynchronize, Handle)

struct Driver {
#define STREW_DECLARE(name, ...) Result (*name)(__VA_ARGS__);
  STREW_DRIVER_FUNCTIONS(STREW_DECLARE)
#undef STREW_DECLARE
};

// Null once the driver is ready, and otherwise why it cannot be used.
const char* load_driver();
const Driver& driver();
const char* describe(Result result);

// Guards what the process sets up once: kernels, pools and primary contexts.
class SetupLock {
 public:
  SetupLock();
  SetupLock(const SetupLock&) = delete;
  SetupLock& operator=(const SetupLock&) = delete;
  ~SetupLock();
};

}  // namespace strew::gpu
