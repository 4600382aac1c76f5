#include "schedules/schedules.h"

namespace strew {

using Halide::MemoryType;
using Halide::TailStrategy;

// Indexed elements move one at a time, so the gain is in the addressing: the two common layouts are unrolled
// with their strides known.
void schedule_pipeline(ElementsPipeline& p, const Tuning& /*tuning*/) {
  p.out.update(0).never_partition_all();
  for (const Expr& layout : p.layouts) {
    p.out.update(0).specialize(layout).unroll(p.bands[0].domain.x).specialize(p.prefetches_cells);
  }
  for (int i = 1; i < std::ssize(p.bands); ++i) {
    const Band& band = p.bands[i];
    Halide::Stage stage = p.out.update(i).never_partition_all();
    if (band.is_whole_row) {
      stage.specialize(p.layouts[0]).unroll(band.domain.x);
      continue;
    }
    stage.unroll(band.domain.x);
    if (is_constant(band.domain.y.extent())) continue;
    stage.specialize(p.prefetches_cells);
    for (const Expr& layout : p.layouts) stage.specialize(layout);
  }
}

void schedule_pipeline(RowsPipeline& p, const Tuning& /*tuning*/) {
  for (int i = 0; i < std::ssize(p.bands); ++i) {
    schedule_band(p.out.update(i), p.bands[i]);
    if (p.prefetches.defined()) p.out.update(i).specialize(p.prefetches);
    // A row of one or two vectors costs less to move than a turn of the loop over the rows.
    const RDom& r = p.bands[i].domain;
    if (!p.is_list.defined() || !is_constant(r.y.extent())) continue;
    const RVar turn("turn"), row("row");
    p.out.update(i)
        .specialize(p.is_list)
        .split(r.z, turn, row, 4)
        .unroll(row)
        .partition(turn, Halide::Partition::Auto);
  }
}

void schedule_pipeline(LinearizePipeline& p, const Tuning& tuning) {
  const int lanes = tuning.vector_lanes(Halide::Int(32));
  const auto vectorized = [&](Func out) {
    return out.specialize(out.output_buffer().width() >= lanes)
        .vectorize(x, lanes, TailStrategy::ShiftInwards);
  };
  vectorized(p.hit);
  Halide::Stage index = vectorized(p.index);
  for (const int axes : {1, 2, 3}) index.specialize(p.step == axes);
  p.sum.compute_at(p.index, x).store_in(MemoryType::Stack).bound_storage(x, lanes).vectorize(x);
  p.sum.update().vectorize(x);
}

void schedule_pipeline(GroupedPipeline& p, const Tuning& /*tuning*/) {
  p.out.update().allow_race_conditions().vectorize(p.domain.x).never_partition_all();
  p.total.compute_at(p.out, p.domain.z).store_in(MemoryType::Stack).vectorize(lane).never_partition_all();
  p.total.bound_storage(p.vector, kMaxGroupedRow / kMinGroupedRow).bound(lane, 0, kMinGroupedRow);
  p.total.update().reorder(lane, p.vector, p.updates.x).vectorize(lane).never_partition_all();
}

}  // namespace strew
