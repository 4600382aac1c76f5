// The broadcast stage on a GPU, where each thread works out its own addresses.
//
// A GPU buffer has six dims. The first two are the halves of a 64-bit offset, through which every access
// goes. The other four only describe the operand: the extents and strides of the loops of a nest. A wide
// kernel takes `lanes` neighbours along the first loop at once, so each operand there is dense and aligned,
// or repeats.
#pragma once

#include <vector>

#include "generators/stages.h"

namespace strew {

constexpr int kGpuDims = 2 + kGpuLoops;

std::vector<Expr> at_offset(const Expr& offset);

// A thread's place in a nest.
struct Place {
  std::vector<Expr> at;  // along each loop; for the first, the first of the lanes
  Expr lane;
  int lanes;

  // In elements, without the lane.
  Expr offset(const OutputImageParam& operand) const;
  Expr dot(const std::vector<Expr>& steps) const;
  // The address in a dense operand, moved by `extra` elements.
  std::vector<Expr> address(const OutputImageParam& operand, const Expr& extra = 0) const;
  // The value of an operand, which may repeat along the first loop.
  Expr read(const ImageParam& operand, const Expr& extra = 0) const;
};

// The vectors in the first `loops` loops of `shape`, and the place of one of them.
Expr count_vectors(const OutputImageParam& shape, int lanes, int loops = kGpuLoops);
Place place_of(const OutputImageParam& shape, const Expr& vector, const Expr& lane, int lanes,
               int loops = kGpuLoops);

// Threads that each take `items` vectors of a nest. With kSerial, each walks the whole last loop in order.
struct Grid {
  static constexpr int kSerial = 0;
  Grid(const OutputImageParam& shape, int lanes, int threads, int items);

  RDom domain;     // (lane, item or step, thread, block)
  Expr inside;     // whether the thread has this item
  Place place;     // over the domain; spare threads have the last place
  Place anywhere;  // the same over (x, y, z), for a Func of (item, thread, block)
  Func per_item;   // such a Func, if the kernel has one
};

// A block for each kGpuTile positions, and a thread for each group.
struct BlockTiling : Tiling {
  BlockTiling(const OutputImageParam& shape, int lanes, bool wide);

  // Positions past the end have the place of the last.
  Place place(const Expr& lane, const Expr& group, const Expr& tile) const;
  Expr inside(const Expr& lane, const Expr& group, const Expr& tile) const;
  std::vector<Expr> address(const OutputImageParam& operand, const RDom& r) const {
    return place(r.x, r.y, r.z).address(operand);
  }

  OutputImageParam shape;
  bool wide;
};

// An operand over (lane, group, tile), and zero past the end.
Func broadcast(const ImageParam& operand, const BlockTiling& tiling);

}  // namespace strew
