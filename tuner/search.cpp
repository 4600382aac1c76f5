#include "tuner/search.h"

#include <cmath>
#include <optional>

#include "tuner/report.h"

namespace strew::tuner {
namespace {

// The seconds of screening for one candidate, which each round multiplies.
constexpr double kFirstAllowance = 1.5, kGrowth = 4;
// The candidates screened before the best of them is confirmed.
constexpr size_t kBatch = 8;
// Estimates, so that no candidate is started that the budget could not confirm.
constexpr double kBuildSeconds = 2, kConfirmCostRatio = 1.5;
// A smaller loss may come from where one process happened to put its code and data, so it must repeat.
constexpr double kPlainLoss = 0.8;
// Losses within the margin must not add up to more than this on average.
constexpr double kLeastMeanSpeedup = 0.99;

// The parameter that chooses an algorithm, and the gain that moves a climb from one foothold to the next.
constexpr const char* kStrategy = "strategy";
constexpr double kLeastStep = 1.01;
// A strategy that starts below this share of the best waits for a later round, and has this mark in the
// journal.
constexpr double kLeastPromise = 0.7;
constexpr size_t kUnpromising = 1;

double confirming_cost(const std::vector<Profile>& profiles) {
  return kBuildSeconds + kConfirmCostRatio * total_cost(profiles, 0, profiles.size());
}

std::string key_of(const Section& section, const Json& values) { return section.id + " " + values.dump(); }

std::string count_workloads(size_t count) {
  return std::to_string(count) + (count == 1 ? " workload" : " workloads");
}

void record_gains(Journal& journal, const Trial& win) {
  for (const Result& result : win.results) {
    const auto [gains, is_first] = journal.gains.emplace(result.workload, result.comparisons);
    for (size_t i = 0; !is_first && i < result.comparisons.size(); ++i) {
      gains->second[i].speedup *= result.comparisons[i].speedup;
    }
  }
}

}  // namespace

Search::Search(Lab& lab, std::string isa, std::vector<Section> sections, Json start, Journal& journal,
               Save save)
    : lab_(lab),
      isa_(std::move(isa)),
      sections_(std::move(sections)),
      best_(std::move(start)),
      journal_(journal),
      save_(std::move(save)) {
  // Kernels with many parameters have the most to gain. The library's own are best judged on good kernels.
  const auto promise = [&](const Section& section) {
    return std::tuple(!section.is_library_wide, section.ranges.size(), dependents(lab_, section).size());
  };
  std::stable_sort(sections_.begin(), sections_.end(),
                   [&](const Section& a, const Section& b) { return promise(a) > promise(b); });
}

void Search::run() {
  int round = 0;
  do {
    has_more_ = false;
    round = run_round(round) ? 0 : round + 1;
  } while (round == 0 || has_more_);
}

bool Search::run_round(int round) {
  bool has_won = false;
  for (int changed = 1, depth = round; depth >= 0; ++changed, depth -= 2) {
    const double allowance = kFirstAllowance * std::pow(kGrowth, depth);
    for (Section& section : sections_) {
      if (dependents(lab_, section).empty()) continue;
      has_more_ |= depth < 2 && std::ssize(section.ranges) > changed;
      if (changed == 1) has_won |= explore(section, round == 0 ? kLeastPromise : 0);
      if (round == 0) has_won |= improve(section, values_of_siblings(sections_, section), allowance);
      for (const Names& parameters : parameter_sets(section, changed)) {
        has_won |= improve(section, alternatives(section, parameters), allowance);
        // A winner has new neighbours, which are cheaper than the rest of a deep round.
        if (has_won && round > 0) return true;
      }
    }
  }
  return has_won;
}

// Small wins would soon reach values that no change beats on every workload, though others are far better on
// average. So each strategy is first climbed by the average, and only its summit faces the incumbent.
bool Search::explore(Section& section, double least_promise) {
  if (!section.ranges.contains(kStrategy)) return false;
  const auto turn_of = [&](const Json& values) -> size_t& { return tried(section, values[kStrategy]); };
  const auto is_due = [&](const Json& values) {
    return turn_of(values) == 0 || (turn_of(values) == kUnpromising && least_promise == 0);
  };
  const auto with_each_strategy = [&](Json values) {
    std::vector<Json> all;
    for (const Json& strategy : section.ranges[kStrategy]) {
      values[kStrategy] = strategy;
      if (is_due(values)) all.push_back(values);
    }
    return all;
  };
  const std::vector<Profile> profiles = dependents(lab_, section),
                             sample = spread_within(profiles, kFirstAllowance);
  const Names workloads = names_of(sample, 0, sample.size());
  double steps = 0;
  for (const Json& range : section.ranges) steps += static_cast<double>(range.size() - 1);
  const double climbing = steps * (kBuildSeconds + total_cost(sample, 0, sample.size()));
  const auto has_time = [&] { return lab_.seconds_left() > climbing + confirming_cost(profiles); };
  has_more_ |= least_promise > 0;
  if (with_each_strategy(section.values).empty() || !has_time()) return false;

  Foothold base{section.values, 1};
  for (const Json& values : values_of_siblings(sections_, section))
    base = std::max(base, scout(section, values, workloads));
  std::vector<Foothold> starts, summits;
  for (const Json& values : with_each_strategy(base.values)) {
    starts.push_back(values == base.values ? base : scout(section, values, workloads));
  }
  std::sort(starts.rbegin(), starts.rend());
  for (const Foothold& start : starts) {
    if (start.speedup >= least_promise * starts.front().speedup && has_time())
      summits.push_back(climb(section, start, workloads));
  }
  std::sort(summits.rbegin(), summits.rend());
  const bool has_won = std::any_of(summits.begin(), summits.end(), [&](const Foothold& summit) {
    return summit.speedup > kLeastStep && improve(section, {summit.values}, kFirstAllowance);
  });
  for (const Foothold& start : starts) turn_of(start.values) = kUnpromising;
  for (const Foothold& summit : summits) turn_of(summit.values) = Journal::kSettled;
  save_(best_);
  return has_won;
}

Search::Foothold Search::climb(const Section& section, Foothold start, const Names& workloads) {
  Section rival = section;
  for (const auto& parameter : section.ranges.items()) {
    if (parameter.key() == kStrategy) continue;
    rival.values = start.values;
    for (const Json& values : alternatives(rival, {parameter.key()})) {
      const Foothold step = scout(section, values, workloads);
      if (step.speedup > start.speedup * kLeastStep) start = step;
    }
  }
  return start;
}

Search::Foothold Search::scout(const Section& section, const Json& values, const Names& workloads) {
  if (values == section.values) return {values, 1};
  Trial trial{lab_.build(with_values(best_, section, values, isa_), Stage::kScout), {}};
  if (trial.failure.empty()) trial = lab_.measure(workloads, Stage::kScout);
  const double speedup = trial.failure.empty() ? mean_speedup(trial.results) : 0;
  lab_.log(describe_change(section, values) + ": " +
           (trial.failure.empty() ? "scouted, " + format_ratio(speedup) : trial.failure));
  return {values, speedup};
}

bool Search::improve(Section& section, const std::vector<Json>& candidates, double allowance) {
  const std::vector<Profile> profiles = dependents(lab_, section);
  const size_t reach = std::max<size_t>(1, count_within(profiles, allowance));
  const double confirming = confirming_cost(profiles);

  std::vector<Finalist> finalists;
  size_t screened = 0;
  for (const Json& values : candidates) {
    const size_t covered = tried(section, values);
    if (covered >= profiles.size()) continue;
    if (lab_.seconds_left() < kBuildSeconds + total_cost(profiles, covered, reach) + confirming) continue;
    has_more_ = true;
    if (covered >= reach) continue;
    screen(section, values, reach, finalists);
    if (++screened >= kBatch && !finalists.empty()) break;
  }

  std::sort(finalists.begin(), finalists.end(), [](const Finalist& a, const Finalist& b) {
    return mean_speedup(a.screening.results) > mean_speedup(b.screening.results);
  });
  // Those after a winner stay untried, and meet it in the next round.
  return std::any_of(finalists.begin(), finalists.end(),
                     [&](const Finalist& each) { return confirm(section, each); });
}

void Search::screen(const Section& section, const Json& values, size_t reach,
                    std::vector<Finalist>& finalists) {
  size_t& covered = tried(section, values);
  const Trial trial =
      attempt(section, values, names_of(dependents(lab_, section), covered, reach), Stage::kScreen);
  std::string outcome = objection(trial);
  if (!outcome.empty()) {
    covered = Journal::kSettled;
  } else if (wins_of(trial).empty() && earns_retry(section, values, trial)) {
    outcome = "may lead, but the timing is noisy";
  } else if (wins_of(trial).empty()) {
    covered = reach;
    outcome = "ties on " + std::to_string(reach) + " of " + count_workloads(dependents(lab_, section).size());
  } else {
    finalists.push_back({values, trial});
    outcome = "leads, " + format_ratio(mean_speedup(trial.results));
  }
  save_(best_);
  lab_.log(describe_change(section, values) + ": " + outcome);
}

bool Search::confirm(Section& section, const Finalist& finalist) {
  const std::vector<Profile> profiles = dependents(lab_, section);
  const Trial trial =
      attempt(section, finalist.values, names_of(profiles, 0, profiles.size()), Stage::kConfirm);
  std::string outcome = objection(trial);
  if (outcome.empty() && !wins_again(finalist.screening, trial)) outcome = "does not win again";
  if (outcome.empty() && mean_speedup(trial.results) < kLeastMeanSpeedup) outcome = "is slower on average";
  const bool has_won = outcome.empty();
  const std::string change = describe_change(section, finalist.values);

  if (has_won || !objection(trial).empty() || !earns_retry(section, finalist.values, trial)) {
    tried(section, finalist.values) = Journal::kSettled;
  }
  if (has_won) {
    tried(section, section.values) = Journal::kSettled;
    section.values = finalist.values;
    best_ = with_values(best_, section, section.values, isa_);
    record_gains(journal_, trial);
    lab_.promote();
    outcome =
        "KEPT, " + format_ratio(mean_speedup(trial.results)) + " on " + count_workloads(profiles.size());
  }
  save_(best_);
  lab_.log(change + ": " + outcome);
  // The library's own parameters choose among kernels.
  if (has_won && section.is_library_wide) lab_.survey();
  return has_won;
}

Trial Search::attempt(const Section& section, const Json& values, Names workloads, Stage stage) {
  Trial trial{lab_.build(with_values(best_, section, values, isa_), stage), {}};
  if (!trial.failure.empty()) return trial;
  for (std::string doubted;;) {
    const Trial part = lab_.measure(workloads, stage);
    trial.failure = part.failure;
    trial.results.insert(trial.results.end(), part.results.begin(), part.results.end());
    const std::optional<double> loss = loss_of(part);
    if (!loss || *loss < kPlainLoss || part.results.back().workload == doubted) return trial;
    doubted = part.results.back().workload;
    trial.results.pop_back();
    workloads.erase(workloads.begin(), std::find(workloads.begin(), workloads.end(), doubted));
  }
}

// A gain that noise hid is looked for once more, in the next round.
bool Search::earns_retry(const Section& section, const Json& values, const Trial& trial) {
  return may_lead(trial) && retried_.insert(key_of(section, values)).second;
}

size_t& Search::tried(const Section& section, const Json& values) {
  return journal_.tried[key_of(section, values)];
}

}  // namespace strew::tuner
