#pragma once

#include "tuner/measure/placement.h"

namespace strew::tuner {

// Mirrors the job's memory on the first GPU. Throws std::runtime_error if the driver is missing or fails.
std::unique_ptr<Placement> place_on_cuda(bench::Job& job);

}  // namespace strew::tuner
