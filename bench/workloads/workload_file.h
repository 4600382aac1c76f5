// Reads workload files, whose format docs/workloads.md describes.
#pragma once

#include <string>
#include <vector>

#include "workloads/workload.h"

namespace strew::bench {

inline constexpr int kWorkloadFileVersion = 1;

// Both throw std::runtime_error with a sentence that names the workload and the key.
std::vector<Workload> parse_workloads(const std::string& json_text);
std::vector<Workload> read_workloads(const std::string& path);

}  // namespace strew::bench
