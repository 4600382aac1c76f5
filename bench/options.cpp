#include "options.h"

#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <thread>

#include "contenders/peers.h"
#include "workloads/sweep.h"

namespace strew::bench {

Options parse_options(int argc, char** argv) {
  Options options;
  options.workloads = STREW_BENCH_SOURCE_DIR "/workloads.json";
  CLI::App app("Times strew beside its peers and the memory floor.", "strew_bench");
  app.footer(
      "It also takes Google Benchmark's flags, such as --benchmark_filter=REGEX, --benchmark_list_tests,\n"
      "--benchmark_out=FILE and --benchmark_repetitions=N.");
  app.allow_extras();
  auto* workloads =
      app.add_option("--workloads", options.workloads, "The rows to run; docs/workloads.md has the format");
  const auto* peers =
      app.add_option("--peers", options.peers, std::string("none, or any of ") + kAllPeers)->take_last();
  app.add_option("--threads", options.threads,
                 "Only this thread count, instead of 1 and all; may be repeated")
      ->check(CLI::Range(1, 1024));
  app.add_option("--seconds", options.seconds, "The time to spend on each row")
      ->check(CLI::Range(0.0, 3600.0));
  app.add_option("--seed", options.seed, "Chooses the data, and a sweep's cases")
      ->check(CLI::NonNegativeNumber);
  auto* sweep =
      app.add_option("--sweep", options.sweep, "Runs this many drawn cases, and ranks them worst first")
          ->check(CLI::Range(1, 100000))
          ->excludes(workloads);
  app.add_option("--max-elements", options.max_elements, "About the size of a sweep's largest case")
      ->check(CLI::Range(kFewestSweepElements, int64_t{1} << 30));
  app.add_option("--save", options.save, "Writes a sweep's cases as a workload file")->needs(sweep);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }

  std::vector<std::string> others = app.remaining();
  std::vector<char*> words{argv[0]};
  for (std::string& word : others) words.push_back(word.data());
  auto count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) std::exit(2);

  if (peers->empty()) options.peers = options.sweep > 0 ? kEagerPeers : kAllPeers;
  if (options.peers == "none") options.peers.clear();
  if (options.threads.empty()) {
    options.threads = {1};
    const auto all = static_cast<int>(std::thread::hardware_concurrency());
    if (all > 1) options.threads.push_back(all);
  }
  return options;
}

}  // namespace strew::bench
