#pragma once

#include <set>
#include <string>
#include <vector>

#include "tuner/measure/protocol.h"

namespace strew::tuner {

std::string format_ratio(double ratio);

// The geometric mean over workloads and numbers of threads.
double mean_speedup(const std::vector<Result>& results);

// A Markdown table with a row for each workload and number of threads. The rows of `estimated` workloads say
// so.
std::string format_table(const std::vector<Result>& results, const std::vector<int>& threads,
                         const std::string& incumbent, const std::string& candidate,
                         const std::set<std::string>& estimated = {});

}  // namespace strew::tuner
