// Compares running times on a noisy machine: contenders take turns, and each gets its median.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

namespace strew::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Does its job `calls` times, and returns the seconds that took.
using Contender = std::function<double(int64_t calls)>;

// Each contender's seconds per call in each round. It runs for about `budget_seconds`, but at least 3 rounds.
std::vector<std::vector<double>> time_interleaved(const std::vector<Contender>& contenders,
                                                  double budget_seconds);

double median(std::vector<double> samples);

}  // namespace strew::bench
