#include "generators/stages.h"

#include <utility>

#include "generators/intrinsics.h"
#include "generators/lowering.h"

namespace strew {
namespace {

using Halide::cast;

Expr at(const Func& f, const Expr& at_lane = lane) { return f(at_lane, group, tile); }

void add_step(LaneSteps& steps, const std::string& name, const Expr& value) {
  Func step(name + std::to_string(steps.steps.size()));
  step(lane, group, tile) = value;
  steps.steps.push_back(step);
}

// A select whose mask is widened by repeating its byte, which is one table lookup for each vector.
Expr choose_by_byte(const Expr& condition, const Expr& if_true, const Expr& if_false) {
  const std::vector<Expr> bytes(if_true.type().bytes(), cast<uint8_t>(-cast<int8_t>(condition)));
  return if_false ^ ((if_true ^ if_false) & (bytes.size() == 1 ? bytes[0] : Halide::concat_bits(bytes)));
}

Expr has_bit(const Expr& bits, int bit) { return (bits & cast(bits.type(), bit)) != 0; }

}  // namespace

Func broadcast(ImageParam operand) {
  // Only a lone dim is known to be dense.
  if (operand.dimensions() > 1) operand.dim(0).set_stride(Expr());
  return operand;
}

Func broadcast(const ImageParam& operand, const Tiling& tiling) {
  Func result(operand.name() + "_tiled");
  result(lane, group, tile) = operand(tiling.position(lane, group, tile));
  return result;
}

Expr PrefixScan::start(const Expr& group, const Expr& tile) const {
  return tile_start(tile) + (group * tiling.lanes + groups.before(group, tile));
}

Expr PrefixScan::within(const Expr& lane, const Expr& group, const Expr& tile) const {
  return cast<uint8_t>(lane + 1) - falses.result()(lane, group, tile);
}

Expr PrefixScan::is_true(const Expr& lane, const Expr& group, const Expr& tile) const {
  const Func& so_far = falses.result();
  return so_far(lane, group, tile) == Halide::select(lane > 0, so_far(max(lane - 1, 0), group, tile), 0);
}

RunningTotal running_total(const Func& values, const Expr& groups, Summing summing) {
  RunningTotal total{Func("before"), {}};
  const Expr zero = cast(values.type(), 0);
  if (summing == Summing::serial) {
    const RDom g(0, groups, "g");
    total.before(group, tile) = Halide::undef(values.type());
    total.before(0, tile) = zero;
    total.before(g + 1, tile) = total.before(g, tile) + values(g, tile);
    return total;
  }
  const auto earlier = [&](int distance) {
    return Halide::select(group >= distance, total.steps.back()(max(group - distance, 0), tile), zero);
  };
  for (int reach = 1; reach <= constant_value(groups); reach *= 2) {
    Func step("sum_of_" + std::to_string(reach));
    step(group, tile) =
        reach == 1 ? Expr(values(group, tile)) : total.steps.back()(group, tile) + earlier(reach / 2);
    total.steps.push_back(step);
  }
  total.before(group, tile) = earlier(1);
  return total;
}

PrefixScan prefix_scan(const Func& mask, const Tiling& tiling, Func tile_start) {
  if (!tile_start.defined()) tile_start(tile) = 0;
  PrefixScan scan{tiling, {}, {}, std::move(tile_start)};

  add_step(scan.falses, "falses", Halide::saturating_sub(cast<uint8_t>(1), at(mask)));
  const bool multiply = tiling.bytewise && tiling.lanes >= 4;
  if (multiply) add_step(scan.falses, "falses", sums_of_four(at(scan.falses.result())));
  for (int shift = multiply ? 4 : 1; shift < tiling.lanes; shift *= 2) {
    const Func last = scan.falses.result();
    // After the multiplication, each block of lanes adds its lower half's total to its upper half.
    const Expr adds = multiply ? (lane & shift) != 0 : lane >= shift;
    const Expr from = multiply ? lane / (2 * shift) * (2 * shift) + shift - 1 : max(lane - shift, 0);
    add_step(scan.falses, "falses", at(last) + Halide::select(adds, at(last, from), 0));
  }

  // Summing the false lanes, and not the lanes less those, keeps the serial chain to one addition a group.
  Func lost("lost");
  lost(group, tile) = -cast<int32_t>(scan.falses.result()(tiling.lanes - 1, group, tile));
  scan.groups = running_total(lost, tiling.groups, tiling.summing);
  return scan;
}

Lookahead& Lookahead::along(const Halide::OutputImageParam& stream, const Expr& first) {
  constexpr int kLine = 64;
  const int bytes = tiling_.lanes * stream.type().bytes();
  for (int offset = 0; offset < bytes && distance_ > 0; offset += kLine) {
    zero_ = prefetching(address_of(stream, {first}) + (distance_ + offset), zero_,
                        group % std::max(1, kLine / bytes) == 0);
  }
  return *this;
}

Func Lookahead::hints() const {
  Func hints("hints");
  hints(group, tile) = zero_;
  return hints;
}

TileCounts count_tiles(const Func& flat_mask, const Expr& tile_size) {
  TileCounts result{Func("counts"), RDom(0, tile_size, "in_tile")};
  result.counts(tile) += cast<int32_t>(min(flat_mask(tile * tile_size + result.domain), 1));
  return result;
}

LaneSteps gather(const Source& source, const PrefixScan& scan, Movement movement) {
  const Expr start = scan.start(group, tile);
  const Expr falses = at(scan.falses.result());
  LaneSteps gathered;
  if (movement == Movement::direct) {
    add_step(gathered, "gathered", source(start, max(lane - cast<int32_t>(falses), 0)));
    return gathered;
  }
  // A true lane's element lies `falses` lanes below it, and each step covers one bit of that distance.
  add_step(gathered, "gathered", source(start, lane));
  for (int shift = scan.tiling.lanes / 2; shift >= 1; shift /= 2) {
    const Func last = gathered.result();
    const Expr lower = at(last, (lane - shift) % scan.tiling.lanes);
    const Expr moves = 2 * shift == scan.tiling.lanes ? falses >= shift : has_bit(falses, shift);
    add_step(gathered, "gathered",
             scan.tiling.bytewise
                 ? choose_by_byte(moves, lower, at(last))
                 : Halide::select(has_bit(cast(last.type(), falses), shift), lower, at(last)));
  }
  return gathered;
}

Compaction compact(const Func& values, const Func& mask, const PrefixScan& scan) {
  const int lanes = scan.tiling.lanes;
  Compaction result;

  // Each true lane must move down by `falses`, lowest bit first. A route byte holds the bits of that distance
  // still to go, which travel with the element, above the decisions made so far, which stay in their lane.
  // An element that moves leaves its route behind. That lands less than a step above it, where no other can
  // be staying, so it needs no clearing.
  add_step(result.routes, "routes", Halide::select(at(mask) != 0, at(scan.falses.result()), 0));
  for (int shift = 1; shift < lanes; shift *= 2) {
    const Func last = result.routes.result();
    const Expr decided = cast<uint8_t>(shift - 1);
    const Expr above = Halide::select(lane < lanes - shift, at(last, min(lane + shift, lanes - 1)), 0);
    add_step(result.routes, "routes",
             Halide::select(has_bit(above, shift), (above & ~decided) | (at(last) & decided), at(last)));
  }

  add_step(result.packed, "packed", at(values));
  for (int shift = 1; shift < lanes; shift *= 2) {
    const Func last = result.packed.result();
    const Expr route = at(result.routes.result()), higher = at(last, (lane + shift) % lanes);
    add_step(result.packed, "packed",
             scan.tiling.bytewise
                 ? choose_by_byte(has_bit(route, shift), higher, at(last))
                 : Halide::select(has_bit(cast(last.type(), route), shift), higher, at(last)));
  }
  return result;
}

// LLVM would turn a plain select into masked loads, which are slow on some CPUs.
Expr blend(const Expr& mask, const Expr& if_true, const Expr& if_false) {
  const Expr keep = cast(if_true.type(), -cast<int8_t>(mask == 0));
  return if_true ^ ((if_true ^ if_false) & keep);
}

Func select(const Func& mask, const Func& if_true, const Func& if_false, bool bytewise) {
  const std::vector<Var> all = mask.args();
  Func selected("selected");
  selected(all) = bytewise ? choose_by_byte(mask(all) == 0, if_false(all), if_true(all))
                           : blend(mask(all), if_true(all), if_false(all));
  return selected;
}

}  // namespace strew
