// Runs child processes within the time budget. The tuner spends its time waiting here, so this is also where
// it notices Ctrl-C.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "timer.h"
#include "tuner/files.h"

namespace strew::tuner {

inline constexpr double kNoTimeout = std::numeric_limits<double>::infinity();

// Thrown when the time is up or the user interrupts.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "stopped"; }
};

struct Finished {
  std::string failure;  // empty after an exit status of 0
  std::string output;   // both streams
};

class Runner {
 public:
  // Blocks SIGINT, SIGTERM and SIGHUP, to wait for them.
  explicit Runner(double budget_seconds);

  // No shell reads `command`. The child and its own children are ended after `timeout` seconds. Throws
  // Stopped.
  Finished run(const std::vector<std::string>& command, double timeout = kNoTimeout);

  double elapsed() const { return stopwatch_.seconds(); }
  double seconds_left() const { return signal_ != 0 ? 0 : budget_ - reserve_ - elapsed(); }
  // Keeps the last `seconds` of the budget back, until it is called again.
  void reserve(double seconds) { reserve_ = seconds; }
  // The signal that interrupted the run, or 0.
  int signal() const { return signal_; }
  // Prints a line of progress to standard error.
  void log(const std::string& text) const;

 private:
  bench::Stopwatch stopwatch_;
  double budget_;
  double reserve_ = 0;
  int signal_ = 0;
};

}  // namespace strew::tuner
