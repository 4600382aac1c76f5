// What the search needs from the world: building, measuring and the clock. Each call may throw Stopped.
#pragma once

#include <set>

#include "tuner/section.h"
#include "tuner/trial.h"

namespace strew::tuner {

// A workload, as the incumbent runs it.
struct Profile {
  std::string name;
  std::set<std::string> kernels;     // the ids of the sections whose kernels it calls
  std::vector<double> call_seconds;  // roughly, for each number of threads
  double cost = 0;                   // the seconds that screening a candidate on it takes
};

enum class Stage {
  kScreen,   // briefly, up to the first loss
  kScout,    // briefly, to the end
  kConfirm,  // for longer, up to the first loss, after checking awkward sizes and layouts too
  kReport,   // for longer, to the end
};

class Lab {
 public:
  virtual ~Lab() = default;

  // Smallest first.
  virtual const std::vector<Profile>& profiles() const = 0;

  // Makes `tuning` the candidate. Returns why it is not worth measuring, or nothing.
  virtual std::string build(const Json& tuning, Stage stage) = 0;
  // Times the candidate beside the incumbent, on fresh data.
  virtual Trial measure(const Names& workloads, Stage stage) = 0;
  // Makes the candidate the incumbent.
  virtual void promote() = 0;
  // Finds again which kernels the workloads call.
  virtual void survey() = 0;

  virtual double seconds_left() const = 0;
  virtual void log(const std::string& text) const = 0;
};

// The workloads that a change to `section` can affect.
std::vector<Profile> dependents(const Lab& lab, const Section& section);

// The length of the longest start of `profiles` that can be screened in `seconds`.
size_t count_within(const std::vector<Profile>& profiles, double seconds);

// The largest of `profiles` that can be screened in `seconds`, the smallest, and the one between them.
std::vector<Profile> spread_within(const std::vector<Profile>& profiles, double seconds);

double total_cost(const std::vector<Profile>& profiles, size_t begin, size_t end);
Names names_of(const std::vector<Profile>& profiles, size_t begin, size_t end);

}  // namespace strew::tuner
