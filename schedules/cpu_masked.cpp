// The masked ops run in two passes over a tile: the scan, on full vectors of mask bytes, and then the data.
#include "schedules/schedules.h"

namespace strew {
namespace {

using Halide::LoopLevel;
using Halide::MemoryType;
using Halide::TailStrategy;

// Computes a step for the groups of one loop iteration. LLVM turns the clamped lane indices into shuffles.
void in_registers(Func step, const LoopLevel& level, int lanes, int groups_per_vector) {
  const Var inner("inner");
  step.compute_at(level).store_in(MemoryType::Register).bound(lane, 0, lanes).vectorize(lane);
  step.split(group, group, inner, groups_per_vector, TailStrategy::RoundUp).vectorize(inner).unroll(group);
}

void for_whole_tile(Func f, const LoopLevel& level, int groups) {
  f.compute_at(level).store_in(MemoryType::Stack).bound_storage(group, groups);
}

// Stores the last of some steps over mask bytes for the whole tile.
void schedule_bytes(const LaneSteps& bytes, int lanes, const Tuning& tuning,
                    const LoopLevel& level = LoopLevel::root()) {
  const int groups_per_vector = std::max(1, tuning["vector_bytes"] / lanes);
  const Var inner("inner");
  Func result = bytes.result();
  for_whole_tile(result, level, kMaxTile / lanes);
  result.bound(lane, 0, lanes)
      .vectorize(lane)
      .split(group, group, inner, groups_per_vector, TailStrategy::RoundUp);
  result.vectorize(inner);
  for (const Func& step : bytes.steps) {
    if (step.name() != result.name()) in_registers(step, {result, group}, lanes, groups_per_vector);
  }
}

void schedule_scan(const PrefixScan& scan, const Tuning& tuning, const LoopLevel& level = LoopLevel::root()) {
  const int lanes = scan.tiling.lanes;
  schedule_bytes(scan.falses, lanes, tuning, level);
  Func before = scan.groups.before;
  for_whole_tile(before, level, kMaxTile / lanes + 1);
  before.update(0).unscheduled();
  before.update(1).unroll(before.rvars(1)[0], std::min(scan.tiling.bytewise ? 16 : 4, kTileStep / lanes));
}

// The pass over the data. Groups narrower than a vector share one, and the loop holds `unroll` vectors.
void schedule_data(const DataPass& data, const LaneSteps& moves, bool contiguous, const Tuning& tuning) {
  auto [out, r, hints] = data;
  const int lanes = tuning["lanes"];
  const int groups_per_vector = std::max(1, tuning.vector_lanes(out.type()) / lanes);
  const int groups = std::min(groups_per_vector * tuning["unroll"], kTileStep / lanes);
  const RVar outer("outer"), unrolled("unrolled"), inner("inner");
  Halide::Stage stage = out.update();
  stage.allow_race_conditions().vectorize(r.x).split(r.y, outer, unrolled, groups);
  if (contiguous) stage.split(unrolled, unrolled, inner, groups_per_vector).vectorize(inner);
  stage.unroll(unrolled);
  hints.compute_at(out, outer).store_in(MemoryType::Register).unroll(group);
  for (size_t i = 0; i < moves.steps.size(); ++i) {
    // A gather's first step loads each group from an address of its own.
    in_registers(moves.steps[i], {out, outer}, lanes, contiguous && i == 0 ? 1 : groups_per_vector);
  }
}

}  // namespace

void schedule_pipeline(MaskedScatterPipeline& p, const Tuning& tuning) {
  schedule_scan(p.scan, tuning);
  schedule_data(p.data, p.gathered, true, tuning);
}

void schedule_pipeline(MaskedScatterArrayPipeline& p, const Tuning& tuning) {
  const RVar task("task"), in_task("in_task");
  const int tiles_per_task = 1024;
  p.starts.compute_root().update().unscheduled();
  p.counts.counts.compute_at(p.starts, p.starts.rvars()[0]).update().atomic().vectorize(p.counts.domain.x);
  schedule_data(p.tiles.data, p.tiles.gathered, true, tuning);
  p.tiles.data.out.update()
      .split(p.tiles.data.domain.z, task, in_task, tiles_per_task)
      .parallel(task)
      .never_partition_all();
  schedule_scan(p.tiles.scan, tuning, {p.tiles.data.out, in_task});
}

void schedule_pipeline(MaskedSelectPipeline& p, const Tuning& tuning) {
  schedule_scan(p.scan, tuning);
  if (tuning.movement() == Movement::direct) {
    p.data.out.update().unroll(p.data.domain.x);
    p.data.hints.compute_at(p.data.out, p.data.domain.y);
    return;
  }
  schedule_bytes(p.compaction.routes, p.scan.tiling.lanes, tuning);
  schedule_data(p.data, p.compaction.packed, false, tuning);
}

void schedule_pipeline(ScalarPipeline& p, const Tuning& /*tuning*/) {
  for (Func stage : p.stages) {
    stage.compute_root();
    for (int i = 0; i < stage.num_update_definitions(); ++i) stage.update(i).unscheduled();
  }
}

void schedule_pipeline(PositionsPipeline& p, const Tuning& /*tuning*/) {
  const int lanes = constant_value(p.domain.x.extent()), groups_per_step = kTileStep / lanes;
  for_whole_tile(p.before, LoopLevel::root(), kMaxTile / lanes + 1);
  p.before.update(0).unscheduled();
  p.before.update(1).unroll(p.before.rvars(1)[0], groups_per_step);
  p.out.update().allow_race_conditions().vectorize(p.domain.x).unroll(p.domain.y, groups_per_step);
}

void schedule_pipeline(UnravelPipeline& p, const Tuning& /*tuning*/) {
  p.out.vectorize(x, kUnravelStep, TailStrategy::RoundUp);
  p.state.compute_at(p.out, x).store_in(MemoryType::Register).vectorize(x);
  p.state.update().vectorize(x);
}

void schedule_pipeline(MaskScanPipeline& p, const Tuning& tuning) {
  schedule_scan(p.scan, tuning);
  schedule_data(p.data, {}, false, tuning);
}

}  // namespace strew
