// The frameworks, run by an embedded Python on the job's own buffers. bench/peers holds their code.
#pragma once

#include <string>
#include <vector>

#include "timer.h"
#include "workloads/job.h"

namespace strew::bench {

inline constexpr const char* kAllPeers = "torch,numpy,onnxruntime,compile,executorch";
inline constexpr const char* kEagerPeers = "torch,numpy,onnxruntime";

struct Peer {
  std::string name;
  bool is_torch_op;  // PyTorch's own op for the job
  Contender contender;
};

struct PeerEntries {
  std::vector<Peer> finalists;
  std::string not_counted;  // the ways that failed or were wrong
};

// These throw std::runtime_error if Python raises.

// Takes names from kAllPeers, with commas between. Returns a sentence on which run and which are left out.
std::string start_peers(const std::string& names);

// Checks every way that the peers have of doing the job, and keeps PyTorch's op and those that might be the
// fastest. They are valid until release_peers().
PeerEntries enter_peers(Job& job, int threads);
void release_peers();

}  // namespace strew::bench
