// The stages that the masked ops are composed of: broadcast, mask prefix-scan, gather and select.
#pragma once

#include <string>
#include <vector>

#include "generators/limits.h"
#include "generators/vars.h"

namespace strew {

// Reads an operand through its strides, so that a stride of zero repeats it.
Func broadcast(ImageParam operand);

// How row-major order is cut up. Every tile holds `groups` groups of `lanes` positions.
struct Tiling {
  int lanes;
  Expr groups;
  Expr tiles;

  Expr position(const Expr& lane, const Expr& group, const Expr& tile) const {
    return (tile * groups + group) * lanes + lane;
  }
  // Every (lane, group, tile).
  RDom domain() const { return RDom(0, lanes, 0, groups, 0, tiles, "r"); }
};

// A CPU kernel takes one tile a call, of at most kMaxTile positions and a multiple of kTileStep.
inline Tiling one_tile(const Expr& positions, int lanes) {
  return {lanes, (min(positions, kMaxTile) / kTileStep) * (kTileStep / lanes), 1};
}

// A Func over row-major positions, as one over (lane, group, tile).
Func tiled(const Func& flat, const Tiling& tiling);

// A Func computed in steps that each shift lanes, which a schedule must hold in registers.
struct LaneSteps {
  std::vector<Func> steps;
  Func result() const { return steps.back(); }
};

// The count of true positions, in a form whose size is one byte a position.
struct PrefixScan {
  Tiling tiling;
  LaneSteps falses;  // (lane, group, tile): false lanes of the group up to and including this one
  Func before;       // (group, tile): true positions of the tile before the group; `groups` gives its total
  Func tile_start;   // (tile): true positions before the tile

  // True positions before a group, and those of the group up to and including a lane.
  Expr start(const Expr& group, const Expr& tile) const;
  Expr within(const Expr& lane, const Expr& group, const Expr& tile) const;
};

// With no `tile_start`, the count starts at zero.
PrefixScan prefix_scan(const Func& mask, const Tiling& tiling, Func tile_start = Func());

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
LaneSteps gather(const ImageParam& source, const PrefixScan& scan, Movement movement);

// The inverse of the gather: each group's true lanes, packed into its first lanes.
struct Compaction {
  LaneSteps routes;  // which lanes take from their neighbour at each step, one bit a step
  LaneSteps packed;
};
Compaction compact(const Func& values, const Func& mask, const PrefixScan& scan);

// mask ? if_true : if_false, where any non-zero mask byte is true.
Func select(const Func& mask, const Func& if_true, const Func& if_false);

}  // namespace strew
