#include "generators/gpu_kernel.h"

namespace strew {
namespace {

// One tile of masked_select. It may write a group past the `count` elements that it packs into `out`.
class MaskedSelect : public Kernel<MaskedSelect> {
 public:
  Input<Buffer<void, 1>> self{"self"};
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Output<Buffer<void, 1>> out{"out"};
  Output<int32_t> count{"count"};

  void configure() { set_types(storage(), self, out); }

  void generate() {
    start_at_zero(self, mask, out);
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"], tuned().bytewise());

    const Func values = broadcast(self, tiling);
    const Func flags = broadcast(mask, tiling);
    const PrefixScan scan = prefix_scan(flags, tiling);

    // Unwanted lanes are written too, where the next true position overwrites them.
    const RDom r = tiling.domain();
    const auto slot = [](const Expr& at) { return unsafe_promise_clamped(at, 0, 1 << 30); };
    Lookahead ahead(tiling, tuned()["prefetch_bytes"]);
    const Func hints = ahead.along(mask).along(self).along(out, scan.start(group, tile)).hints();
    Compaction compaction;
    if (tuned().movement() == Movement::direct) {
      const Expr earlier = scan.start(r.y, r.z) + (scan.within(r.x, r.y, r.z) - min(flags(r.x, r.y, r.z), 1));
      write_at(out, {slot(earlier)}, after(hints(r.y, r.z), values(r.x, r.y, r.z)));
    } else {
      compaction = compact(values, flags, scan);
      write_at(out, {slot(scan.start(r.y, r.z)) + r.x},
               after(hints(r.y, r.z), compaction.packed.result()(r.x, r.y, r.z)));
    }
    count() = scan.total(0);
    apply_schedule(MaskedSelectPipeline{scan, compaction, {out, r, hints}});
  }
};

// A block for each tile. `starts` has the true positions before each, and `out` has a stride of `step`.
class GpuMaskedSelect : public GuardedGpuKernel<GpuMaskedSelect> {
 public:
  Input<GpuBuffer> self{"self"};
  Input<GpuMask> mask{"mask"};
  Input<Buffer<int64_t, 1>> starts{"starts"};
  Input<int64_t> step{"step"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), self, out); }

  void generate() {
    declare(self, mask, out);
    const BlockTiling tiling = block_tiling(mask);
    const Func values = broadcast(self, tiling);
    const PrefixScan scan = prefix_scan(broadcast(mask, tiling), tiling, starts);

    RDom r = guarded(tiling);
    r.where(scan.is_true(r.x, r.y, r.z));
    write_at(out, at_offset((scan.start(r.y, r.z) + scan.within(r.x, r.y, r.z) - 1) * step),
             values(r.x, r.y, r.z));
    apply_schedule(GpuScanPipeline{scan, {}, out, r, wide, false, values});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskedSelect, masked_select)
HALIDE_REGISTER_GENERATOR(strew::GpuMaskedSelect, gpu_masked_select)
