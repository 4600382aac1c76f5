// What the tuner and strew_measure tell each other. The tuner writes a bundle folder. strew_measure runs in
// it, or in a copy, and prints each reply as a line: the request's tag, a kind, and JSON.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tuner/measure/comparison.h"

namespace strew::tuner {

// The bundle's files.
inline constexpr const char* kProgramFile = "strew_measure";
inline constexpr const char* kRequestFile = "request.json";
inline constexpr const char* kWorkloadsFile = "workloads.json";
inline constexpr const char* kChecksFile = "checks.json";
inline constexpr const char* kProbeFile = "probe.so";
inline constexpr const char* kIncumbentFile = "incumbent.so";
inline constexpr const char* kCandidateFile = "candidate.so";

inline constexpr const char* kCudaIsa = "cuda";

// The kinds of reply, and what each carries.
inline constexpr const char* kMachineReply = "machine";  // Machine; always first
inline constexpr const char* kBeginReply = "begin";      // the name of the workload that starts
inline constexpr const char* kResultReply = "result";    // Result
inline constexpr const char* kFailureReply = "failure";  // what went wrong with that workload; last
inline constexpr const char* kDoneReply = "done";        // nothing; last

struct Item {
  std::string workload;
  unsigned timeout;  // in seconds, or 0 for none
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Item, workload, timeout)

struct Request {
  std::string tag;  // tells the replies from other output, and from those to a stale bundle
  std::string isa;
  bool survey = false;       // runs the probe alone, instead of the candidate beside the incumbent
  std::vector<Item> checks;  // only checked, and first
  std::vector<Item> items;
  std::vector<int> threads;
  uint64_t seed = 0;
  double seconds = 0;  // of timing, for one workload on one number of threads
  double margin = 0;
  bool stop_at_loss = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, tag, isa, survey, checks, items, threads, seed, seconds, margin,
                                   stop_at_loss)

struct Machine {
  std::string arch;
  std::vector<std::string> isas;  // those that it runs, best first
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Machine, arch, isas)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, incumbent, speedup, verdict)

struct Result {
  std::string workload;
  std::vector<Comparison> comparisons;  // for each of the request's numbers of threads
  std::vector<std::string> kernels;     // in a survey, the isa/kernel.type of those called
  double seconds = 0;                   // what this result took
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, workload, comparisons, kernels, seconds)

}  // namespace strew::tuner
