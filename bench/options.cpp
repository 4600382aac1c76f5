#include "options.h"

#include <getopt.h>

#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "contenders/peers.h"
#include "workloads/sweep.h"

namespace strew::bench {
namespace {

template <typename Number>
Number parse_number(const char* flag, Number low, Number high) {
  std::istringstream text(optarg);
  Number value{};
  if (text >> value && text.eof() && value >= low && value <= high) return value;
  std::ostringstream problem;
  problem << "--" << flag << " is \"" << optarg << "\", but must be a number from " << low << " to " << high;
  throw std::runtime_error(problem.str());
}

}  // namespace

void print_help() {
  std::cout << "strew_bench [flags]\n"
               "  --workloads FILE         the rows to run; docs/workloads.md has the format\n"
               "  --peers LIST             none, or any of "
            << kAllPeers
            << "\n"
               "  --threads N              only this thread count, instead of 1 and all; may be repeated\n"
               "  --seconds S              the time to spend on each row\n"
               "  --seed S                 chooses the data, and a sweep's cases\n"
               "  --sweep N                runs N drawn cases, and ranks them worst first\n"
               "  --max-elements N         about the size of a sweep's largest case\n"
               "  --save FILE              writes a sweep's cases as a workload file\n"
               "  --benchmark_filter=REGEX, --benchmark_list_tests, --benchmark_out=FILE,\n"
               "  --benchmark_repetitions=N and Google Benchmark's other flags\n";
}

Options parse_options(int argc, char** argv) {
  const auto flag = [](const char* name, int code) { return option{name, required_argument, nullptr, code}; };
  const option flags[] = {flag("workloads", 'w'),    flag("peers", 'p'), flag("threads", 't'),
                          flag("seconds", 's'),      flag("seed", 'e'),  flag("sweep", 'n'),
                          flag("max-elements", 'm'), flag("save", 'o'),  {}};
  Options options;
  std::optional<std::string> peers;
  for (int code = 0, at = 0; (code = getopt_long(argc, argv, "", flags, &at)) != -1;) {
    const char* name = flags[at].name;
    if (code == 'w') options.workloads = optarg;
    if (code == 'p') peers = optarg;
    if (code == 't') options.threads.push_back(parse_number(name, 1, 1024));
    if (code == 's') options.seconds = parse_number(name, 0.0, 3600.0);
    if (code == 'e') options.seed = parse_number<int64_t>(name, 0, INT64_MAX);
    if (code == 'n') options.sweep = parse_number(name, 1, 100000);
    if (code == 'm') options.max_elements = parse_number(name, kFewestSweepElements, int64_t{1} << 30);
    if (code == 'o') options.save = optarg;
    if (code == '?') throw std::runtime_error("--help lists the flags");
  }
  if (optind < argc) throw std::runtime_error(std::string("unexpected argument \"") + argv[optind] + "\"");
  if (options.sweep > 0 && !options.workloads.empty()) {
    throw std::runtime_error("--sweep draws its own cases, so it cannot take --workloads");
  }
  if (options.sweep == 0 && !options.save.empty()) throw std::runtime_error("--save needs --sweep");

  if (options.workloads.empty()) options.workloads = STREW_BENCH_SOURCE_DIR "/workloads.json";
  options.peers = peers.value_or(options.sweep > 0 ? kEagerPeers : kAllPeers);
  if (options.peers == "none") options.peers.clear();
  if (options.threads.empty()) {
    options.threads = {1};
    const auto all = static_cast<int>(std::thread::hardware_concurrency());
    if (all > 1) options.threads.push_back(all);
  }
  return options;
}

}  // namespace strew::bench
