#pragma once

#include <string>

#include "measurement.h"

namespace strew::bench {

enum class Outcome {
  kMet,
  kMetSoFar,    // every part that was measured, the floor clause included
  kNeedsPeers,  // nothing missed, but only a peer's time can settle the rule
  kShort
};

struct Verdict {
  Outcome outcome;
  std::string missed;  // the parts that fell short
};

// Applies the row's own figures, and the rule: time <= max(peer / 2, 1.25 * floor), and time <= peer.
Verdict judge(const Measurement& row);

}  // namespace strew::bench
