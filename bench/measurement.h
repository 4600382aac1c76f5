// One row of the benchmark: every contender checked, and then timed in one interleaved run.
#pragma once

#include <optional>
#include <string>

#include "workloads/job.h"

namespace strew::bench {

// Median seconds per call. A contender that did not run has none.
struct Measurement {
  std::string name;
  int threads = 1;
  Target target;
  double strew = 0;
  double floor = 0;
  std::optional<double> scalar;
  std::optional<double> highway;
  std::optional<double> decomposed;
  std::optional<double> torch;
  std::optional<double> peer;  // the fastest
  std::string peer_name;
  std::string peers_not_counted;
};

// Throws std::runtime_error if strew fails, or if it or a C++ baseline gives a wrong result.
Measurement measure(Job& job, int threads, double budget_seconds, bool with_peers);

}  // namespace strew::bench
