#include "tuner/measure/comparison.h"

#include <algorithm>
#include <cmath>

namespace strew::tuner {
namespace {

// Standard deviations in a two-sided sign test at 1%, and the fewest rounds that can pass it.
constexpr double kSignificant = 2.58;
constexpr size_t kFewestRounds = 7;
constexpr int kMostAttempts = 4;

}  // namespace

Comparison judge(const std::vector<double>& incumbent, const std::vector<double>& candidate, double margin) {
  std::vector<double> speedups;
  int lead = 0;
  for (size_t i = 0; i < incumbent.size(); ++i) {
    speedups.push_back(incumbent[i] / candidate[i]);
    lead += speedups.back() > 1 ? 1 : -1;
  }
  Comparison result{bench::median(incumbent), bench::median(speedups)};
  if (std::max(result.speedup, 1 / result.speedup) <= 1 + margin) return result;
  result.verdict = lead > 0 ? Verdict::kFaster : Verdict::kSlower;
  if (std::abs(lead) < kSignificant * std::sqrt(speedups.size())) result.verdict = Verdict::kUnclear;
  return result;
}

Comparison compare(const bench::Contender& incumbent, const bench::Contender& candidate, double seconds,
                   double margin) {
  const double budget = std::max(seconds, kFewestRounds * incumbent(1));
  std::vector<double> incumbent_times, candidate_times;
  Comparison result;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const auto times = bench::time_interleaved({incumbent, candidate}, budget);
    incumbent_times.insert(incumbent_times.end(), times[0].begin(), times[0].end());
    candidate_times.insert(candidate_times.end(), times[1].begin(), times[1].end());
    result = judge(incumbent_times, candidate_times, margin);
    if (incumbent_times.size() >= kFewestRounds && result.verdict != Verdict::kUnclear) break;
  }
  return result;
}

}  // namespace strew::tuner
