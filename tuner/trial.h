// A candidate's measurements beside the incumbent, and what they say.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "tuner/measure/protocol.h"

namespace strew::tuner {

struct Trial {
  std::string failure;  // if the candidate did not compile, crashed, hung or was wrong
  std::vector<Result> results;
};

// The geometric mean over workloads and numbers of threads.
double mean_speedup(const std::vector<Result>& results);

// The speed-up of the loss that ended a trial, if one did.
std::optional<double> loss_of(const Trial& trial);
// Why a candidate is out for good, or nothing.
std::string objection(const Trial& trial);

// The workloads on which the candidate was faster.
std::set<std::string> wins_of(const Trial& trial);
bool wins_again(const Trial& first, const Trial& second);
// Whether noise may have hidden a win.
bool may_lead(const Trial& trial);

}  // namespace strew::tuner
