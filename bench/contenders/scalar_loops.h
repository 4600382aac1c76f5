// What the files of scalar loops share.
#pragma once

#include <cstdint>

#include "workloads/job.h"

namespace strew::bench {

template <typename T>
T* data(const DLTensor& tensor) {
  return static_cast<T*>(tensor.data);
}

// Calls `make` with a value of an unsigned type that has the workload's width.
template <typename Make>
Call for_width(const Workload& workload, Make make) {
  switch (workload.width()) {
    case 1:
      return make(uint8_t{});
    case 2:
      return make(uint16_t{});
    case 4:
      return make(uint32_t{});
    case 8:
      return make(uint64_t{});
    default:
      return {};
  }
}

Call scalar_masked_loop(const Workload& workload);
Call scalar_indexed_loop(const Workload& workload);

}  // namespace strew::bench
