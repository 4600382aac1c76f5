#include "runtime/backend.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/indices.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// A small call stages its cells on the stack.
constexpr int64_t kStackBlockBytes = kSmallCall * 4;

// Whether a lone row of cells has gaps, and is read often enough to be worth closing them.
bool has_stepped_cells(const Indexing& job) {
  return job.nest.rank == 1 && job.is_ordered(0) && job.cells > 1 && job.cell_stride != job.width &&
         job.cells <= job.nest.size() / 8 && job.cells * job.width <= cache_bytes();
}

strew_status gather_staged(Call& call, const Indexing& job, Team team, bool& valid) {
  const int64_t budget = job.laid_like == kStream ? cache_bytes() / 8 : cache_bytes();
  const Blocks blocks(job, budget / (job.cells * job.width));
  team.one_task_each();
  team.limit(blocks.count());
  const int64_t bytes = round_up(blocks.cells_each() * job.width, 64);
  Scratch<kStackBlockBytes> staging;
  STREW_TRY(staging.reserve(call, bytes * team.tasks()));
  valid = blocks.run(team, [&](int task, const Indexing& block) {
    return gather_cells(stage_cells(block, staging.data() + task * bytes));
  });
  return STREW_OK;
}

}  // namespace

strew_status gather(Call& call, Gather& gather) {
  Indexing& job = gather.indexing;
  job.arrange();
  collapse_constant_rows(call, job);
  if (call.writes_inputs() || !is_addressable(job)) STREW_TRY(check_indices(call, gather.indices));

  const Team team(call, traffic(job.nest.size(), job.has_rows() ? 2 * job.width : 2 * job.width + 16));
  Scratch<kStackBlockBytes> dense;
  if (!call.is_small() && has_stepped_cells(job)) {
    STREW_TRY(dense.reserve(call, job.cells * job.width));
    job = stage_cells(job, dense.data());
  }
  bool valid = true;
  const bool gains_rows = has_scattered_rows(job) &&
                          (!call.is_small() || job.cells * job.free_volume() * job.width <= kStackBlockBytes);
  if (gains_rows) job.laid_like = kStream;
  if (gains_rows || (!call.is_small() && wants_staging(job))) {
    STREW_TRY(gather_staged(call, job, team, valid));
  } else {
    std::atomic<bool> all_valid = true;
    team.run_parts(job.nest, [&](const Nest& nest) {
      Indexing part = job;
      part.nest = nest;
      if (!gather_cells(part)) all_valid = false;
    });
    valid = all_valid;
  }
  return valid ? STREW_OK : check_indices(call, gather.indices);
}

}  // namespace strew::cpu
