// The ways to run a scatter. All give the same bits.
#pragma once

#include "runtime/backend.h"
#include "runtime/cpu/parallel.h"
#include "runtime/indexing.h"

namespace strew::cpu {

// Each of these sets `valid` to false on meeting a bad index. With `copies_self`, it copies the cells of
// `self` as it goes, and otherwise starts with copy_self.

// `out` may lie over an input, so this waits until the form has its scratch.
inline strew_status copy_self(Call& call, const Scatter& job) {
  return job.self->data == job.out->data ? STREW_OK : broadcast(call, *job.self, *job.out);
}

// Sorts the updates of a row scatter by destination, then writes each row once. Indices must have been
// checked.
bool suits_groups(const Call& call, const Scatter& job, bool copies_self, const Team& team);
strew_status scatter_groups(Call& call, const Scatter& job, bool copies_self, const Team& team);

// Gives each thread a stretch of the updates and its own copy of the cells, for reductions that are exact in
// any order. `out` is not touched if an index is bad.
bool suits_private_cells(const Scatter& job, const Team& team);
strew_status scatter_private_cells(Call& call, const Scatter& job, Team team, bool& valid);

// The general form.
strew_status scatter_blocks(Call& call, Scatter& job, bool copies_self, Team team, bool& valid);

// Checks the indices unless that has been done.
strew_status ensure_checked(const Call& call, Scatter& job);

}  // namespace strew::cpu
