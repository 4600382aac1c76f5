#include "generators/stages.h"

#include <utility>

namespace strew {
namespace {

using Halide::cast;

Expr at(const Func& f, const Expr& at_lane = lane) { return f(at_lane, group, tile); }

void add_step(LaneSteps& steps, const std::string& name, const Expr& value) {
  Func step(name + std::to_string(steps.steps.size()));
  step(lane, group, tile) = value;
  steps.steps.push_back(step);
}

Expr has_bit(const Expr& bits, int bit) { return (bits & cast(bits.type(), bit)) != 0; }

}  // namespace

Func broadcast(ImageParam operand) {
  // Only a lone dim is known to be dense.
  if (operand.dimensions() > 1) operand.dim(0).set_stride(Expr());
  return operand;
}

Func tiled(const Func& flat, const Tiling& tiling) {
  Func result(flat.name() + "_tiled");
  result(lane, group, tile) = flat(tiling.position(lane, group, tile));
  return result;
}

Expr PrefixScan::start(const Expr& group, const Expr& tile) const {
  return tile_start(tile) + before(group, tile);
}

Expr PrefixScan::within(const Expr& lane, const Expr& group, const Expr& tile) const {
  return cast<uint8_t>(lane + 1) - falses.result()(lane, group, tile);
}

PrefixScan prefix_scan(const Func& mask, const Tiling& tiling, Func tile_start) {
  if (!tile_start.defined()) tile_start(tile) = 0;
  PrefixScan scan{tiling, {}, Func("before"), std::move(tile_start)};

  add_step(scan.falses, "falses", cast<uint8_t>(at(mask) == 0));
  for (int shift = 1; shift < tiling.lanes; shift *= 2) {
    const Func last = scan.falses.result();
    add_step(scan.falses, "falses",
             at(last) + Halide::select(lane >= shift, at(last, max(lane - shift, 0)), 0));
  }

  const RDom g(0, tiling.groups, "g");
  scan.before(group, tile) = Halide::undef<int32_t>();
  scan.before(0, tile) = 0;
  scan.before(g + 1, tile) =
      scan.before(g, tile) + (tiling.lanes - cast<int32_t>(scan.falses.result()(tiling.lanes - 1, g, tile)));
  return scan;
}

TileCounts count_tiles(const Func& flat_mask, const Expr& tile_size) {
  TileCounts result{Func("counts"), RDom(0, tile_size, "in_tile")};
  result.counts(tile) += cast<int32_t>(min(flat_mask(tile * tile_size + result.domain), 1));
  return result;
}

LaneSteps gather(const ImageParam& source, const PrefixScan& scan, Movement movement) {
  const Expr start = unsafe_promise_clamped(scan.start(group, tile), 0, source.width() - scan.tiling.lanes);
  const Expr falses = at(scan.falses.result());
  LaneSteps gathered;
  if (movement == Movement::direct) {
    add_step(gathered, "gathered", source(start + max(lane - cast<int32_t>(falses), 0)));
    return gathered;
  }
  // A true lane's element lies `falses` lanes below it, and each step covers one bit of that distance.
  add_step(gathered, "gathered", source(start + lane));
  for (int shift = scan.tiling.lanes / 2; shift >= 1; shift /= 2) {
    const Func last = gathered.result();
    add_step(gathered, "gathered",
             Halide::select(has_bit(cast(last.type(), falses), shift),
                            at(last, (lane - shift) % scan.tiling.lanes), at(last)));
  }
  return gathered;
}

Compaction compact(const Func& values, const Func& mask, const PrefixScan& scan) {
  const int lanes = scan.tiling.lanes;
  Compaction result;

  // Each true lane must move down by `falses`, lowest bit first. A route byte holds the bits of that distance
  // still to go, which travel with the element, above the decisions made so far, which stay in their lane.
  add_step(result.routes, "routes", Halide::select(at(mask) != 0, at(scan.falses.result()), 0));
  for (int shift = 1; shift < lanes; shift *= 2) {
    const Func last = result.routes.result();
    const Expr decided = cast<uint8_t>(shift - 1);
    const Expr above = Halide::select(lane < lanes - shift, at(last, min(lane + shift, lanes - 1)), 0);
    const Expr arriving = Halide::select(has_bit(above, shift), above & ~decided, 0);
    const Expr staying = Halide::select(has_bit(at(last), shift), at(last) & decided, at(last));
    add_step(result.routes, "routes", arriving | staying);
  }

  add_step(result.packed, "packed", at(values));
  for (int shift = 1; shift < lanes; shift *= 2) {
    const Func last = result.packed.result();
    add_step(result.packed, "packed",
             Halide::select(has_bit(cast(last.type(), at(result.routes.result())), shift),
                            at(last, (lane + shift) % lanes), at(last)));
  }
  return result;
}

Func select(const Func& mask, const Func& if_true, const Func& if_false) {
  const std::vector<Var> all = mask.args();
  // LLVM would turn a plain select into masked loads, which are slow on some CPUs.
  const Halide::Type type = if_true.type();
  const Expr keep = cast(type, -cast<int8_t>(mask(all) == 0));
  Func selected("selected");
  selected(all) = if_true(all) ^ ((if_true(all) ^ if_false(all)) & keep);
  return selected;
}

}  // namespace strew
