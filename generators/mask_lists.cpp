// Kernels that say where a mask is true, for the forms that skip its false positions.
#include <bit>

#include "generators/kernel.h"

namespace strew {
namespace {

constexpr int kByteValues = 256;

// A bit for each position, in words of kTileStep. It counts those that are set, and those that differ from
// the one before within their word.
class MaskBits : public Kernel<MaskBits> {
 public:
  Input<Buffer<uint8_t, 1>> mask{"mask"};
  Output<Buffer<uint64_t, 1>> bits{"bits"};
  Output<int32_t> trues{"trues"};
  Output<int32_t> changes{"changes"};

  void generate() {
    start_at_zero(mask, bits);
    const RDom word(0, mask.width() / kTileStep, "word");
    write_at(bits, {word},
             prefetching(address_of(mask, {word * kTileStep}) + tuned()["prefetch_bytes"],
                         nonzero_bits(mask(word * kTileStep))));
    Func totals("totals");
    totals() = {0, 0};
    const Expr set = bits(word), changed = (set ^ (set << 1)) >> 1;
    totals() = {totals()[0] + cast<int32_t>(popcount(set)), totals()[1] + cast<int32_t>(popcount(changed))};
    trues() = totals()[0];
    changes() = totals()[1];
    expand_nonzero_bits(get_pipeline());
    apply_schedule(ScalarPipeline{{bits, totals}});
  }
};

// The positions of the bits that are set, a byte at a time from a table. It may write 8 past their `count`.
class MaskPositions : public Kernel<MaskPositions> {
 public:
  Input<Buffer<uint8_t, 1>> bits{"bits"};
  Output<Buffer<uint16_t, 1>> out{"out"};
  Output<int32_t> count{"count"};

  void generate() {
    start_at_zero(bits, out);
    Halide::Buffer<uint16_t> lanes_of(8, kByteValues, "lanes_of");
    Halide::Buffer<int32_t> count_of(kByteValues, "count_of");
    lanes_of.fill(0);
    for (int byte = 0; byte < kByteValues; ++byte) {
      int found = 0;
      for (unsigned left = byte; left != 0; left &= left - 1)
        lanes_of(found++, byte) = std::countr_zero(left);
      count_of(byte) = found;
    }

    const Tiling tiling = one_tile(bits.width() * 8, 8, false);
    Func counts("counts");
    counts(group, tile) = count_of(cast<int32_t>(bits(group)));
    const Func before = running_total(counts, tiling.groups, Summing::serial).before;
    const RDom r = tiling.domain();
    write_at(out, {unsafe_promise_clamped(before(r.y, 0), 0, kMaxTile) + r.x},
             lanes_of(r.x, cast<int32_t>(bits(r.y))) + cast<uint16_t>(r.y * 8));
    count() = before(tiling.groups, 0);
    apply_schedule(PositionsPipeline{before, out, r});
  }
};

// The offsets of row-major positions, counted from `first`, in an array whose dims are listed innermost
// first.
class Unravel : public Kernel<Unravel> {
 public:
  Input<Buffer<uint16_t, 1>> positions{"positions"};
  Input<int32_t> first{"first"};
  Input<Buffer<int32_t, 1>> extents{"extents"};
  Input<Buffer<int32_t, 1>> strides{"strides"};
  Input<int32_t> origin{"origin"};
  Output<Buffer<int64_t, 1>> offsets{"offsets"};

  void generate() {
    start_at_zero(positions, extents, strides, offsets);
    const Expr outermost = extents.width() - 1;
    const RDom dim(0, outermost, "dim");
    Func state("state");
    state(x) = {first + positions(x), origin};
    const Expr rest = state(x)[0];
    // The half keeps the product clear of every integer, so its rounding does no harm.
    const Expr outer = cast<int32_t>((cast<double>(rest) + 0.5F) * (Expr(1.0) / extents(dim)));
    state(x) = {outer, state(x)[1] + (rest - outer * extents(dim)) * strides(dim)};
    offsets(x) = cast<int64_t>(state(x)[1] + rest * strides(outermost));
    apply_schedule(UnravelPipeline{state, offsets});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::MaskBits, mask_bits)
HALIDE_REGISTER_GENERATOR(strew::MaskPositions, mask_positions)
HALIDE_REGISTER_GENERATOR(strew::Unravel, unravel)
