// How the indexed kernels visit their (x, y, z) domain and follow its indices. Scatter and gather share it.
#pragma once

#include <vector>

#include "generators/variants.h"
#include "generators/vars.h"

namespace strew {

// Columns that are visited `lanes` at a time. An update cannot use Halide's overlapping tails, so rows of any
// width are covered by a few bands, each its own update, of which those that do not fit are empty.
struct Band {
  int lanes;
  RDom domain;  // (lane, vector, y, z)
  Expr first_column;

  std::vector<Expr> coordinates() const { return {first_column + domain.x, domain.z, domain.w}; }
};

// `lanes` descends to 1. Disjoint bands visit each column once. With `may_repeat`, only the widest band that
// fits is used, and its last vector overlaps the one before.
std::vector<Band> row_bands(const Halide::OutputImageParam& rows, const std::vector<int>& lanes,
                            bool may_repeat);

// `value`, after prefetching the streams `distance` elements on: along the row, or down the rows of a block.
Expr streaming(const Band& band, const std::vector<Halide::OutputImageParam>& streams, int distance,
               Expr value);

// The scatters' one update definition: where it `applies`, combine `value` into the `target` of `out`.
void scatter_update(Func out, Reduce reduce, RDom domain, const Expr& applies,
                    const std::vector<Expr>& target, const Expr& value);

// An index as a u64, counted from the end if it is negative and `wrap` is set. Bad ones are `extent` or more.
Expr wrapped(const Expr& index, const Expr& extent, const Expr& wrap);

// An index as a coordinate that is valid wherever `hit` holds.
struct Cell {
  Expr hit, coordinate;
};
Cell cell_at(const Expr& index, const Expr& cells);

}  // namespace strew
