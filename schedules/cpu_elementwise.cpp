#include <set>

#include "schedules/schedules.h"

namespace strew {
namespace {

using Halide::Stage;
using Halide::TailStrategy;

// The last vector overlaps the one before, so there is no tail.
void vectorize_from(Stage stage, const Expr& width, int lanes) {
  stage.specialize(width >= lanes).vectorize(x, lanes, TailStrategy::ShiftInwards).never_partition_all();
}

// Vectorises x as widely as the row allows.
void vectorize_rows(Stage stage, const Expr& width, int widest) {
  for (int lanes = std::max(widest, kShortRow); lanes >= kShortRow; lanes /= 2) {
    // Two vectors need no loop.
    stage.specialize(width > lanes && width <= 2 * lanes)
        .vectorize(x, lanes, TailStrategy::ShiftInwards)
        .unroll(x, 2, TailStrategy::RoundUp)
        .never_partition_all();
    if (lanes >= widest) vectorize_from(stage, width, lanes);
  }
  for (int lanes = 2; lanes <= kShortRow; ++lanes) {
    stage.specialize(width == lanes).vectorize(x, lanes, TailStrategy::RoundUp);
  }
}

}  // namespace

// Takes the largest tile that fits. Its rows are loaded as vectors down y, and interleaved in registers.
void schedule_pipeline(TransposedPipeline& p, const Tuning& tuning) {
  const OutputImageParam out = p.out.output_buffer();
  const int bytes = p.out.type().bytes(), widest = std::max(kShuffleBytes / bytes, 2 * kLeastTransposed);
  const Var xi("xi"), yi("yi"), step("step");
  for (const int width : halves(widest)) {
    for (const int height : halves(std::max(tuning.vector_lanes(p.out.type()), kLeastTransposed))) {
      if (std::min(width, height) < kLeastTransposed) continue;
      Stage tiled = p.out.specialize(out.width() >= width && out.height() >= height);
      tiled.tile(x, y, xi, yi, width, height, TailStrategy::ShiftInwards)
          .vectorize(xi)
          .unroll(yi)
          .never_partition_all();
      // A narrow tile means few steps along x, so the inner loop runs down y.
      if (width < widest) tiled.reorder(y, x);
      tiled.rename(width < widest ? y : x, step);
    }
  }
  p.out.specialize_fail("no tile fits");
  p.out.rename(x, step);
  Func loaded = p.self.in();
  const std::vector<Var> at = loaded.args();
  Func flipped = loaded.in();
  loaded.compute_at(p.out, step).reorder_storage(at[1], at[0], at[2]).vectorize(at[1]).unroll(at[0]);
  flipped.compute_at(p.out, step).vectorize(at[1]).unroll(at[0]);
}

void schedule_pipeline(BroadcastPipeline& p, const Tuning& tuning) {
  const OutputImageParam out = p.out.output_buffer();
  const auto step = [](const OutputImageParam& buffer, int dim) { return buffer.dim(dim).stride(); };
  // Forms that shuffle have several vectors in flight, so theirs are narrower.
  const int fewest = kShuffleBytes / p.out.type().bytes(),
            most = std::max(fewest, tuning.vector_lanes(p.out.type()) / 2);

  // Rows of a few elements, such as channels-last pixels, are interleaved from vectors that run down y.
  for (int width = 2; width < kShortRow; ++width) {
    for (const int lanes : std::set<int, std::greater<>>{width <= kMostVectorStep ? most : fewest, fewest}) {
      p.out
          .specialize(out.width() == width && step(out, 0) == 1 && step(out, 1) == width &&
                      step(p.self, 1) == 1 && out.height() >= lanes)
          .unroll(x, width, TailStrategy::RoundUp)
          .vectorize(y, lanes, TailStrategy::ShiftInwards)
          .never_partition_all();
    }
  }
  // A row of 16 bytes is one move, so it is the loop outside it that is unrolled.
  if (p.out.type().bytes() == 8) {
    Stage pairs = p.out.specialize(out.width() == 2 && step(out, 0) == 1 && step(p.self, 0) == 1);
    pairs.vectorize(x, 2, TailStrategy::RoundUp);
    const Expr repeats = step(p.self, 1) == 0 && step(out, 1) == 2;
    pairs.specialize(repeats && out.height() >= 4)
        .vectorize(y, 4, TailStrategy::ShiftInwards)
        .never_partition_all();
    for (int height = 2; height < kShortRow; ++height)
      pairs.specialize(out.height() == height).unroll(y, height, TailStrategy::RoundUp);
    pairs.unroll(y, 4, TailStrategy::GuardWithIf);
  }
  for (const int stride : {1, 0}) {
    vectorize_rows(p.out.specialize(step(out, 0) == 1 && step(p.self, 0) == stride), out.width(),
                   tuning.vector_lanes(p.out.type()));
  }
  for (int stride = -1; stride <= kMostVectorStep; ++stride) {
    if (stride == 0 || stride == 1) continue;
    for (const int lanes : std::set<int, std::greater<>>{most, fewest}) {
      p.out.specialize(step(out, 0) == 1 && step(p.self, 0) == stride && out.width() >= lanes)
          .vectorize(x, lanes, TailStrategy::ShiftInwards)
          .never_partition_all();
    }
  }
  for (int width = 2; width < kShortRow; ++width)
    p.out.specialize(out.width() == width).unroll(x, width, TailStrategy::RoundUp);
  // Each unrolled step takes a register for each stride that is not known.
  for (const Expr& known : {step(p.self, 0) == 1, step(p.self, 0) == 0, step(out, 0) == 1}) {
    p.out.specialize(known).unroll(x, 4, TailStrategy::GuardWithIf);
  }
  p.out.unroll(x, 2, TailStrategy::GuardWithIf);
}

void schedule_pipeline(SteppedPipeline& p, const Tuning& /*tuning*/) {
  for (int i = 0; i < std::ssize(p.domains); ++i) {
    p.out.update(i).allow_race_conditions().vectorize(p.domains[i].x).never_partition_all();
    Func loaded = p.loaded[i];
    loaded.compute_at(p.out, p.domains[i].y).store_in(Halide::MemoryType::Register).vectorize(lane);
    for (const int stride : {1, 0}) loaded.specialize(p.self.dim(0).stride() == stride);
    loaded.specialize_fail("self is neither dense nor a scalar");
  }
}

void schedule_pipeline(StridedPipeline& p, const Tuning& /*tuning*/) {
  if (p.out.type().bytes() < 8) return;
  // The two halves of a 16-byte element.
  const OutputImageParam out = p.out.output_buffer();
  p.out
      .specialize(out.width() == 2 && out.dim(0).stride() == 1 && p.mask.dim(0).stride() == 0 &&
                  p.if_true.dim(0).stride() == 1 && p.if_false.dim(0).stride() == 1)
      .vectorize(x, 2, TailStrategy::RoundUp);
}

void schedule_pipeline(WherePipeline& p, const Tuning& /*tuning*/) {
  for (int i = 0; i < std::ssize(p.bands); ++i) {
    schedule_band(p.out.update(i), p.bands[i]);
    if (p.bands[i].lanes == 1) continue;
    for (const int true_stride : {1, 0}) {
      for (const int false_stride : {1, 0}) {
        p.out.update(i).specialize(p.if_true.dim(0).stride() == true_stride &&
                                   p.if_false.dim(0).stride() == false_stride);
      }
    }
  }
}

void schedule_pipeline(PadPipeline& p, const Tuning& tuning) {
  p.inside.compute_root().store_in(Halide::MemoryType::Stack).bound_storage(x, kMaxPaddedRow + 16);
  p.inside.vectorize(x, 16, TailStrategy::RoundUp);
  const Expr width = p.out.output_buffer().width();
  if (p.out.type().bytes() >= 4) {
    Stage strided = p.out.specialize(p.self.dim(0).stride() != 1);
    for (int lanes = 2; lanes <= kShortRow; ++lanes)
      strided.specialize(width == lanes).vectorize(x, lanes, TailStrategy::RoundUp);
  }
  vectorize_rows(p.out.specialize(p.self.dim(0).stride() == 1), width, tuning.vector_lanes(p.out.type()));
}

void schedule_pipeline(ConversionPipeline& p, const Tuning& tuning) {
  const Expr width = p.out.output_buffer().width();
  const int lanes = tuning.vector_lanes(Halide::Float(32));
  if (p.option.defined()) vectorize_from(p.out.specialize(p.option), width, lanes);
  vectorize_from(p.out, width, lanes);
}

void schedule_pipeline(ReductionPipeline& p, const Tuning& /*tuning*/) {
  p.in_lane.compute_root().bound(lane, 0, p.bands[0].lanes).vectorize(lane);
  for (int i = 0; i < std::ssize(p.bands); ++i) schedule_band(p.in_lane.update(i), p.bands[i]);
  p.total.compute_root().update().atomic().vectorize(p.lanes.x);
}

}  // namespace strew
