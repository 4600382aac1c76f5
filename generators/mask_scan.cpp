#include "generators/gpu_kernel.h"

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
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"], false);
    const PrefixScan scan = prefix_scan(broadcast(mask, tiling), tiling);

    const RDom r = tiling.domain();
    const Expr group_start = cast(storage(), start) + cast(storage(), scan.start(r.y, r.z));
    const Func hints = Lookahead(tiling, tuned()["prefetch_bytes"]).along(mask).along(out).hints();
    write_at(out, {tiling.position(r.x, r.y, r.z)},
             after(hints(r.y, r.z), group_start + scan.within(r.x, r.y, r.z)));
    count() = scan.total(0);
    apply_schedule(MaskScanPipeline{scan, {out, r, hints}});
  }
};

// The number of true positions, among a multiple of kTileStep.
class MaskCount : public Kernel<MaskCount> {
 public:
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Output<int32_t> count{"count"};

  void generate() {
    start_at_zero(mask);
    const std::vector<Band> bands = disjoint_bands(mask, std::vector{tuned()["vector_bytes"]});
    Func in_lane("in_lane"), total("total");
    in_lane(lane) = cast<uint16_t>(0);
    for (const Band& band : bands) {
      in_lane(band.domain.x) +=
          streaming(band, mask, tuned()["prefetch_bytes"], cast<uint16_t>(min(mask(band.column()), 1)));
    }
    const RDom lanes(0, bands[0].lanes, "lanes");
    total() += cast<int32_t>(in_lane(lanes));
    count() = total();
    apply_schedule(ReductionPipeline{in_lane, bands, total, lanes});
  }
};

// A block for each tile. With `slots`, a true position gets the count before it, and a false one -1.
class GpuMaskScan : public GuardedGpuKernel<GpuMaskScan> {
 public:
  Input<GpuMask> mask{"mask"};
  Input<Buffer<int64_t, 1>> starts{"starts"};
  Input<int32_t> slots{"slots"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), out); }

  void generate() {
    declare(mask, out);
    const BlockTiling tiling = block_tiling(mask);
    const PrefixScan scan = prefix_scan(broadcast(mask, tiling), tiling, starts);
    const Expr count = cast(storage(), scan.start(group, tile) + scan.within(lane, group, tile));
    Func result("result");
    result(lane, group, tile) =
        Halide::select(slots == 0, count, scan.is_true(lane, group, tile), count - 1, -1);

    const RDom r = guarded(tiling);
    write_at(out, tiling.address(out, r), result(r.x, r.y, r.z));
    apply_schedule(GpuScanPipeline{scan, {result}, out, r, wide, wide});
  }
};

// The true positions of each tile.
class GpuMaskCount : public GpuKernel<GpuMaskCount> {
 public:
  Input<GpuMask> mask{"mask"};
  Output<Buffer<int64_t, 1>> counts{"counts"};

  void generate() {
    declare(mask);
    const BlockTiling tiling = block_tiling(mask);
    const PrefixScan scan = prefix_scan(broadcast(mask, tiling), tiling);
    const RDom r(0, 1, 0, 1, 0, tiling.tiles, "r");
    write_at(counts, {r.z}, cast<int64_t>(scan.total(r.z)));
    apply_schedule(GpuScanPipeline{scan, {}, counts, r, wide, false});
  }
};

// Scans the tiles' counts, a block for each kGpuCountTile of them. With kSums it gives each block's sum.
// Otherwise it gives the sum before each count and after the last, starting each block from `starts`, if any.
template <bool kSums>
class GpuScanCounts : public GpuKernel<GpuScanCounts<kSums>> {
 public:
  Halide::GeneratorInput<Halide::Buffer<int64_t, 1>> counts{"counts"};
  Halide::GeneratorInput<Halide::Buffer<int64_t, 1>> starts{"starts"};
  Halide::GeneratorOutput<Halide::Buffer<int64_t, 1>> out{"out"};

  void generate() {
    this->start_at_zero(counts, starts, out);
    const Expr zero = Halide::cast<int64_t>(0), position = tile * kGpuCountTile + group;
    Func values("values");
    values(group, tile) =
        Halide::select(position < counts.width(), counts(min(position, counts.width() - 1)), zero);
    const RunningTotal total = running_total(values, kGpuCountTile, Summing::log_steps);

    RDom r(0, 1, 0, kSums ? 1 : kGpuCountTile, 0, counts.width() / kGpuCountTile + 1, "r");
    if (kSums) {
      write_at(out, {r.z}, total.before(kGpuCountTile, r.z));
    } else {
      r.where(r.z * kGpuCountTile + r.y <= counts.width());
      write_at(out, {r.z * kGpuCountTile + r.y},
               branch(starts.width() > 0, starts(r.z), zero) + total.before(r.y, r.z));
    }
    this->apply_schedule(GpuTotalPipeline{total, kGpuCountTile, out, r});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskScan, mask_scan)
HALIDE_REGISTER_GENERATOR(strew::MaskCount, mask_count)
HALIDE_REGISTER_GENERATOR(strew::GpuMaskScan, gpu_mask_scan)
HALIDE_REGISTER_GENERATOR(strew::GpuMaskCount, gpu_mask_count)
HALIDE_REGISTER_GENERATOR(strew::GpuScanCounts<true>, gpu_sum_counts)
HALIDE_REGISTER_GENERATOR(strew::GpuScanCounts<false>, gpu_scan_counts)
