#include "tuner/measure/cuda_placement.h"

#include <dlfcn.h>

#include <stdexcept>
#include <vector>

namespace strew::tuner {
namespace {

// Every driver function returns a CUresult, and takes device addresses in the registers that pointers use.
template <class... Arguments>
int try_driver(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  return function == nullptr ? -1 : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void driver(const char* name, Arguments... arguments) {
  const int result = try_driver(name, arguments...);
  if (result < 0) throw std::runtime_error("found no CUDA driver");
  if (result > 0)
    throw std::runtime_error(std::string(name) + " failed with CUDA error " + std::to_string(result));
}

class CudaPlacement : public Placement {
 public:
  explicit CudaPlacement(bench::Job& job) : Placement(job), twins_(job.rotation()) {
    void* context = nullptr;
    driver("cuInit", 0U);
    driver("cuDevicePrimaryCtxRetain", &context, 0);
    driver("cuCtxSetCurrent", context);
    for (const std::span<std::byte> host : job.memory()) {
      // The spare byte gives an empty buffer an address.
      driver("cuMemAlloc_v2", &mirrors_.emplace_back(Mirror{host, nullptr}).device, host.size() + 1);
    }
    for (bench::Operands& twin : twins_) {
      for (DLTensor* tensor : {&twin.self, &twin.selector, &twin.source, &twin.out, &twin.count})
        move(*tensor);
    }
  }
  ~CudaPlacement() override {
    for (const Mirror& mirror : mirrors_) try_driver("cuMemFree_v2", mirror.device);
  }

 private:
  struct Mirror {
    std::span<std::byte> host;
    std::byte* device;
  };

  void move(DLTensor& tensor) const {
    tensor.device = {kDLCUDA, 0};
    const auto* data = static_cast<const std::byte*>(tensor.data);
    for (const auto& [host, device] : mirrors_) {
      if (data >= host.data() && data < host.data() + host.size())
        tensor.data = device + (data - host.data());
    }
  }

  void upload() override {
    for (const auto& [host, device] : mirrors_) driver("cuMemcpyHtoD_v2", device, host.data(), host.size());
  }
  bench::Operands& on_device(bench::Operands& host) override {
    return twins_[&host - job_.rotation().data()];
  }
  void wait() override { driver("cuCtxSynchronize"); }
  void download() override {
    for (const auto& [host, device] : mirrors_) driver("cuMemcpyDtoH_v2", host.data(), device, host.size());
  }

  std::vector<Mirror> mirrors_;
  std::vector<bench::Operands> twins_;
};

}  // namespace

std::unique_ptr<Placement> place_on_cuda(bench::Job& job) { return std::make_unique<CudaPlacement>(job); }

}  // namespace strew::tuner
