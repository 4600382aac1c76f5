// What a search has learnt, besides its winners. It is saved after every candidate, for --resume.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tuner/measure/protocol.h"

namespace strew::tuner {

struct Journal {
  static constexpr size_t kSettled = SIZE_MAX;

  // By section and values: how many of the section's workloads the candidate tied on, or kSettled. A
  // strategy alone is settled once it has been climbed from.
  std::map<std::string, size_t> tried;
  // By workload: the start against the best so far, as the product of the wins.
  std::map<std::string, std::vector<Comparison>> gains;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal, tried, gains)

}  // namespace strew::tuner
