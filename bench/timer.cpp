#include "timer.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace strew::bench {
namespace {

constexpr double kTurnSeconds = 0.001;
// Longer calls run from main memory and hide a thread's wake-up, so a warm-up would change nothing.
constexpr double kLongestWarmedSeconds = 0.01;
constexpr double kLongestWaitSeconds = 0.25;
constexpr int kFewestRounds = 3;
constexpr int kWantedRounds = 7;
constexpr double kMostOverrun = 5;

// Zero where there is no /proc.
int running_threads() {
  int running = 0;
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    std::string stat;
    std::getline(std::ifstream(thread.path() / "stat"), stat);
    if (stat.find(") R ") != std::string::npos) ++running;
  }
  return running;
}

// Pools keep spinning after their last call, and would take cores from the next contender.
void wait_for_other_threads() {
  const Stopwatch waited;
  while (running_threads() > 1 && waited.seconds() < kLongestWaitSeconds) std::this_thread::yield();
}

struct Turn {
  int64_t calls;
  bool warms_up;
};

Turn plan_turn(const Contender& contender) {
  wait_for_other_threads();
  // The second try keeps a cold start or one interruption from passing for a long call.
  const auto lasts = [&](int64_t calls, double seconds) {
    if (contender(calls) < seconds) return false;
    return contender(calls) >= seconds;
  };
  if (lasts(1, kLongestWarmedSeconds)) return {1, false};
  int64_t calls = 1;
  while (!lasts(calls, kTurnSeconds)) calls *= 2;
  return {calls, true};
}

}  // namespace

std::vector<std::vector<double>> time_interleaved(const std::vector<Contender>& contenders,
                                                  double budget_seconds) {
  std::vector<Turn> turns(contenders.size());
  std::transform(contenders.begin(), contenders.end(), turns.begin(), plan_turn);

  std::vector<std::vector<double>> samples(contenders.size());
  const Stopwatch spent;
  const auto is_due = [&](int round) {
    return round < kFewestRounds ||
           spent.seconds() < budget_seconds * (round < kWantedRounds ? kMostOverrun : 1);
  };
  for (int round = 0; is_due(round); ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      wait_for_other_threads();
      if (turns[i].warms_up) contenders[i](turns[i].calls);
      samples[i].push_back(contenders[i](turns[i].calls) / static_cast<double>(turns[i].calls));
    }
  }
  return samples;
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

}  // namespace strew::bench
