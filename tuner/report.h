#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuner/measure/protocol.h"

namespace strew::tuner {

std::string format_ratio(double ratio);

// A Markdown table with a row for each workload and number of threads. A workload's note replaces its
// verdicts.
std::string format_table(const std::vector<Result>& results, const std::vector<int>& threads,
                         const std::string& incumbent, const std::string& candidate,
                         const std::map<std::string, std::string>& notes = {});

}  // namespace strew::tuner
