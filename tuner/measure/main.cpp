// strew_measure: answers the request in its own folder. See protocol.h.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "runtime/cpu/isa.h"
#include "tuner/measure/library.h"
#include "tuner/measure/placement.h"
#include "tuner/measure/protocol.h"
#include "workloads/workload_file.h"

namespace strew::tuner {
namespace {

Request request;
std::string hung_reply;

std::string reply_line(const char* kind, const nlohmann::json& content) {
  return request.tag + " " + kind + " " +
         content.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

void reply(const char* kind, const nlohmann::json& content) {
  std::cout << reply_line(kind, content) << std::flush;
}

// The tuner cannot end a process on another machine, so this one ends itself.
void give_up(int /*signal*/) {
  _exit(write(STDOUT_FILENO, hung_reply.data(), hung_reply.size()) < 0 ? 2 : 1);
}

// Only a first choice: a library's own is checked when it is loaded.
Machine this_machine() {
#if defined(__x86_64__)
  const Isa best = __builtin_cpu_supports("avx512bw") ? Isa::avx512
                   : __builtin_cpu_supports("avx2")   ? Isa::avx2
                                                      : Isa::baseline;
  return {"x86-64", {kIsaNames + static_cast<int>(best), std::end(kIsaNames)}};
#else
  return {"arm-64", {std::begin(kIsaNames), std::end(kIsaNames)}};
#endif
}

Library load(const char* file) {
  const Library library(file);
  if (request.isa != kCudaIsa && library.isa() != request.isa) {
    throw std::runtime_error("runs as " + library.isa() + ", not as " + request.isa);
  }
  return library;
}

bench::Workload begin(const Item& item, const std::vector<bench::Workload>& workloads) {
  reply(kBeginReply, item.workload);
  alarm(item.timeout);
  for (const bench::Workload& workload : workloads) {
    if (workload.name == item.workload) return workload;
  }
  throw std::runtime_error("found no such workload");
}

bench::Call checked_call(const Library& library, const bench::Job& job, Placement& placement, int threads) {
  bench::Call call = library.call(job.workload(), threads);
  if (!placement.is_right(call)) throw std::runtime_error("gave a wrong result");
  return call;
}

Result measure(const bench::Workload& workload, const Library& incumbent, const Library& candidate) {
  const bench::Stopwatch stopwatch;
  bench::Job job(workload, request.seed);
  const auto placement = place(job, request.isa);
  Result result{workload.name, {}, {}, 0};
  for (const int threads : request.threads) {
    const auto tested = placement->contender(checked_call(candidate, job, *placement, threads));
    if (request.survey) {
      result.comparisons.push_back({.incumbent = std::min(tested(1), tested(1))});
    } else {
      const auto standing = placement->contender(incumbent.call(job.workload(), threads));
      result.comparisons.push_back(compare(standing, tested, request.seconds, request.margin));
    }
  }
  if (request.survey) result.kernels = candidate.take_called_kernels();
  result.seconds = stopwatch.seconds();
  return result;
}

void run_checks(const Library& candidate) {
  const auto checks = bench::read_workloads(kChecksFile);
  for (const Item& item : request.checks) {
    bench::Job job(begin(item, checks), request.seed);
    const auto placement = place(job, request.isa);
    for (const int threads : request.threads) checked_call(candidate, job, *placement, threads);
  }
}

void answer() {
  const Library incumbent = load(request.survey ? kProbeFile : kIncumbentFile);
  const Library candidate = load(request.survey ? kProbeFile : kCandidateFile);
  if (!request.checks.empty()) run_checks(candidate);
  const auto workloads = bench::read_workloads(kWorkloadsFile);
  const auto is_loss = [](const Comparison& comparison) { return comparison.verdict == Verdict::kSlower; };
  for (const Item& item : request.items) {
    const Result result = measure(begin(item, workloads), incumbent, candidate);
    reply(kResultReply, result);
    if (request.stop_at_loss && std::any_of(result.comparisons.begin(), result.comparisons.end(), is_loss))
      break;
  }
}

void serve(const std::filesystem::path& program) {
  std::filesystem::current_path(std::filesystem::absolute(program).parent_path());
  request = nlohmann::json::parse(std::ifstream(kRequestFile));
  hung_reply = reply_line(kFailureReply, "hung");
  std::signal(SIGALRM, give_up);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  unsetenv("STREW_MAX_ISA");

  reply(kMachineReply, this_machine());
  try {
    if (!request.items.empty()) answer();
    reply(kDoneReply, nullptr);
  } catch (const std::exception& error) {
    reply(kFailureReply, error.what());
  }
}

}  // namespace
}  // namespace strew::tuner

int main(int /*argc*/, char** argv) {
  try {
    strew::tuner::serve(argv[0]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "strew_measure runs in the tuner's bundle folder: " << error.what() << "\n";
    return 1;
  }
}
