#include "generators/gpu_layout.h"

#include "generators/intrinsics.h"

namespace strew {
namespace {

using Halide::cast;

constexpr int kLowMask = (1 << kGpuOffsetBits) - 1;

Expr extent_of(const OutputImageParam& shape, int loop, int lanes) {
  return shape.dim(2 + loop).extent() / (loop == 0 ? lanes : 1);
}

// A GPU has no divide instruction. divide_on_host() leaves it a multiplication and a shift, which are exact
// for a dividend below 2^31.
Expr divide(const Expr& dividend, const Expr& divisor) {
  const Expr shift = cast<uint64_t>(62 - count_leading_zeros(2 * divisor - 1));
  const Expr multiplier = cast<uint32_t>((cast<uint64_t>(1) << shift) / divisor + 1);
  return cast<uint32_t>(cast<uint64_t>(dividend) * cast<uint64_t>(multiplier) >> shift);
}

// Rounding to the lanes changes nothing, but shows Halide that the access is aligned.
std::vector<Expr> vector_at(const Expr& offset, const Expr& lane, int lanes) {
  const Expr low = unsafe_promise_clamped(cast<int32_t>(offset & kLowMask), 0, kLowMask);
  const Expr high = unsafe_promise_clamped(cast<int32_t>(offset >> kGpuOffsetBits), -kLowMask, kLowMask);
  return {low / lanes * lanes + lane, high, 0, 0, 0, 0};
}

}  // namespace

std::vector<Expr> at_offset(const Expr& offset) { return vector_at(offset, 0, 1); }

Expr Place::dot(const std::vector<Expr>& steps) const {
  Expr sum = cast<int64_t>(0);
  for (int i = 0; i < kGpuLoops; ++i) sum += cast<int64_t>(at[i]) * steps[i];
  return sum;
}

Expr Place::offset(const OutputImageParam& operand) const {
  std::vector<Expr> strides(kGpuLoops);
  for (int i = 0; i < kGpuLoops; ++i) strides[i] = operand.dim(2 + i).stride();
  return dot(strides);
}

std::vector<Expr> Place::address(const OutputImageParam& operand, const Expr& extra) const {
  return vector_at(offset(operand) + extra, lane, lanes);
}

Expr Place::read(const ImageParam& operand, const Expr& extra) const {
  Expr dense = operand(address(operand, extra));
  if (lanes == 1) return dense;
  return branch(operand.dim(2).stride() == 0, operand(at_offset(offset(operand) + extra)), dense);
}

Expr count_vectors(const OutputImageParam& shape, int lanes, int loops) {
  Expr count = 1;
  for (int i = 0; i < loops; ++i) count *= extent_of(shape, i, lanes);
  return count;
}

Place place_of(const OutputImageParam& shape, const Expr& vector, const Expr& lane, int lanes, int loops) {
  Place place{std::vector<Expr>(kGpuLoops, 0), lanes == 1 ? 0 : lane, lanes};
  Expr rest = cast<uint32_t>(vector);
  for (int i = 0; i + 1 < loops; ++i) {
    const Expr extent = cast<uint32_t>(max(extent_of(shape, i, lanes), 1));
    const Expr outer = divide(rest, extent);
    place.at[i] = cast<int32_t>(rest - outer * extent);
    rest = outer;
  }
  place.at[loops - 1] = cast<int32_t>(rest);
  place.at[0] *= lanes;
  return place;
}

Grid::Grid(const OutputImageParam& shape, int lanes, int threads, int items) {
  const bool serial = items == kSerial;
  const int loops = kGpuLoops - (serial ? 1 : 0), per_block = threads * (serial ? 1 : items);
  const Expr vectors = count_vectors(shape, lanes, loops);
  domain = RDom(0, lanes, 0, serial ? extent_of(shape, loops, lanes) : items, 0, threads, 0,
                (vectors + per_block - 1) / per_block, "r");
  // A thread's items lie a block's width apart, so that a warp always accesses neighbouring vectors.
  const auto vector = [&](const Expr& item, const Expr& thread, const Expr& block) {
    return block * per_block + (serial ? 0 : item * threads) + thread;
  };
  inside = vector(domain.y, domain.z, domain.w) < vectors;
  place = place_of(shape, min(vector(domain.y, domain.z, domain.w), vectors - 1), domain.x, lanes, loops);
  anywhere = place_of(shape, min(vector(x, y, z), vectors - 1), domain.x, lanes, loops);
  if (!serial) return;
  place.at[loops] = domain.y;
  anywhere.at[loops] = x;
}

BlockTiling::BlockTiling(const OutputImageParam& shape, int lanes, bool wide)
    : Tiling{lanes, kGpuTile / lanes, (count_vectors(shape, 1) + kGpuTile - 1) / kGpuTile,
             Summing::log_steps},
      shape(shape),
      wide(wide) {}

Place BlockTiling::place(const Expr& lane, const Expr& group, const Expr& tile) const {
  const int together = wide ? lanes : 1;
  const Expr vector = wide ? tile * groups + group : position(lane, group, tile);
  return place_of(shape, min(vector, count_vectors(shape, together) - 1), lane, together);
}

Expr BlockTiling::inside(const Expr& lane, const Expr& group, const Expr& tile) const {
  return position(wide ? 0 : lane, group, tile) < count_vectors(shape, 1);
}

Func broadcast(const ImageParam& operand, const BlockTiling& tiling) {
  Func result(operand.name() + "_tiled");
  result(lane, group, tile) = branch(tiling.inside(lane, group, tile),
                                     tiling.place(lane, group, tile).read(operand), cast(operand.type(), 0));
  return result;
}

}  // namespace strew
