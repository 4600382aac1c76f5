#include "runtime/cpu/blocks.h"
#include "runtime/cpu/copy.h"
#include "runtime/cpu/scatter_forms.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// The outermost ordered loop.
int loop_to_share(const Indexing& job) {
  int loop = job.nest.rank - 1;
  while (loop >= 0 && !job.is_ordered(loop)) --loop;
  return loop;
}

}  // namespace

bool suits_private_cells(const Scatter& job, const Team& team) {
  const Reduction& reduction = job.reduction;
  const Indexing& indexing = job.indexing;
  if (team.threads() == 1 || reduction.reduce == Reduce::none || reduction.needs_accumulators() ||
      reduction.exclude_self || job.has_gaps || !is_addressable(indexing)) {
    return false;
  }
  const bool exact =
      !reduction.dtype->is_float() || reduction.reduce == Reduce::max || reduction.reduce == Reduce::min;
  const int64_t updates_each = indexing.nest.size() / indexing.free_volume();
  return exact && updates_each / (4 * team.threads()) >= indexing.cells &&
         indexing.free_volume() * indexing.width < 2048 &&
         indexing.nest.loops[loop_to_share(indexing)].extent >= team.threads();
}

strew_status scatter_private_cells(Call& call, const Scatter& job, Team team, bool& valid) {
  const Indexing& indexing = job.indexing;
  const int width = indexing.width, shared = loop_to_share(indexing);
  const Reduce reduce = job.reduction.reduce;
  const Element variant = job.reduction.variant(width);
  const int64_t cells = indexing.cells * indexing.free_volume(), bytes = round_up(cells * width, 128);
  team.one_task_each();
  char* copies = nullptr;
  STREW_TRY(call.allocate(bytes * team.tasks(), copies));

  const uint64_t identity = job.reduction.dtype->identity(reduce);
  std::atomic<bool> all_valid = true;
  team.run([&](int task) {
    fill(copies + task * bytes, cells, &identity, width);
    Indexing part = with_dense_cells(indexing, copies + task * bytes, width);
    const int64_t extent = part.nest.loops[shared].extent, first = team.start(task, extent);
    part.nest.slice(shared, first, team.start(task + 1, extent) - first);
    if (!scatter_cells(part, variant, reduce)) all_valid = false;
  });
  valid = all_valid;
  if (!valid) return STREW_OK;
  STREW_TRY(copy_self(call, job));

  // Merging is one more scatter, of whole copies into a single cell.
  Nest all = cells_of(indexing);
  all.copy_operand(kCells, all, kOutCells);
  all.make_dense(kStream, copies, width);
  all.add({team.tasks(), {0, bytes}});
  Indexing merge = into_one_cell(all, width);
  merge.arrange();
  scatter_cells(merge, variant, reduce);
  return STREW_OK;
}

}  // namespace strew::cpu
