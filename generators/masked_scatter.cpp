#include "generators/kernel.h"

namespace strew {
namespace {

template <class Derived>
class MaskedScatter : public Kernel<Derived> {
 public:
  Halide::GeneratorInput<Halide::Buffer<void>> self{"self"};
  Halide::GeneratorInput<Halide::Buffer<uint8_t>> mask{"mask"};
  Halide::GeneratorInput<Halide::Buffer<void, 1>> source{"source"};
  Halide::GeneratorOutput<Halide::Buffer<void, 1>> out{"out"};

  void configure() {
    this->set_types(this->storage(), self, source, out);
    self.set_dimensions(1);
    mask.set_dimensions(1);
  }

 protected:
  MaskedScatterPipeline compose(const Tiling& tiling, const Func& tile_start) {
    this->start_at_zero(self, mask, source, out);

    const Func kept = tiled(broadcast(self), tiling);
    const Func flags = tiled(broadcast(mask), tiling);
    const PrefixScan scan = prefix_scan(flags, tiling, tile_start);
    const LaneSteps gathered = gather(source, scan, this->tuned().movement());
    const Func merged = select(flags, gathered.result(), kept);

    const RDom r = tiling.domain();
    write_at(out, {tiling.position(r.x, r.y, r.z)}, merged(r.x, r.y, r.z));
    return {scan, gathered, out, r};
  }
};

// One tile, for the runtime. `used` receives the number of source elements that it took.
class MaskedScatterTile : public MaskedScatter<MaskedScatterTile> {
 public:
  Output<int32_t> used{"used"};

  void generate() {
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"]);
    const MaskedScatterPipeline pipeline = compose(tiling, Func());
    used() = pipeline.scan.start(tiling.groups, 0);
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

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskedScatterTile, masked_scatter)
HALIDE_REGISTER_GENERATOR(strew::MaskedScatterArray, masked_scatter_array)
