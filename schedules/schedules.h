// What each generator hands to a schedule, and the schedules. Instruction sets share the loop structures, and
// differ in the strategies and numbers that their tuning tables give.
#pragma once

#include <vector>

#include "generators/intrinsics.h"
#include "generators/stages.h"
#include "generators/walk.h"
#include "schedules/tuning.h"

namespace strew {

inline void schedule_band(Halide::Stage update, const Band& band) {
  update.allow_race_conditions().vectorize(band.domain.x).never_partition_all();
  if (is_constant(band.domain.y.extent())) update.unroll(band.domain.y);
}

// The update that writes a masked op's result, over (lane, group, tile).
struct DataPass {
  Func out;
  RDom domain;
  Func hints;
};
struct MaskedScatterPipeline {
  PrefixScan scan;
  LaneSteps gathered;
  DataPass data;
};
struct MaskedScatterArrayPipeline {
  MaskedScatterPipeline tiles;
  TileCounts counts;
  Func starts;
};
struct MaskedSelectPipeline {
  PrefixScan scan;
  Compaction compaction;  // empty for the direct strategy
  DataPass data;
};
struct MaskScanPipeline {
  PrefixScan scan;
  DataPass data;
};
struct ScalarPipeline {
  std::vector<Func> stages;
};
struct PositionsPipeline {
  Func before, out;
  RDom domain;
};
struct UnravelPipeline {
  Func state, out;
};
void schedule_pipeline(ScalarPipeline& p, const Tuning& tuning);
void schedule_pipeline(PositionsPipeline& p, const Tuning& tuning);
void schedule_pipeline(UnravelPipeline& p, const Tuning& tuning);
void schedule_pipeline(MaskedScatterPipeline& p, const Tuning& tuning);
void schedule_pipeline(MaskedScatterArrayPipeline& p, const Tuning& tuning);
void schedule_pipeline(MaskedSelectPipeline& p, const Tuning& tuning);
void schedule_pipeline(MaskScanPipeline& p, const Tuning& tuning);

struct BroadcastPipeline {
  ImageParam self;
  Func out;
};
struct TransposedPipeline {
  ImageParam self;
  Func out;
};
struct SteppedPipeline {
  ImageParam self;
  Func out;
  std::vector<Func> loaded;
  std::vector<RDom> domains;
};
struct StridedPipeline {
  ImageParam mask, if_true, if_false;
  Func out;
};
struct WherePipeline {
  ImageParam if_true, if_false;
  Func out;
  std::vector<Band> bands;
};
struct PadPipeline {
  ImageParam self;
  Func inside, out;
};
struct ConversionPipeline {
  Func out;
  Expr option;  // a flag to specialise on, if any
};
// Each lane reduces its share of a stream, and then the lanes are reduced.
struct ReductionPipeline {
  Func in_lane;
  std::vector<Band> bands;
  Func total;
  RDom lanes;
};
void schedule_pipeline(BroadcastPipeline& p, const Tuning& tuning);
void schedule_pipeline(TransposedPipeline& p, const Tuning& tuning);
void schedule_pipeline(SteppedPipeline& p, const Tuning& tuning);
void schedule_pipeline(StridedPipeline& p, const Tuning& tuning);
void schedule_pipeline(WherePipeline& p, const Tuning& tuning);
void schedule_pipeline(PadPipeline& p, const Tuning& tuning);
void schedule_pipeline(ConversionPipeline& p, const Tuning& tuning);
void schedule_pipeline(ReductionPipeline& p, const Tuning& tuning);

struct ElementsPipeline {
  Func out;
  std::vector<Band> bands;
  std::vector<Expr> layouts;
  Expr prefetches_cells;
};
struct RowsPipeline {
  Func out;
  std::vector<Band> bands;
  Expr prefetches;  // when the kernel does, if ever
  Expr is_list;     // for a move: when dense indices choose among the same rows
};
struct LinearizePipeline {
  Func sum, index, hit;
  Expr step;  // from one position's coordinates to the next
};
struct GroupedPipeline {
  Func total;
  Var vector;
  RDom updates;
  Func out;
  RDom domain;
};
void schedule_pipeline(ElementsPipeline& p, const Tuning& tuning);
void schedule_pipeline(RowsPipeline& p, const Tuning& tuning);
void schedule_pipeline(LinearizePipeline& p, const Tuning& tuning);
void schedule_pipeline(GroupedPipeline& p, const Tuning& tuning);

}  // namespace strew
