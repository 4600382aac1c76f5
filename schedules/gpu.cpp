#include "schedules/gpu.h"

#include "generators/intrinsics.h"

namespace strew {
namespace {

using Halide::LoopLevel;
using Halide::MemoryType;

void in_registers(Func f, const LoopLevel& level, int lanes, bool wide) {
  f.compute_at(level).store_in(MemoryType::Register).bound(lane, 0, lanes);
  f.bound_storage(group, 1).bound_storage(tile, 1);
  wide ? f.vectorize(lane) : f.unroll(lane);
}

// A thread for each group, with a barrier before the next Func.
void in_shared_memory(Func f, const LoopLevel& block, const Expr& groups) {
  f.compute_at(block).store_in(MemoryType::GPUShared).bound(group, 0, groups).gpu_threads(group);
}

}  // namespace

void schedule_pipeline(GpuGridPipeline& p, const Tuning& /*tuning*/) {
  Halide::Stage stage = p.out.update();
  stage.allow_race_conditions();
  if (p.atomic) stage.atomic(true);
  stage.gpu_blocks(p.domain.w).gpu_threads(p.domain.z).never_partition_all();
  if (constant_value(p.domain.x.extent()) > 1) stage.vectorize(p.domain.x);
  if (is_constant(p.domain.y.extent())) stage.unroll(p.domain.y);
  if (!p.per_item.defined()) return;
  p.per_item.compute_at(p.out, p.domain.y).store_in(MemoryType::Register);
  p.per_item.bound_storage(x, 1).bound_storage(y, 1).bound_storage(z, 1);
}

void schedule_pipeline(GpuTotalPipeline& p, const Tuning& /*tuning*/) {
  p.out.update().allow_race_conditions().gpu_blocks(p.domain.z).gpu_threads(p.domain.y).never_partition_all();
  for (const Func& step : p.total.steps) in_shared_memory(step, {p.out, p.domain.z}, p.groups);
}

void schedule_pipeline(GpuScanPipeline& p, const Tuning& tuning) {
  const int lanes = p.scan.tiling.lanes;
  GpuTotalPipeline total{p.scan.groups, kGpuTile / lanes, p.out, p.domain};
  schedule_pipeline(total, tuning);
  p.wide_stores ? p.out.update().vectorize(p.domain.x) : p.out.update().unroll(p.domain.x);

  const std::vector<Func>& steps = p.scan.falses.steps;
  Func falses = steps.back();
  in_shared_memory(falses, {p.out, p.domain.z}, total.groups);
  falses.bound(lane, 0, lanes).unroll(lane).reorder_storage(group, lane, tile);
  for (size_t i = 0; i + 1 < steps.size(); ++i)
    in_registers(steps[i], {falses, group}, lanes, p.wide_loads && i == 0);

  for (const Func& f : p.lane_by_lane) in_registers(f, {p.out, p.domain.y}, lanes, false);
  if (p.loaded.defined()) in_registers(p.loaded, {p.out, p.domain.y}, lanes, p.wide_loads);
}

}  // namespace strew
