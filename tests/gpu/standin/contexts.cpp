// Devices and contexts.
#include "standin/state.h"

namespace strew::cuda {
using standin::context_stack;
using standin::enter;
using standin::require;

namespace {

void require_device(int device) {
  require(device >= 0 && device < standin::kDevices, "no such device", kInvalidDevice);
}

Context* current() {
  require(!context_stack().empty(), "no context is current", kInvalidContext);
  return context_stack().back();
}

}  // namespace

Result cuInit(unsigned flags) {
  return enter(__func__, [&] { require(flags == 0, "the flags must be zero"); });
}

Result cuGetErrorString(Result result, const char** text) {
  *text = result == kOutOfMemory ? "out of memory" : "the stand-in's error";
  return kSuccess;
}

Result cuDeviceGet(int* device, int ordinal) {
  const Result result = enter(__func__, [&] { *device = ordinal; });
  // Asking is how a program finds out, so this is no misuse.
  return ordinal >= 0 && ordinal < standin::kDevices ? result : kInvalidDevice;
}

Result cuDevicePrimaryCtxRetain(Context** context, int device) {
  static Context* const primaries[standin::kDevices] = {new Context{0}, new Context{1}};
  return enter(__func__, [&] {
    require_device(device);
    *context = primaries[device];
  });
}

Result cuCtxCreate_v2(Context** context, unsigned /*flags*/, int device) {
  return enter(__func__, [&] {
    require_device(device);
    *context = context_stack().emplace_back(new Context{device});
  });
}

Result cuCtxDestroy_v2(Context* context) {
  return enter(__func__, [&] {
    std::erase(context_stack(), context);
    delete context;
  });
}

Result cuCtxGetCurrent(Context** context) {
  return enter(__func__, [&] { *context = context_stack().empty() ? nullptr : current(); });
}

Result cuCtxGetDevice(int* device) {
  return enter(__func__, [&] { *device = current()->device; });
}

Result cuCtxPushCurrent_v2(Context* context) {
  return enter(__func__, [&] {
    require(context != nullptr, "the context is null", kInvalidContext);
    context_stack().push_back(context);
  });
}

Result cuCtxPopCurrent_v2(Context** context) {
  return enter(__func__, [&] {
    Context* popped = current();
    context_stack().pop_back();
    if (context != nullptr) *context = popped;
  });
}

}  // namespace strew::cuda
