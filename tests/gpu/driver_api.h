// The part of CUDA's driver API that strew and its tests use, so that they build without the toolkit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace strew::cuda {

enum Result : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialized = 3,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kInvalidContext = 201,
  kNotFound = 500,
  kMisalignedAddress = 716,
  kCaptureUnsupported = 900,
  kUnknown = 999,
};

using Address = uint64_t;
struct Context;
struct Stream;
struct Pool;
struct Module;
struct Kernel;
struct Graph;

inline constexpr unsigned kNonBlockingStream = 1;
inline constexpr int kGlobalCapture = 0;
inline constexpr int kReleaseThreshold = 4;

struct PoolProperties {
  int pinned = 1;
  int handle_types = 0;
  int on_device = 1;
  int device = 0;
  unsigned char reserved[72] = {};
};

extern "C" {
Result cuInit(unsigned flags);
Result cuGetErrorString(Result result, const char** text);
Result cuDeviceGet(int* device, int ordinal);
Result cuDevicePrimaryCtxRetain(Context** context, int device);
Result cuCtxCreate_v2(Context** context, unsigned flags, int device);
Result cuCtxDestroy_v2(Context* context);
Result cuCtxGetCurrent(Context** context);
Result cuCtxGetDevice(int* device);
Result cuCtxPushCurrent_v2(Context* context);
Result cuCtxPopCurrent_v2(Context** context);

Result cuStreamCreate(Stream** stream, unsigned flags);
Result cuStreamDestroy_v2(Stream* stream);
Result cuStreamSynchronize(Stream* stream);
Result cuStreamBeginCapture_v2(Stream* stream, int mode);
Result cuStreamEndCapture(Stream* stream, Graph** graph);
Result cuGraphInstantiateWithFlags(Graph** executable, Graph* graph, uint64_t flags);
Result cuGraphLaunch(Graph* executable, Stream* stream);
Result cuGraphExecDestroy(Graph* executable);
Result cuGraphDestroy(Graph* graph);

Result cuMemPoolCreate(Pool** pool, const PoolProperties* properties);
Result cuMemPoolSetAttribute(Pool* pool, int attribute, void* value);
Result cuMemAllocFromPoolAsync(Address* address, size_t bytes, Pool* pool, Stream* stream);
Result cuMemFreeAsync(Address address, Stream* stream);
Result cuMemsetD32Async(Address address, unsigned value, size_t words, Stream* stream);
Result cuMemcpyHtoDAsync_v2(Address to, const void* from, size_t bytes, Stream* stream);
Result cuMemcpyDtoHAsync_v2(void* to, Address from, size_t bytes, Stream* stream);

Result cuLibraryLoadData(Module** module, const void* code, int* jit_options, void** jit_values,
                         unsigned jit_count, int* options, void** values, unsigned count);
Result cuLibraryGetKernel(Kernel** kernel, Module* module, const char* name);
Result cuLaunchKernel(Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                      unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream* stream,
                      void** arguments, void** extra);
}

}  // namespace strew::cuda
