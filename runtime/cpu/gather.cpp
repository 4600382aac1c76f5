#include <utility>

#include "runtime/backend.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/indices.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// A small call stages its cells on the stack.
constexpr int64_t kStackBlockBytes = kSmallCall * 4;

// Whether whole rows of `out` share an index, and are read often enough to be worth making dense in `self`.
bool has_scattered_rows(const Indexing& job) {
  constexpr int64_t kLeastSize = 512, kLeastRowBytes = 16;
  if (job.nest.size() < kLeastSize || job.has_rows() || !is_addressable(job)) return false;
  Nest nest = job.nest;
  nest.sort_by(kStream);
  int64_t row = job.width;
  for (int i = 0; i < nest.rank; row *= nest.loops[i++].extent) {
    const Loop& loop = nest.loops[i];
    if (loop.stride[kIndex] != 0 || loop.stride[kStream] != row || loop.stride[kCells] == 0) break;
  }
  // A block keeps the free loops that will lie inside the cells, whether or not they share an index.
  int64_t inside = job.width;
  for (int i = 0; i < nest.rank && nest.loops[i].stride[kCells] != 0; ++i) inside *= nest.loops[i].extent;
  return row >= kLeastRowBytes && job.nest.size() / job.free_volume() * 3 >= job.cells * 2 &&
         job.cells <= kMostStagedCaches * cache_bytes() / std::min(inside, Blocks::kLeastRowBytes);
}

// Whether a lone row of cells has gaps, and is read often enough to be worth closing them.
bool has_stepped_cells(const Indexing& job) {
  return job.nest.rank == 1 && job.is_ordered(0) && job.cell_stride != job.width &&
         job.cells <= job.nest.size() / 8 && job.cells * job.width <= cache_bytes();
}

// Gives the cells the order of `out`, for stage_cells to follow. kSelf keeps where they really lie.
void lay_cells_like_out(Indexing& job) {
  job.nest.sort_by(kStream);
  int64_t stride = job.width;
  job.cell_stride = 0;
  for (int i = 0; i < job.nest.rank; ++i) {
    Loop& loop = job.nest.loops[i];
    if (!job.is_ordered(i)) {
      loop.stride[kCells] = std::exchange(stride, stride * loop.extent);
    } else if (job.cell_stride == 0) {
      job.cell_stride = std::exchange(stride, stride * job.cells);
    }
  }
  if (job.cell_stride == 0) job.cell_stride = stride;
}

strew_status gather_staged(Call& call, const Indexing& job, Team team, bool& valid) {
  const int64_t budget = job.has_rows() ? cache_bytes() / 8 : cache_bytes();
  const Blocks blocks(job, budget / (job.cells * job.width));
  team.one_task_each();
  team.limit(blocks.count());
  const int64_t bytes = round_up(blocks.cells_each() * job.width, 64);
  Scratch<kStackBlockBytes> staging;
  STREW_TRY(staging.reserve(call, bytes * team.tasks()));
  valid = blocks.run(team, [&](int task, const Indexing& block) {
    Indexing staged = stage_cells(block, staging.data() + task * bytes);
    staged.nest.copy_operand(kSelf, staged.nest, kCells);
    staged.nest.merge();
    return gather_cells(staged);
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
  if (gains_rows) lay_cells_like_out(job);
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
