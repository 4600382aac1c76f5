#pragma once

#include "timer.h"
#include "workloads/traffic.h"

namespace strew::bench {

// Moves a job's bytes with memcpy, through as much memory as the job uses, split evenly among `threads`.
Contender copy_floor(const Traffic& traffic, int threads);

}  // namespace strew::bench
