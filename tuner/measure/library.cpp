#include "tuner/measure/library.h"

#include <dlfcn.h>

#include <cstring>
#include <memory>
#include <stdexcept>

#define STREW_FIND(name) find<decltype(&strew_##name)>("strew_" #name)

namespace strew::tuner {

template <class Pointer>
Pointer Library::find(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Pointer>(address);
}

Library::Library(const std::string& file) : handle_(dlopen(("./" + file).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

std::string Library::isa() const { return STREW_FIND(isa)(); }

bench::Call Library::call(const bench::Workload& workload, int threads) const {
  const bench::Api api{STREW_FIND(masked_scatter), STREW_FIND(masked_select), STREW_FIND(mask_scan),
                       STREW_FIND(where),          STREW_FIND(broadcast),     STREW_FIND(constant_pad),
                       STREW_FIND(scatter),        STREW_FIND(scatter_nd),    STREW_FIND(gather),
                       STREW_FIND(last_error)};
  strew_context* context = nullptr;
  api.check(STREW_FIND(context_create)(&context));
  std::shared_ptr<strew_context> owner(context, STREW_FIND(context_destroy));
  api.check(STREW_FIND(context_set_threads)(context, threads));
  return [owner, call = bench::call_through(api, context, workload)](bench::Operands& tensors) {
    call(tensors);
  };
}

// tuner/candidate/probe.cmake describes the text.
std::vector<std::string> Library::take_called_kernels() const {
  std::vector<std::string> kernels;
  for (char* star = find<char*>("strew_probe"); (star = std::strchr(star, '*')) != nullptr;) {
    *star = ' ';
    kernels.emplace_back(star + 1, std::strchr(star, '\n'));
  }
  return kernels;
}

}  // namespace strew::tuner
