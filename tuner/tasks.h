// The three things that the tuner can be asked to do. Each prints its table to standard output.
#pragma once

#include "tuner/workbench.h"

namespace strew::tuner {

// --out: searches from `start`. With --resume, that is the best so far.
void tune(Workbench& bench, Runner& runner, const Options& options, const Json& start);

// --compare
void compare_tunings(Workbench& bench, const Options& options, const Json& start, const Json& other);

// --autoscheduler
void compare_autoscheduler(Workbench& bench, const Options& options, const Json& start);

}  // namespace strew::tuner
