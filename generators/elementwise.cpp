// The ops that are the broadcast and select stages alone.
#include "generators/kernel.h"

namespace strew {
namespace {

// A copy between any strides. The runtime also stages operands with it, so other kernels see dense data.
template <bool kTransposed>
class Broadcast : public Kernel<Broadcast<kTransposed>> {
 public:
  Halide::GeneratorInput<Halide::Buffer<void, 3>> self{"self"};
  Halide::GeneratorOutput<Halide::Buffer<void, 3>> out{"out"};

  void configure() { this->set_types(this->storage(), self, out); }

  void generate() {
    this->start_at_zero(self, out);
    this->allow_any_strides(out);
    out(x, y, z) = broadcast(self)(x, y, z);
    if (kTransposed) interleave_in_blocks(this->get_pipeline());
    this->apply_schedule(BroadcastPipeline{self, out, kTransposed});
  }
};

// Each value has a stride of one, or of zero for a scalar.
class Where : public Kernel<Where> {
 public:
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Input<Buffer<void, 1>> if_true{"if_true"};
  Input<Buffer<void, 1>> if_false{"if_false"};
  Output<Buffer<void, 1>> out{"out"};

  void configure() { set_types(storage(), if_true, if_false, out); }

  void generate() {
    start_at_zero(mask, if_true, if_false, out);
    allow_any_strides(if_true, if_false);
    const Func selected = select(broadcast(mask), broadcast(if_true), broadcast(if_false));
    const int widest = tuned().vector_lanes(storage()) * tuned()["unroll"], narrow = 8;
    const std::vector<Band> bands =
        overlapping_bands(out, widest > 2 * narrow ? std::vector{widest, narrow, 1} : std::vector{widest, 1});
    leave_undefined(out, 1, storage());
    for (const Band& band : bands) {
      Expr value = selected(band.column());
      for (const OutputImageParam& stream :
           std::vector<OutputImageParam>{ImageParam(mask), ImageParam(if_true), ImageParam(if_false), out}) {
        value = streaming(band, stream, tuned()["prefetch_bytes"], value);
      }
      out(band.column()) = value;
    }
    apply_schedule(WherePipeline{if_true, if_false, out, bands});
  }
};

// Pads rows as a masked load. The load reaches into the neighbouring rows, which must be readable.
class ConstantPad : public Kernel<ConstantPad> {
 public:
  Input<Buffer<void, 3>> self{"self"};
  Input<int32_t> before{"before"};
  Input<Buffer<void, 0>> value{"value"};
  Output<Buffer<void, 3>> out{"out"};

  void configure() { set_types(storage(), self, value, out); }

  void generate() {
    start_at_zero(self, out);
    Func inside("inside"), loaded("loaded"), fill("fill");
    inside(x) = cast<uint8_t>(cast<uint32_t>(x - before) < cast<uint32_t>(self.width()));
    Func flags("flags");
    flags(x, y, z) = inside(x);
    loaded(x, y, z) = self(x - before, y, z);
    fill(x, y, z) = value();
    out(x, y, z) = select(flags, loaded, fill)(x, y, z);
    apply_schedule(PadPipeline{inside, out});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::Broadcast<false>, broadcast)
HALIDE_REGISTER_GENERATOR(strew::Broadcast<true>, broadcast_transposed)
HALIDE_REGISTER_GENERATOR(strew::Where, where)
HALIDE_REGISTER_GENERATOR(strew::ConstantPad, constant_pad)
