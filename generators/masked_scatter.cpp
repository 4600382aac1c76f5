#include "generators/gpu_kernel.h"

namespace strew {
namespace {

struct Stages {
  PrefixScan scan;
  LaneSteps gathered;
  Func merged;
};

// The op, for every target. `Layout` says how a target's buffers hold row-major positions.
template <class Layout>
Stages masked_scatter(const Layout& layout, const ImageParam& self, const ImageParam& mask,
                      const Source& source, const Func& tile_start, Movement movement) {
  const Func kept = broadcast(self, layout);
  const Func flags = broadcast(mask, layout);
  const PrefixScan scan = prefix_scan(flags, layout, tile_start);
  const LaneSteps gathered = gather(source, scan, movement);
  return {scan, gathered, select(flags, gathered.result(), kept, scan.tiling.bytewise)};
}

template <class Derived>
class MaskedScatter : public Kernel<Derived> {
 public:
  Halide::GeneratorInput<Halide::Buffer<void, 1>> self{"self"};
  Halide::GeneratorInput<Halide::Buffer<uint8_t, 1>> mask{"mask"};
  Halide::GeneratorInput<Halide::Buffer<void, 1>> source{"source"};
  Halide::GeneratorOutput<Halide::Buffer<void, 1>> out{"out"};

  void configure() { this->set_types(this->storage(), self, source, out); }

 protected:
  MaskedScatterPipeline compose(const Tiling& tiling, const Func& tile_start) {
    this->start_at_zero(self, mask, source, out);
    const auto read = [&](const Expr& start, const Expr& offset) -> Expr {
      return source(unsafe_promise_clamped(start, 0, source.width() - tiling.lanes) + offset);
    };
    const Stages stages = masked_scatter(tiling, self, mask, read, tile_start, this->tuned().movement());
    const RDom r = tiling.domain();
    Lookahead ahead(tiling, this->tuned()["prefetch_bytes"]);
    const Func hints =
        ahead.along(mask).along(self).along(out).along(source, stages.scan.start(group, tile)).hints();
    write_at(out, {tiling.position(r.x, r.y, r.z)}, after(hints(r.y, r.z), stages.merged(r.x, r.y, r.z)));
    return {stages.scan, stages.gathered, {out, r, hints}};
  }
};

// One tile, for the runtime. `used` receives the number of source elements that it took.
class MaskedScatterTile : public MaskedScatter<MaskedScatterTile> {
 public:
  Output<int32_t> used{"used"};

  void generate() {
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"], tuned().bytewise());
    const MaskedScatterPipeline pipeline = compose(tiling, Func());
    used() = pipeline.scan.total(0);
    apply_schedule(pipeline);
  }
};

// A whole array, for apps that call a kernel directly.
class MaskedScatterArray : public MaskedScatter<MaskedScatterArray> {
 public:
  void generate() {
    const int lanes = tuned()["lanes"];
    const Tiling tiling{lanes, kTileStep / lanes, out.width() / kTileStep};
    add_requirement(out.width() % kTileStep == 0, "the length of out must be a multiple of", kTileStep);

    const TileCounts tiles = count_tiles(broadcast(mask), kTileStep);
    const RDom t(0, tiling.tiles, "t");
    Func starts("starts"), checked_starts("checked_starts");
    starts(tile) = 0;
    starts(t + 1) = starts(t) + tiles.counts(t);
    const Expr total = starts(tiling.tiles);
    checked_starts(tile) = require(total <= source.width() - kTileStep, starts(tile), "source must hold",
                                   kTileStep, "elements more than the", total, "that mask takes");
    apply_schedule(MaskedScatterArrayPipeline{compose(tiling, checked_starts), tiles, starts});
  }
};

// A block for each tile. `starts` has the true positions before each, and `source` has a stride of `step`.
class GpuMaskedScatter : public GuardedGpuKernel<GpuMaskedScatter> {
 public:
  Input<GpuBuffer> self{"self"};
  Input<GpuMask> mask{"mask"};
  Input<Buffer<int64_t, 1>> starts{"starts"};
  Input<GpuBuffer> source{"source"};
  Input<int64_t> step{"step"};
  Input<int64_t> last{"last"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), self, source, out); }

  void generate() {
    declare(self, mask, source, out);
    const BlockTiling tiling = block_tiling(mask);
    const auto read = [&](const Expr& start, const Expr& offset) -> Expr {
      return source(at_offset(min(start + offset, last) * step));
    };
    const Stages stages = masked_scatter(tiling, self, mask, read, starts, Movement::direct);
    const RDom r = guarded(tiling);
    write_at(out, tiling.address(out, r), stages.merged(r.x, r.y, r.z));
    apply_schedule(GpuScanPipeline{stages.scan, stages.gathered.steps, out, r, wide, wide});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskedScatterTile, masked_scatter)
HALIDE_REGISTER_GENERATOR(strew::MaskedScatterArray, masked_scatter_array)
HALIDE_REGISTER_GENERATOR(strew::GpuMaskedScatter, gpu_masked_scatter)
