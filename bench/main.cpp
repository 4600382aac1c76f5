// strew_bench. Google Benchmark chooses and reports the rows, and the interleaved timer measures them.
#include <benchmark/benchmark.h>

#include <fstream>
#include <iostream>
#include <memory>

#include "contenders/peers.h"
#include "measurement.h"
#include "options.h"
#include "table.h"
#include "workloads/sweep.h"
#include "workloads/workload_file.h"

namespace strew::bench {
namespace {

std::vector<Workload> load_workloads(const Options& options) {
  if (options.sweep == 0) return read_workloads(options.workloads);
  const std::string text = draw_sweep(options.sweep, options.seed, options.max_elements);
  if (!options.save.empty() && !(std::ofstream(options.save) << text << std::flush)) {
    throw std::runtime_error("cannot write " + options.save);
  }
  return parse_workloads(text);
}

void report(const Measurement& row, benchmark::State& state) {
  state.SetIterationTime(row.strew);
  state.SetLabel(row.peers_not_counted);
  const auto add = [&](const char* name, std::optional<double> seconds) {
    if (seconds) state.counters[name] = *seconds;
  };
  add("floor", row.floor);
  add("loop", row.scalar);
  add("hwy", row.highway);
  add("unfused", row.decomposed);
  add("torch", row.torch);
  add("peer", row.peer);
}

class Suite {
 public:
  explicit Suite(const Options& options) : options_(options), workloads_(load_workloads(options)) {
    peers_note_ = options.peers.empty() ? "Peers were left out." : start_peers(options.peers);
    for (const Workload& workload : workloads_) {
      for (const int threads : options.threads) {
        const std::string name = workload.name + "/threads:" + std::to_string(threads);
        const auto run = [this, &workload, threads](benchmark::State& state) {
          run_row(workload, threads, state);
        };
        benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1)->UseManualTime();
      }
    }
  }

  // Whether the filter matched, and every row ran and was right.
  bool run() {
    const size_t matched = benchmark::RunSpecifiedBenchmarks();
    if (!rows_.empty()) {
      std::cout << '\n';
      options_.sweep > 0 ? print_ranking(std::cout, rows_) : print_table(std::cout, rows_);
      std::cout << "strew " << strew_version() << " on " << strew_isa() << ". " << peers_note_ << '\n';
    }
    for (const std::string& failure : failures_) std::cout << "FAILED " << failure << '\n';
    return matched > 0 && failures_.empty();
  }

 private:
  void run_row(const Workload& workload, int threads, benchmark::State& state) {
    try {
      // A workload's thread counts run one after another, and share its data.
      if (!job_ || job_->workload().name != workload.name) {
        job_.reset();
        job_ = std::make_unique<Job>(workload, options_.seed);
      }
      while (state.KeepRunning()) {
        report(rows_.emplace_back(measure(*job_, threads, options_.seconds, !options_.peers.empty())), state);
      }
    } catch (const std::exception& error) {
      failures_.push_back(workload.name + "/threads:" + std::to_string(threads) + ": " + error.what());
      state.SkipWithError(error.what());
    }
  }

  Options options_;
  std::vector<Workload> workloads_;
  std::string peers_note_;
  std::unique_ptr<Job> job_;
  std::vector<Measurement> rows_;
  std::vector<std::string> failures_;
};

}  // namespace
}  // namespace strew::bench

int main(int argc, char** argv) {
  using namespace strew::bench;
  try {
    return Suite(parse_options(argc, argv)).run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "strew_bench: " << error.what() << '\n';
    return 2;
  }
}
