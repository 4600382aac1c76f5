// Forms for a large box of elements that share an index, but are not the short dense rows that the row
// kernels take. Each returns nothing if the job does not suit it, and false on meeting a bad index.
#pragma once

#include <optional>

#include "runtime/cpu/kernels.h"
#include "runtime/indexing.h"

namespace strew::cpu {

// A smaller box does not pay for a copy's plan.
constexpr int64_t kLeastBox = 256;

// Moves each box as one copy.
std::optional<bool> move_boxes(const Indexing& job, bool is_scatter, Miss miss);

// Reduces each box a tile at a time, with the updates and the cells made dense so that they are vectors.
std::optional<bool> combine_boxes(const Indexing& job, Element element, Reduce reduce, Miss miss);

}  // namespace strew::cpu
