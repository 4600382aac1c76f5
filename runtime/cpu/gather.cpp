#include "runtime/backend.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/indices.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

strew_status gather_staged(Call& call, const Indexing& job, Team team, bool& valid) {
  const Blocks blocks(job, cache_bytes() / (job.cells * job.width));
  team.one_task_each();
  team.limit(blocks.count());
  const int64_t bytes = round_up(blocks.cells_each() * job.width, 64);
  char* staging = nullptr;
  STREW_TRY(call.allocate(bytes * team.tasks(), staging));
  valid = blocks.run(team, [&](int task, const Indexing& block) {
    return gather_cells(stage_cells(block, staging + task * bytes));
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
  bool valid = true;
  if (!call.is_small() && wants_staging(job)) {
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
