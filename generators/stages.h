// The stages that the masked ops are composed of: broadcast, mask prefix-scan, gather and select.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "generators/limits.h"
#include "generators/vars.h"

namespace strew {

// Reads an operand through its strides, so that a stride of zero repeats it.
Func broadcast(ImageParam operand);

// A CPU adds a tile's groups one by one, and a GPU's threads add them in log steps.
enum class Summing { serial, log_steps };

// How row-major order is cut up. Every tile holds `groups` groups of `lanes` positions.
struct Tiling {
  int lanes;
  Expr groups;
  Expr tiles;
  Summing summing = Summing::serial;
  // For CPUs with no mask registers: conditions stay bytes, and the scan starts with a multiplication.
  bool bytewise = false;

  Expr position(const Expr& lane, const Expr& group, const Expr& tile) const {
    return (tile * groups + group) * lanes + lane;
  }
  // Every (lane, group, tile).
  RDom domain() const { return {0, lanes, 0, groups, 0, tiles, "r"}; }
};

// A CPU kernel takes one tile a call, of at most kMaxTile positions and a multiple of kTileStep.
inline Tiling one_tile(const Expr& positions, int lanes, bool bytewise) {
  return {lanes, (min(positions, kMaxTile) / kTileStep) * (kTileStep / lanes), 1, Summing::serial, bytewise};
}

// An operand over (lane, group, tile). On a CPU the runtime has already laid a tile out densely.
Func broadcast(const ImageParam& operand, const Tiling& tiling);

// A Func computed in steps that each shift lanes, which a schedule must hold in registers.
struct LaneSteps {
  std::vector<Func> steps;
  Func result() const { return steps.back(); }
};

// A running total of (group, tile) values.
struct RunningTotal {
  Func before;              // (group, tile): the sum of earlier groups; group `groups` gives the tile's total
  std::vector<Func> steps;  // for log_steps
};
RunningTotal running_total(const Func& values, const Expr& groups, Summing summing);

// The count of true positions, in a form whose size is one byte a position.
struct PrefixScan {
  Tiling tiling;
  LaneSteps falses;     // (lane, group, tile): false lanes of the group up to and including this one
  RunningTotal groups;  // of the groups' false lanes, negated
  Func tile_start;      // (tile): true positions before the tile

  // True positions before a group, those of the group up to and including a lane, and those of a tile.
  Expr start(const Expr& group, const Expr& tile) const;
  Expr within(const Expr& lane, const Expr& group, const Expr& tile) const;
  Expr is_true(const Expr& lane, const Expr& group, const Expr& tile) const;
  Expr total(const Expr& tile) const {
    return tiling.groups * tiling.lanes + groups.before(tiling.groups, tile);
  }
};

// With no `tile_start`, the count starts at zero.
PrefixScan prefix_scan(const Func& mask, const Tiling& tiling, Func tile_start = Func());

// Prefetches what a tile's later groups will touch. Masked loads and loads from a data-dependent place do not
// train the hardware's prefetcher.
class Lookahead {
 public:
  Lookahead(Tiling tiling, int distance) : tiling_(std::move(tiling)), distance_(distance) {}
  // A stream that keeps pace with the positions, or one whose element for (group, tile) is `first`.
  Lookahead& along(const Halide::OutputImageParam& stream) {
    return along(stream, tiling_.position(0, group, tile));
  }
  Lookahead& along(const Halide::OutputImageParam& stream, const Expr& first);
  // A Func over (group, tile) that is zero, and whose side effect is the prefetches.
  Func hints() const;

 private:
  Tiling tiling_;
  int distance_;
  Expr zero_ = 0;
};

// The true positions of each tile.
struct TileCounts {
  Func counts;  // (tile)
  RDom domain;
};
TileCounts count_tiles(const Func& flat_mask, const Expr& tile_size);

// How elements travel between their positions and a packed sequence. Halide turns a data-dependent vector
// load into scalar loads, so the shift network loads densely and moves lanes in log2(lanes) blends.
enum class Movement { direct, shift_network };

// At the k-th true position, the k-th element of `source`. Reads up to a group past the last one it needs.
using Source = std::function<Expr(const Expr& group_start, const Expr& offset)>;
LaneSteps gather(const Source& source, const PrefixScan& scan, Movement movement);

// The inverse of the gather: each group's true lanes, packed into its first lanes.
struct Compaction {
  LaneSteps routes;  // which lanes take from their neighbour at each step, one bit a step
  LaneSteps packed;
};
Compaction compact(const Func& values, const Func& mask, const PrefixScan& scan);

// mask ? if_true : if_false, where any non-zero mask byte is true.
Expr blend(const Expr& mask, const Expr& if_true, const Expr& if_false);
Func select(const Func& mask, const Func& if_true, const Func& if_false, bool bytewise = false);

}  // namespace strew
