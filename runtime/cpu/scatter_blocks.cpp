#include <cstdlib>

#include "runtime/cpu/accumulate.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/copy.h"
#include "runtime/cpu/scatter_forms.h"
#include "runtime/cpu/stream.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

bool update(const Indexing& block, const Reduction& reduction) {
  if (reduction.exclude_self &&
      !scatter_value(block, reduction.dtype->identity(reduction.reduce), Reduce::none)) {
    return false;
  }
  return scatter_cells(block, reduction.variant(block.width), reduction.reduce);
}

bool update_staged(const Indexing& block, const Reduction& reduction, char* staging) {
  if (!update(stage_cells(block, staging), reduction)) return false;
  Nest transfer = cells_of(block);
  transfer.make_dense(kFrom, staging, block.width);
  copy(transfer, block.width);
  return true;
}

// Whether a sample of the indices spreads over the windows. If one is hot, the others only add passes.
bool spreads_over(const Indexing& job, int windows) {
  constexpr int kSamples = 64;
  const Stream index(job.nest, kIndex, job.index_width);
  int hits[kMaxTasks] = {};
  for (int i = 0; i < kSamples; ++i) {
    const int64_t cell = job.cell_at(index.at(index.size() / kSamples * i));
    if (cell >= 0 && ++hits[cell / ceil_div(job.cells, windows)] > kSamples * 3 / 4) return false;
  }
  return true;
}

// Every window reads all the indices, which pays only if the updates cost much more than that. Only a
// lone loop can drop its misses, and short rows would branch on them at random.
bool suits_windows(const Indexing& job, int windows) {
  const int64_t row = job.has_rows() ? job.nest.loops[0].extent * job.width : job.width;
  const bool costly = row >= 256 || (job.nest.rank == 1 && job.cells * row > 8 * cache_bytes());
  return costly && job.cells >= windows && spreads_over(job, windows);
}

// A scatter transposes its cells twice, which pays soon only where each box would take a pass over all their
// lines.
bool suits_transposed_cells(const Indexing& job) {
  const bool boxes_interleave = job.cells > 1 && std::abs(job.cell_stride) < 64;
  return has_scattered_rows(job) &&
         job.nest.size() / job.free_volume() / (boxes_interleave ? 1 : 8) >= job.cells;
}

// Whether to copy each block of `self` just before its updates. That saves them a trip to memory, but a
// block is a poor shape for a transposing copy, and with few updates there is little to save.
bool suits_fused_copy(const Scatter& job) {
  const Nest cells = cells_of(job.indexing);
  const auto reads_denser = [&](const Loop& loop) {
    return loop.extent > 1 && std::abs(loop.stride[kSelfCells]) < std::abs(cells.loops[0].stride[kSelfCells]);
  };
  return job.indexing.nest.size() >= job.out->size / (job.indexing.has_rows() ? 4 : 64) &&
         std::none_of(cells.loops, cells.loops + cells.rank, reads_denser);
}

}  // namespace

strew_status scatter_blocks(Call& call, Scatter& job, bool copies_self, Team team, bool& valid) {
  Indexing& indexing = job.indexing;
  const Reduction& reduction = job.reduction;
  const bool accumulates = reduction.needs_accumulators();
  const int64_t free_volume = indexing.free_volume(),
                updates_each = accumulates ? indexing.nest.size() / free_volume : 0;
  const bool sparse = accumulates && (job.has_gaps || hits_few_cells(reduction, updates_each, indexing.cells,
                                                                     row_length(indexing)));
  const bool may_stage = !call.is_small() && !job.has_gaps && !sparse;
  const bool gains_rows = may_stage && suits_transposed_cells(indexing);
  if (gains_rows) indexing.laid_like = kStream;
  const bool staged = may_stage && !accumulates && (gains_rows || wants_staging(indexing));
  if (copies_self && (sparse || (!accumulates && !staged)))
    copies_self = !call.is_small() && suits_fused_copy(job);
  if (team.threads() == 1 && !accumulates && !staged && !copies_self) {
    STREW_TRY(copy_self(call, job));
    valid = update(indexing, reduction);
    return STREW_OK;
  }

  const int cell_bytes = accumulates ? accumulator_bytes(reduction) : indexing.width;
  int64_t volume = ceil_div(free_volume, team.tasks());
  if (accumulates || staged || copies_self) {
    // Small blocks stay in the first-level cache, but cut rows short unless the indexed dim is innermost.
    const bool is_innermost = indexing.cell_stride == indexing.width &&
                              (indexing.nest.rank == 0 || indexing.is_ordered(0) || accumulates);
    const int64_t budget = cache_bytes() / (gains_rows ? 8 : is_innermost ? 16 : 1);
    volume = std::min(
        volume, budget / (indexing.has_rows() && accumulates ? reduction.accumulator().width : cell_bytes) /
                    (sparse && !copies_self ? 4 * updates_each : indexing.cells));
  }
  Blocks blocks(indexing, volume);
  const auto windows = static_cast<int>(team.threads() / blocks.count());
  if (windows > 1 && !sparse && suits_windows(indexing, windows)) {
    STREW_TRY(ensure_checked(call, job));
    blocks.split_cells(windows);
  }
  // Blocks that are too few for the threads should not hold up a long copy.
  const bool is_long = job.out->size * job.out->width > 4 * cache_bytes();
  if (blocks.count() < team.threads() && is_long && !accumulates && !staged) copies_self = false;
  team.one_task_each();
  team.limit(blocks.count());

  const int64_t scratch_each =
      round_up(sparse ? accumulate_hit_bytes(indexing, reduction, blocks.volume() * updates_each)
               : accumulates || staged ? blocks.cells_each() * cell_bytes
                                       : 0,
               64);
  Scratch<kSmallCall * 16> scratch;
  STREW_TRY(scratch.reserve(call, scratch_each * team.tasks()));
  if (!copies_self) STREW_TRY(copy_self(call, job));
  valid = blocks.run(team, [&](int task, const Indexing& block) {
    char* own = scratch.data() + task * scratch_each;
    if (staged) return update_staged(block, reduction, own);
    if (copies_self && (sparse || !accumulates)) copy(cells_of(block), block.width);
    if (!accumulates) return update(block, reduction);
    return sparse ? accumulate_hit(block, reduction, own) : accumulate_all(block, reduction, own);
  });
  return STREW_OK;
}

}  // namespace strew::cpu
