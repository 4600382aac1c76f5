// Decides whether two running times differ by more than the noise.
#pragma once

#include <vector>

#include "timer.h"

namespace strew::tuner {

// kUnclear is a difference beyond the margin that may be noise.
enum class Verdict { kTie, kFaster, kSlower, kUnclear };

struct Comparison {
  double incumbent = 0;  // seconds a call
  double speedup = 1;    // of the candidate
  Verdict verdict = Verdict::kTie;
};

// Takes the times of the same rounds. A side wins if the median ratio is beyond `margin` (0.03 for 3%), and
// it won so many rounds that chance would do so once in a hundred.
Comparison judge(const std::vector<double>& incumbent, const std::vector<double>& candidate, double margin);

// Times both in turns for about `seconds`, and for longer while a difference may be noise.
Comparison compare(const bench::Contender& incumbent, const bench::Contender& candidate, double seconds,
                   double margin);

}  // namespace strew::tuner
