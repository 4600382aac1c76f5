// What the generated host code calls in place of Halide's GPU runtime (see kernels/gpu.cmake). That runtime
// would make a context of its own, hold a lock through every launch, and cap kernels at 64 registers.
#include <HalideRuntime.h>

#include "runtime/gpu/device.h"
#include "runtime/gpu/driver.h"

using strew::gpu::Device;
using strew::gpu::driver;
using strew::gpu::Handle;

extern "C" {

// A library, unlike a module, serves every context, so each kernel is loaded once.
int strewk_gpu_initialize_kernels(void* device, void** library, const char* code, int /*size*/) {
  if (__atomic_load_n(library, __ATOMIC_ACQUIRE) != nullptr) return 0;
  const strew::gpu::SetupLock lock;
  if (*library != nullptr) return 0;
  Handle loaded = nullptr;
  STREW_TRY(static_cast<Device*>(device)->check(
      driver().cuLibraryLoadData(&loaded, code, nullptr, nullptr, 0, nullptr, nullptr, 0),
      "loading a kernel"));
  __atomic_store_n(library, loaded, __ATOMIC_RELEASE);
  return 0;
}

// Returns a strew_status, which the generated code passes on. `sizes` ends with a zero.
int strewk_gpu_run(void* user, void* library, const char* name, int blocks_x, int blocks_y, int blocks_z,
                   int threads_x, int threads_y, int threads_z, int shared_bytes, const size_t sizes[],
                   void* arguments[], const int8_t is_buffer[]) {
  const Device& device = *static_cast<Device*>(user);
  for (int i = 0; sizes[i] != 0; ++i) {
    if (is_buffer[i] != 0) arguments[i] = &static_cast<halide_buffer_t*>(arguments[i])->host;
  }
  Handle kernel = nullptr;
  STREW_TRY(device.check(driver().cuLibraryGetKernel(&kernel, library, name), "finding a kernel"));
  return device.check(driver().cuLaunchKernel(kernel, blocks_x, blocks_y, blocks_z, threads_x, threads_y,
                                              threads_z, shared_bytes, device.stream(), arguments, nullptr),
                      "launching a kernel");
}

void strewk_gpu_finalize_kernels(void* /*device*/, void* /*library*/) {}

// A buffer's `host` field holds its device address, so there is never anything to copy.
const halide_device_interface_t* strewk_gpu_device_interface() { return nullptr; }
int strewk_gpu_already_on_device(void* /*device*/, halide_buffer_t* /*buffer*/,
                                 const halide_device_interface_t* /*api*/) {
  return 0;
}

}  // extern "C"
