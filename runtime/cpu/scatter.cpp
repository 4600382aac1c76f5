// Chooses the form of a scatter, and keeps inputs safe from a late bad index.
#include "runtime/backend.h"
#include "runtime/cpu/accumulate.h"
#include "runtime/cpu/indices.h"
#include "runtime/cpu/scatter_forms.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// Whether saving `out`, to restore it after a bad index, is cheaper than reading the indices twice.
bool suits_snapshot(const Call& call, const Scatter& job) {
  const Indexing& indexing = job.indexing;
  int64_t indices = 1;
  for (int i = 0; i < indexing.nest.rank; ++i) {
    indices *= indexing.nest.loops[i].stride[kIndex] != 0 ? indexing.nest.loops[i].extent : 1;
  }
  const int64_t bytes = job.out->size * job.out->width;
  return !call.is_small() && bytes <= indices && indices * indexing.index_width > cache_bytes();
}

bool hits_few_cells(const ScatterNd& job) {
  int64_t cells = 1;
  for (int axis = 0; axis < job.indices.axes; ++axis) cells *= job.indices.extents[axis];
  return cpu::hits_few_cells(job.reduction, job.linear_count(), cells);
}

// Inlined, its scratch would be on the stack twice under scatter_through_copy.
[[gnu::noinline]] strew_status scatter_linearized(Call& call, const ScatterNd& job) {
  const Indices& indices = job.indices;
  Scratch<kSmallCall / 2 * 8> memory;
  STREW_TRY(memory.reserve(call, job.linear_count() * 8));
  auto* linear = reinterpret_cast<int64_t*>(memory.data());
  if (indices.axes == 0) *linear = 0;
  if (indices.axes > 0 && !linearize(call, job, linear)) STREW_TRY(check_indices(call, indices));
  return scatter(call, job.lower(job.linear_index(memory.data())));
}

// Accumulators are laid out like the cells, so gaps between the cells are closed in a copy.
[[gnu::noinline]] strew_status scatter_through_copy(Call& call, ScatterNd job) {
  const Tensor& out = *job.out;
  Scratch<kSmallCall * 8> memory;
  STREW_TRY(memory.reserve(call, out.size * out.width));
  Tensor dense = out;
  dense.make_dense(memory.data());
  job.out = &dense;
  job.map_cells();
  STREW_TRY(scatter_linearized(call, job));
  return broadcast(call, dense, out);
}

}  // namespace

strew_status ensure_checked(const Call& call, Scatter& job) {
  if (!job.checked) STREW_TRY(check_indices(call, job.indices));
  job.checked = true;
  return STREW_OK;
}

strew_status scatter(Call& call, Scatter&& job) {
  Indexing& indexing = job.indexing;
  const Tensor &self = *job.self, &out = *job.out;
  if (out.size == 0) return ensure_checked(call, job);
  const bool copies_self = job.covers_self && !self.same_view(out);
  if (!copies_self) {
    indexing.nest.copy_operand(kSelf, indexing.nest, kCells);
    indexing.self_stride = indexing.cell_stride;
  }
  indexing.arrange();
  collapse_constant_rows(call, indexing);

  const int update_bytes = 2 * indexing.width + (indexing.has_rows() ? 0 : 16);
  const Team team(
      call, traffic(indexing.nest.size(), update_bytes) + traffic(copies_self ? out.size : 0, 2 * out.width));
  const bool by_groups = suits_groups(call, job, copies_self, team);
  const bool by_private_cells = !by_groups && suits_private_cells(job, team);

  Tensor snapshot;
  const bool exposed = call.writes_inputs() && !job.checked && !by_private_cells;
  const bool snapshots = exposed && !by_groups && suits_snapshot(call, job);
  if (snapshots) {
    snapshot = out;
    STREW_TRY(call.make_copy(snapshot));
  }
  if (by_groups || !is_addressable(indexing) || (exposed && !snapshots)) STREW_TRY(ensure_checked(call, job));

  bool valid = true;
  strew_status status = by_groups          ? scatter_groups(call, job, copies_self, team)
                        : by_private_cells ? scatter_private_cells(call, job, team, valid)
                                           : scatter_blocks(call, job, copies_self, team, valid);
  if (!valid) status = check_indices(call, job.indices);
  if (status != STREW_OK && snapshots) STREW_TRY(broadcast(call, snapshot, out));
  return status;
}

strew_status scatter_nd(Call& call, ScatterNd& job) {
  const Indices& indices = job.indices;
  if (job.out->size == 0) return check_indices(call, indices);
  if (indices.axes == 1) return scatter(call, job.lower_one_axis());

  job.map_cells();
  if (job.has_gaps && job.reduction.needs_accumulators() && !hits_few_cells(job))
    return scatter_through_copy(call, job);
  return scatter_linearized(call, job);
}

}  // namespace strew::cpu
