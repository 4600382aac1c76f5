// The default threads. Halide's pool is not used: it ignores affinity and does not survive fork.
#pragma once

#include "strew/strew.h"

namespace strew::cpu {

int allowed_cpus();

// Runs every task on the caller and up to `helpers` pool threads. If none can start, the caller runs them
// all.
void run_on_pool(strew_task task, void* closure, int count, int helpers);

}  // namespace strew::cpu
