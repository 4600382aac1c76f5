// A build of strew, loaded beside others. It stays loaded, as its threads do.
#pragma once

#include <string>
#include <vector>

#include "workloads/api.h"

namespace strew::tuner {

class Library {
 public:
  // `file` is in the current folder. Throws std::runtime_error.
  explicit Library(const std::string& file);

  std::string isa() const;
  // `workload` must outlive the call.
  bench::Call call(const bench::Workload& workload, int threads) const;
  // The kernels that a probe build has called since it was last asked.
  std::vector<std::string> take_called_kernels() const;

 private:
  template <class Pointer>
  Pointer find(const char* name) const;

  void* handle_;
};

}  // namespace strew::tuner
