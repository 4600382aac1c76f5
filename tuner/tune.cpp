// A whole search: its saved state, and the table at its end.
#include <iostream>

#include "tuner/report.h"
#include "tuner/search.h"
#include "tuner/tasks.h"

namespace strew::tuner {
namespace {

// The most of the budget that the final table takes, and its time as a multiple of screening's.
constexpr double kReportShare = 0.12, kReportCostRatio = 2;

std::string digest(const std::string& text) { return std::to_string(std::hash<std::string>()(text)); }

// What a journal's verdicts rest on, by flag.
Json settings_of(const Workbench& bench, const Options& options) {
  return {{"--workloads", digest(read_file(options.workloads))},
          {"--op", names_of(bench.profiles(), 0, bench.profiles().size())},
          {"--isa", bench.isa()},
          {"--threads", options.threads},
          {"--margin", options.margin}};
}

Json read_state(const Path& file, const Json& settings, const Options& options) {
  if (!std::filesystem::exists(file)) {
    throw std::runtime_error("--resume: " + options.work.string() + " holds no search into " +
                             options.out.string());
  }
  Json state = read_json(file);
  for (const auto& [flag, value] : settings.items()) {
    if (state["settings"][flag] != value) {
      throw std::runtime_error("--resume: the last search had another " + flag +
                               ". Leave out --resume and --from to search again from its winners.");
    }
  }
  return state;
}

// Times the start against the best again, as far as the time allows. The other rows are estimates.
void report(Workbench& bench, const Options& options, const Journal& journal) {
  std::vector<Profile> changed = bench.profiles();
  std::erase_if(changed, [&](const Profile& profile) { return !journal.gains.contains(profile.name); });
  Trial trial;
  try {
    const size_t count = count_within(changed, bench.seconds_left() / kReportCostRatio);
    bench.face_origin();
    if (count > 0) trial = bench.measure(names_of(changed, 0, count), Stage::kReport);
  } catch (const Stopped&) {
    trial = {};
  }
  if (!trial.failure.empty()) bench.log("the last measurement failed: " + trial.failure);

  std::vector<Result> rows;
  std::map<std::string, std::string> notes;
  auto measured = trial.results.begin();
  for (const Profile& profile : bench.profiles()) {
    Result& row = rows.emplace_back(Result{profile.name, {}, {}, 0});
    if (measured != trial.results.end() && measured->workload == profile.name) {
      row = *measured++;
    } else if (journal.gains.contains(profile.name)) {
      row.comparisons = journal.gains.at(profile.name);
      notes[profile.name] = "estimate";
    } else {
      notes[profile.name] = "unchanged";
      for (const double seconds : profile.call_seconds) row.comparisons.push_back({.incumbent = seconds});
    }
  }
  std::cout << format_table(rows, options.threads, "before", "after", notes) << "\n"
            << (journal.gains.empty() ? "Nothing beat the starting values. " : "")
            << "Configure with -DSTREW_TUNING=" << options.out.string() << std::endl;
}

}  // namespace

void tune(Workbench& bench, Runner& runner, const Options& options, const Json& start) {
  const Path state_file =
      options.work / ("search-" + digest(std::filesystem::weakly_canonical(options.out)) + ".json");
  Json state{{"settings", settings_of(bench, options)}, {"origin", start}};
  Journal journal;
  if (options.resume) {
    state = read_state(state_file, state["settings"], options);
    journal = nlohmann::json(state.at("journal"));
    bench.build_trusted(state.at("origin"));
    bench.keep_as_origin();
  }
  bench.start_from(start);
  if (!options.resume) bench.keep_as_origin();

  Json written;
  const auto save = [&](const Json& best) {
    // The winners go first: a journal that is behind costs only a repeated trial.
    if (best != written) write_json(options.out, written = best);
    state["journal"] = nlohmann::json(journal);
    write_json(state_file, state);
  };
  save(start);

  const double cost = total_cost(bench.profiles(), 0, bench.profiles().size());
  runner.reserve(std::min(kReportShare * options.minutes * 60, kReportCostRatio * cost + 1));
  try {
    Search(bench, bench.isa(), bench.sections(), start, journal, save).run();
    bench.log("no candidate is left that the time allows");
  } catch (const Stopped&) {
    bench.log(runner.signal() != 0 ? "interrupted: --resume goes on from here" : "the time is up");
  }
  runner.reserve(0);
  report(bench, options, journal);
}

}  // namespace strew::tuner
