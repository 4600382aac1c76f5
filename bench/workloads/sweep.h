#pragma once

#include <cstdint>
#include <string>

namespace strew::bench {

inline constexpr int64_t kFewestSweepElements = 16;

// The text of a workload file of `count` cases, drawn over every op, dtype, rank, layout, density and index
// pattern. Sizes are log-uniform up to about `max_elements`.
std::string draw_sweep(int64_t count, uint64_t seed, int64_t max_elements);

}  // namespace strew::bench
