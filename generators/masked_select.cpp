#include "generators/kernel.h"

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
    const Tiling tiling = one_tile(mask.width(), tuned()["lanes"]);

    const Func values = tiled(broadcast(self), tiling);
    const Func flags = tiled(broadcast(mask), tiling);
    const PrefixScan scan = prefix_scan(flags, tiling);

    // Unwanted lanes are written too, where the next true position overwrites them.
    const RDom r = tiling.domain();
    const auto slot = [](const Expr& at) { return unsafe_promise_clamped(at, 0, 1 << 30); };
    Compaction compaction;
    if (tuned().movement() == Movement::direct) {
      const Expr earlier = scan.start(r.y, r.z) + (scan.within(r.x, r.y, r.z) - min(flags(r.x, r.y, r.z), 1));
      write_at(out, {slot(earlier)}, values(r.x, r.y, r.z));
    } else {
      compaction = compact(values, flags, scan);
      write_at(out, {slot(scan.start(r.y, r.z)) + r.x}, compaction.packed.result()(r.x, r.y, r.z));
    }
    count() = scan.start(tiling.groups, 0);
    apply_schedule(MaskedSelectPipeline{scan, compaction, out, r});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskedSelect, masked_select)
