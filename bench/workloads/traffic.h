// The bytes that a job must read and write, whatever does it. docs/workloads.md gives the model.
#pragma once

#include <cstdint>

#include "workloads/workload.h"

namespace strew::bench {

struct Traffic {
  int64_t bytes;      // read and written by one call
  int64_t footprint;  // the memory that they lie in, over a whole rotation
};

Traffic least_traffic(const Workload& workload);

}  // namespace strew::bench
