// Takes the place of highway_loop.cpp in a build without Highway.
#include "contenders/baselines.h"

namespace strew::bench {

Call highway_loop(const Workload& /*workload*/) { return {}; }

}  // namespace strew::bench
