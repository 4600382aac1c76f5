#pragma once

#include <nlohmann/json.hpp>

#include "workloads/job.h"

namespace strew::bench {

inline uintptr_t address(const void* data) { return reinterpret_cast<uintptr_t>(data); }

// What peers/job.py reads.
nlohmann::json describe(const Job& job);

}  // namespace strew::bench
