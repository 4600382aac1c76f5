// What hostile descriptors ask for, worked out in floating point so that it shares no overflow with strew.
#pragma once

#include "support/call.h"

namespace strew::test {

enum class Claim {
  kInside,   // memory that the tensor's storage holds
  kOutside,  // memory that it does not, which strew cannot know
  kInvalid,  // past a stated limit, so strew must refuse it
};

Claim claim_of(const Tensor& tensor);

// The most steps that the call takes if it is accepted.
long double steps_of(const Call& call);

bool overlaps_itself(const Tensor& tensor);

}  // namespace strew::test
