#include "tuner/trial.h"

#include <algorithm>
#include <cmath>

#include "tuner/report.h"

namespace strew::tuner {
namespace {

std::optional<double> speedup_with(const Result& result, Verdict verdict) {
  for (const Comparison& comparison : result.comparisons) {
    if (comparison.verdict == verdict) return comparison.speedup;
  }
  return std::nullopt;
}

}  // namespace

double mean_speedup(const std::vector<Result>& results) {
  double logs = 0, count = 0;
  for (const Result& result : results) {
    for (const Comparison& comparison : result.comparisons) {
      logs += std::log(comparison.speedup);
      ++count;
    }
  }
  return count == 0 ? 1 : std::exp(logs / count);
}

std::optional<double> loss_of(const Trial& trial) {
  return trial.results.empty() ? std::nullopt : speedup_with(trial.results.back(), Verdict::kSlower);
}

std::string objection(const Trial& trial) {
  const std::optional<double> loss = loss_of(trial);
  if (!trial.failure.empty() || !loss) return trial.failure;
  return "loses, " + format_ratio(*loss) + " on " + trial.results.back().workload;
}

std::set<std::string> wins_of(const Trial& trial) {
  std::set<std::string> workloads;
  for (const Result& result : trial.results) {
    if (speedup_with(result, Verdict::kFaster)) workloads.insert(result.workload);
  }
  return workloads;
}

bool wins_again(const Trial& first, const Trial& second) {
  const std::set<std::string> earlier = wins_of(first), later = wins_of(second);
  return std::find_first_of(earlier.begin(), earlier.end(), later.begin(), later.end()) != earlier.end();
}

bool may_lead(const Trial& trial) {
  const auto is_hopeful = [](const Result& result) { return speedup_with(result, Verdict::kUnclear) > 1; };
  return std::any_of(trial.results.begin(), trial.results.end(), is_hopeful);
}

}  // namespace strew::tuner
