#include "tuner/options.h"

#include <CLI/CLI.hpp>
#include <cmath>

#include "tuner/locations.h"
#include "workloads/workload.h"

namespace strew::tuner {
namespace {

// CLI::Range would let NaN through.
CLI::Validator between(double low, double high) {
  const auto is_number = [](const std::string& text) {
    return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : "";
  };
  return (CLI::Validator(is_number, "") & CLI::Range(low, high)).description("");
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  double percent = options.margin * 100;
  CLI::App app("Searches strew's schedules for this machine and your workloads. See docs/tuning.md.",
               "./dev tune");
  const auto add_path = [](CLI::App& group, const char* name, Path& path, const char* help) {
    const auto store = [&path](const std::string& text) { path = std::filesystem::absolute(text); };
    return group.add_option_function<std::string>(name, store, help)->type_name("PATH");
  };

  CLI::App& task = *app.add_option_group("What to do")->require_option(1);
  auto* out = add_path(task, "--out", options.out, "Search, and keep the winners in this tuning file");
  add_path(task, "--compare", options.compare, "Time this tuning file against the starting values");
  task.add_flag("--autoscheduler", options.autoscheduler,
                "Time Halide's Adams2019 against the starting values");

  const std::vector<std::string> op_names(bench::kOpNames.begin(), bench::kOpNames.end());
  app.add_option("--op", options.ops, "Only the workloads of these ops")
      ->delimiter(',')
      ->check(CLI::IsMember(op_names));
  add_path(app, "--workloads", options.workloads, "A workload file (default: the benchmark's)");
  app.add_option("--isa", options.isa, "avx512, avx2, baseline, neon or cuda (default: the CPU's best)");
  app.add_option("--threads", options.threads, "The numbers of threads to measure; 0 is all (default: 1,0)")
      ->delimiter(',')
      ->check(CLI::Range(0, 1024).description(""));
  app.add_option("--minutes", options.minutes, "The time budget, compiling included")
      ->check(between(0.01, 1e5))
      ->capture_default_str();
  add_path(app, "--from", options.from, "Starting values (default: those in --out, over the shipped table)");
  app.add_flag("--resume", options.resume, "Go on with the last search into --out")->needs(out);
  app.add_option("--margin", percent, "The least difference that counts, in percent")
      ->check(between(0, 100))
      ->capture_default_str();
  app.add_option("--timeout", options.timeout, "The seconds past its usual time at which a workload has hung")
      ->check(CLI::Range(1, 86400).description(""))
      ->capture_default_str();
  add_path(app, "--work", options.work, "The folder for builds (default: tune/ in the tuner's build folder)");
  auto* run =
      app.add_option("--run", options.run, "A shell command that runs the folder $STREW_BUNDLE on a device");
  add_path(app, "--toolchain", options.toolchain, "A CMake toolchain file for that device")
      ->check(CLI::ExistingFile.description(""))
      ->needs(run);
  app.add_option("-D", options.cmake_options, "NAME=VALUE for CMake, as the toolchain needs")
      ->allow_extra_args(false);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  options.margin = percent / 100;
  if (options.workloads.empty()) options.workloads = Path(kSourceDir) / "bench/workloads.json";
  if (options.work.empty()) options.work = Path(kBinaryDir) / "tune";
  return options;
}

}  // namespace strew::tuner
