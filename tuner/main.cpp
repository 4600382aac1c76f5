// strew_tune, the autotuner. docs/tuning.md is its manual.
#include <iostream>

#include "tuner/tasks.h"

namespace strew::tuner {
namespace {

void run(Runner& runner, const Options& options) {
  // Every input is checked before anything slow.
  std::vector<bench::Workload> workloads = chosen_workloads(options);
  const bool has_out = !options.out.empty() && std::filesystem::exists(options.out);
  if (!options.out.empty()) check_writable(options.out);
  if (options.resume && !has_out) throw std::runtime_error("--resume: there is no " + options.out.string());
  std::map<Path, Json> files;
  for (const Path& file : {options.from, options.compare, has_out ? options.out : Path()}) {
    if (!file.empty()) files[file] = read_tuning(runner, file);
  }

  lock_folder(options.work);
  Workbench bench(runner, options, std::move(workloads));
  for (const auto& [file, tuning] : files) {
    if (tuning["target"] != bench.arch()) {
      throw std::runtime_error(file.string() + ": target is " + tuning["target"].dump() +
                               ", but the machine that measures is " + bench.arch());
    }
  }
  const Path& origin = has_out && (options.resume || options.from.empty()) ? options.out : options.from;
  const Json start = origin.empty() ? empty_tuning(bench.arch()) : files[origin];

  if (options.autoscheduler) return compare_autoscheduler(bench, options, start);
  if (!options.compare.empty()) return compare_tunings(bench, options, start, files[options.compare]);
  tune(bench, runner, options, start);
}

// The exit status.
int run_and_explain(const Options& options) {
  Runner runner(options.minutes * 60);
  bool has_failed = true;
  try {
    run(runner, options);
    has_failed = false;
  } catch (const Stopped&) {
    runner.log(runner.signal() != 0 ? "interrupted"
                                    : "the time ran out with no result. The builds are kept: run it again, "
                                      "or give more --minutes");
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
  }
  return runner.signal() != 0 ? 128 + runner.signal() : static_cast<int>(has_failed);
}

}  // namespace
}  // namespace strew::tuner

int main(int argc, char** argv) {
  return strew::tuner::run_and_explain(strew::tuner::parse_options(argc, argv));
}
