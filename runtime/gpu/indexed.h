// The launches that follow an index, which the masked ops also use to move rows.
#pragma once

#include "runtime/gpu/launch.h"
#include "runtime/indexing.h"

namespace strew::gpu {

template <class Kernel, class... Arguments>
strew_status launch_indexed(Device& device, Kernel kernel, const Indexing& job, const Nest& piece,
                            Arguments&&... arguments) {
  return launch_guarded(device, kernel, Operand(piece, kIndex, 4), job.index_width / 4, job.extent,
                        job.mode == STREW_INDEX_WRAP, arguments...);
}

// Sets the guard, so that later kernels write nothing if an index is bad.
strew_status check_indices(Device& device, const Indices& indices);
// Reports what check_indices found.
strew_status conclude(Call& call, const Indices& indices);

// With kFallBack, a position whose index misses takes the kSelf operand.
strew_status gather_cells(Device& device, const Indexing& job, Miss miss);

// With an election, kSelf is a table of each cell's winner. Without, no two updates of a cell may differ.
strew_status move_to_cells(Device& device, const Indexing& job, bool elected);

// An update's place in the order of those of its cell: first + the dot product of its coordinates with
// `steps`.
struct Turns {
  Turns(const Indexing& job, const Pieces& piece);
  int64_t first = 0, steps[kMaxLoops] = {};
};

}  // namespace strew::gpu
