#include "generators/kernel.h"

namespace strew {
namespace {

// One tile of mask_scan, counting on from `start`. `count` receives the tile's own total.
class MaskScan : public Kernel<MaskScan> {
 public:
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Input<int64_t> start{"start"};
  Output<Buffer<void, 1>> out{"out"};
  Output<int32_t> count{"count"};

  void configure() { set_types(storage(), out); }

  void generate() {
    start_at_zero(mask, out);
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"]);
    const PrefixScan scan = prefix_scan(tiled(broadcast(mask), tiling), tiling);

    const RDom r = tiling.domain();
    const Expr group_start = cast(storage(), start) + cast(storage(), scan.start(r.y, r.z));
    write_at(out, {tiling.position(r.x, r.y, r.z)}, group_start + scan.within(r.x, r.y, r.z));
    count() = scan.start(tiling.groups, 0);
    apply_schedule(MaskScanPipeline{scan, out, r});
  }
};

// The number of true positions.
class MaskCount : public Kernel<MaskCount> {
 public:
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Output<int32_t> count{"count"};

  void generate() {
    start_at_zero(mask);
    const TileCounts whole = count_tiles(broadcast(mask), mask.width());
    count() = whole.counts(0);
    apply_schedule(ReductionPipeline{whole.counts, whole.domain, 1});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskScan, mask_scan)
HALIDE_REGISTER_GENERATOR(strew::MaskCount, mask_count)
