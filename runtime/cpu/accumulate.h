// Reductions of one block through wider accumulators: halves in f32, and means.
#pragma once

#include "runtime/indexing.h"

namespace strew::cpu {

// How many neighbouring updates share an index.
int64_t row_length(const Indexing& job);

// Whether converting every cell would cost more than finding those that are hit. A mean also divides each,
// and a row is found once for all its elements.
inline bool hits_few_cells(const Reduction& reduction, int64_t updates, int64_t cells, int64_t row = 1) {
  return updates < cells / (reduction.is_mean || row >= 16 ? 4 : 16);
}

inline int accumulator_bytes(const Reduction& reduction) {
  return reduction.accumulator().width + (reduction.is_mean ? 8 : 0);
}

// Both return false on meeting a bad index.

// Converts every cell. `scratch` has accumulator_bytes() for each.
bool accumulate_all(const Indexing& block, const Reduction& reduction, char* scratch);

// Touches only the cells that are hit, so `out` must already hold `self`. The block has no window.
bool accumulate_hit(const Indexing& block, const Reduction& reduction, char* scratch);
int64_t accumulate_hit_bytes(const Indexing& job, const Reduction& reduction, int64_t updates);

}  // namespace strew::cpu
