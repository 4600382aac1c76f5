// Comparisons with no search.
#include <iostream>

#include "tuner/report.h"
#include "tuner/tasks.h"

namespace strew::tuner {
namespace {

// The seconds of workloads on which an algorithm is chosen.
constexpr double kChoosingAllowance = 1;

class Baseline {
 public:
  Baseline(Workbench& bench, const Json& start, const Section& section)
      : bench_(bench), start_(start), section_(section), profiles_(dependents(bench, section)) {}

  // Some parameters shape the algorithm, which an autoscheduler cannot change. It gets the values that suit
  // it.
  Json choose_algorithm() {
    const size_t count = std::max<size_t>(1, count_within(profiles_, kChoosingAllowance));
    Section best = section_;
    double best_speedup = 0;
    std::set<std::string> libraries;
    // Returns false for code that was seen before, as when a parameter only shapes strew's own schedule.
    const auto consider = [&](const Json& values) {
      Trial trial{build(values), {}};
      if (trial.failure.empty() && !libraries.insert(bench_.candidate_code()).second) return false;
      if (trial.failure.empty()) trial = bench_.measure(names_of(profiles_, 0, count), Stage::kReport);
      const double speedup = trial.failure.empty() ? mean_speedup(trial.results) : 0;
      bench_.log("Adams2019, " + describe_change(section_, values) + ": " +
                 (trial.failure.empty() ? format_ratio(speedup) : trial.failure));
      if (speedup > best_speedup) std::tie(best.values, best_speedup) = std::pair(values, speedup);
      return true;
    };
    consider(section_.values);
    // One parameter, such as the strategy, may be all that stops it.
    for (const Names& parameter : parameter_sets(section_, 1)) {
      if (const auto others = alternatives(section_, parameter); best_speedup == 0 && !others.empty())
        consider(others.front());
    }
    if (best_speedup == 0) return section_.values;
    for (const Names& parameter : parameter_sets(section_, 1)) {
      for (const Json& values : alternatives(best, parameter)) {
        if (!consider(values)) break;
      }
    }
    return best.values;
  }

  Trial measure(const Json& values) {
    const std::string failure = build(values);
    if (!failure.empty()) return {failure, {}};
    return bench_.measure(names_of(profiles_, 0, profiles_.size()), Stage::kReport);
  }

 private:
  std::string build(const Json& values) {
    const bool is_changed = values != section_.values;
    return bench_.build_autoscheduled(
        is_changed ? with_values(start_, section_, values, bench_.isa()) : start_, section_);
  }

  Workbench& bench_;
  const Json& start_;
  const Section& section_;
  std::vector<Profile> profiles_;
};

}  // namespace

void compare_tunings(Workbench& bench, const Options& options, const Json& start, const Json& other) {
  bench.start_from(start);
  bench.build_trusted(other);
  bench.log("measuring");
  const Trial trial = bench.measure(names_of(bench.profiles(), 0, bench.profiles().size()), Stage::kReport);
  if (!trial.failure.empty()) throw std::runtime_error(options.compare.string() + ": " + trial.failure);
  std::cout << format_table(trial.results, options.threads,
                            options.from.empty() ? "shipped" : options.from.filename(),
                            options.compare.filename());
}

void compare_autoscheduler(Workbench& bench, const Options& options, const Json& start) {
  bench.start_from(start);
  for (const Section& section : bench.sections()) {
    if (section.is_library_wide || dependents(bench, section).empty()) continue;
    Baseline baseline(bench, start, section);
    const Json values = baseline.choose_algorithm();
    const Trial trial = baseline.measure(values);
    std::cout << "## " << describe_change(section, values) << "\n\n"
              << (trial.failure.empty() ? format_table(trial.results, options.threads, "strew", "Adams2019")
                                        : "No baseline. With Adams2019 it " + trial.failure + "\n")
              << std::endl;
  }
}

}  // namespace strew::tuner
