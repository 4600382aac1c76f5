// The ops that are the broadcast and select stages alone.
#include "generators/kernel.h"

namespace strew {
namespace {

// A copy between any strides. The runtime also stages operands with it, so other kernels see dense data.
class Broadcast : public Kernel<Broadcast> {
 public:
  Input<Buffer<void, 3>> self{"self"};
  Output<Buffer<void, 3>> out{"out"};

  void configure() { set_types(storage(), self, out); }

  void generate() {
    start_at_zero(self, out);
    allow_any_strides(out);
    out(x, y, z) = broadcast(self)(x, y, z);
    apply_schedule(BroadcastPipeline{self, out});
  }
};

// The same where `self` is dense along y and `out` along x. Each is prefetched some bytes ahead.
class BroadcastTransposed : public Kernel<BroadcastTransposed> {
 public:
  Input<Buffer<void, 3>> self{"self"};
  Input<int32_t> self_ahead{"self_ahead"};
  Input<int32_t> out_ahead{"out_ahead"};
  Output<Buffer<void, 3>> out{"out"};

  void configure() { set_types(storage(), self, out); }

  void generate() {
    start_at_zero(self, out);
    self.dim(1).set_stride(1);
    out(x, y, z) = broadcast(self)(x, y, z);
    interleave_in_blocks(get_pipeline());
    prefetch_vectors(get_pipeline(), {{ImageParam(self), self_ahead}, {out, out_ahead}});
    apply_schedule(TransposedPipeline{self, out});
  }
};

// A copy to every second, third or fourth element, from a dense row or a scalar. The elements between are
// masked off, not rewritten.
class BroadcastStepped : public Kernel<BroadcastStepped> {
 public:
  Input<Buffer<void, 3>> self{"self"};
  Input<int32_t> step{"step"};
  Output<Buffer<void, 3>> out{"out"};  // dense, with the elements between

  void configure() { set_types(storage(), self, out); }

  void generate() {
    start_at_zero(self, out);
    allow_any_strides(self);
    leave_undefined(out, 3, storage());
    const int lanes = kShuffleBytes / storage().bytes();
    SteppedPipeline pipeline{self, out, {}, {}};
    for (int stride = 2; stride <= kMostVectorStep; ++stride) {
      const Var vector("vector");
      const auto first = [&](const Expr& v) { return min(v * lanes, self.width() - lanes); };
      Func loaded("loaded");
      loaded(lane, vector, y, z) = self(first(vector) + lane, y, z);
      RDom r(0, lanes * stride, 0, (self.width() + lanes - 1) / lanes, 0, self.height(), 0,
             Halide::select(step == stride, self.channels(), 0), "r");
      r.where(r.x % stride == 0);
      out(first(r.y) * stride + r.x, r.z, r.w) = loaded(r.x / stride, r.y, r.z, r.w);
      pipeline.loaded.push_back(loaded);
      pipeline.domains.push_back(r);
    }
    apply_schedule(pipeline);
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

// The same for any strides, an element at a time.
class WhereStrided : public Kernel<WhereStrided> {
 public:
  Input<Buffer<uint8_t, 3>> mask{"mask"};
  Input<Buffer<void, 3>> if_true{"if_true"};
  Input<Buffer<void, 3>> if_false{"if_false"};
  Output<Buffer<void, 3>> out{"out"};

  void configure() { set_types(storage(), if_true, if_false, out); }

  void generate() {
    start_at_zero(mask, if_true, if_false, out);
    allow_any_strides(out);
    out(x, y, z) = select(broadcast(mask), broadcast(if_true), broadcast(if_false))(x, y, z);
    apply_schedule(StridedPipeline{mask, if_true, if_false, out});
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
    // Narrower elements must be dense.
    if (storage().bytes() >= 4) allow_any_strides(self);
    Func inside("inside"), loaded("loaded"), fill("fill");
    inside(x) = cast<uint8_t>(cast<uint32_t>(x - before) < cast<uint32_t>(self.width()));
    Func flags("flags");
    flags(x, y, z) = inside(x);
    loaded(x, y, z) = self(x - before, y, z);
    fill(x, y, z) = value();
    out(x, y, z) = select(flags, loaded, fill)(x, y, z);
    apply_schedule(PadPipeline{self, inside, out});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::Broadcast, broadcast)
HALIDE_REGISTER_GENERATOR(strew::BroadcastTransposed, broadcast_transposed)
HALIDE_REGISTER_GENERATOR(strew::BroadcastStepped, broadcast_stepped)
HALIDE_REGISTER_GENERATOR(strew::Where, where)
HALIDE_REGISTER_GENERATOR(strew::WhereStrided, where_strided)
HALIDE_REGISTER_GENERATOR(strew::ConstantPad, constant_pad)
