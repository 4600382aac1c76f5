// How kernels visit an (x, y, z) domain and follow its indices. Scatter and gather share it.
#pragma once

#include <vector>

#include "generators/elements.h"
#include "generators/limits.h"
#include "generators/vars.h"

namespace strew {

// Columns that are visited `lanes` at a time. An update cannot use Halide's overlapping tails, so rows of any
// width are covered by a few bands, each its own update, of which those that do not fit are empty.
struct Band {
  int lanes;
  RDom domain;  // (lane, vector, y, z)
  Expr first_column;
  bool is_whole_row = false;

  Expr column() const { return first_column + domain.x; }
  std::vector<Expr> coordinates() const { return {column(), domain.z, domain.w}; }
};

// These visit each column once. Each count of `lanes` takes what the wider ones leave.
std::vector<Band> disjoint_bands(const OutputImageParam& rows, const std::vector<int>& lanes);
// The same, from `widest` down, where a row of under four columns takes one pass.
std::vector<Band> disjoint_bands(const OutputImageParam& rows, int widest);
// The two common layouts of an index for each element: along the inner dim, and along an outer one.
std::vector<Expr> dense_layouts(const OutputImageParam& index, const OutputImageParam& stream,
                                const OutputImageParam& cells);
// Whether a walk has more than a few rows, whose indices are dense and choose among the same cells.
inline Expr is_list(const ImageParam& index, const OutputImageParam& cells) {
  return index.height() >= kShortRow && index.dim(1).stride() == 1 && cells.dim(2).stride() == 0;
}
// Disjoint bands, of which the first, of `unroll` lanes, is for those layouts alone. The first layout
// takes a row whole if it is under `short_row`, which is at most `unroll`.
std::vector<Band> element_bands(const OutputImageParam& stream, int unroll, int short_row,
                                const std::vector<Expr>& layouts);
// Only the widest of these that fits is used, and its last vector overlaps the one before.
std::vector<Band> overlapping_bands(const OutputImageParam& rows, const std::vector<int>& lanes);
// `widest`, and each half of it.
std::vector<int> halves(int widest);

// `value`, after prefetching `distance` bytes past a band's vector of a dense 1-D stream.
Expr streaming(const Band& band, const OutputImageParam& stream, int distance, Expr value);

// The tuned prefetches of the kernels that follow an index for each element.
struct ElementPrefetch {
  int stream_distance;  // in elements
  int cell_distance;    // in elements, once the cells are far
};
// Zero, after prefetching what later elements need of the index, of `stream` and of the cells.
Expr ahead_of_elements(const Band& band, const ImageParam& index, const OutputImageParam& stream,
                       const OutputImageParam& cells, const Expr& far, ElementPrefetch distances);
// Zero, after prefetching the cells of the row that comes `distance` bytes of rows later.
Expr ahead_of_rows(const Band& band, const ImageParam& index, const OutputImageParam& stream,
                   const OutputImageParam& cells, const Expr& are_far, int distance);

// The scatters' one update definition: where it `applies`, combine `value` into the `target` of `out`.
void scatter_update(const Func& out, const Combine& combine, RDom domain, const Expr& applies,
                    const std::vector<Expr>& target, const Expr& value);

// An index as a u64, counted from the end if it is negative and `wrap` is set. Bad ones are `extent` or more.
Expr wrapped(const Expr& index, const Expr& extent, const Expr& wrap);

// An index as a coordinate that is valid wherever `hit` holds.
struct Cell {
  Expr hit, coordinate;
};
Cell cell_at(const Expr& index, const Expr& cells);

// Whether an index hits, after evaluating `hints`. If it does not and `miss` is kStop, the kernel returns.
Expr goes_ahead(const Cell& cell, const ImageParam& index, const Expr& miss, const Expr& hints);

}  // namespace strew
