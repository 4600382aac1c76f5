// Draws a workload's data quickly, as the largest tensors hold hundreds of megabytes.
#pragma once

#include <cstdint>

#include "support/rng.h"
#include "workloads/buffer.h"
#include "workloads/workload.h"

namespace strew::bench {

// Floats have either sign and a magnitude in [0.5, 2).
void fill_values(const Workload& workload, const Buffer& buffer, uint64_t seed);

// Draws one mask or index.
void fill_selector(const Workload& workload, const DLTensor& selector, test::Rng& random);

}  // namespace strew::bench
