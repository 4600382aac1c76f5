#include "generators/walk.h"

#include "generators/intrinsics.h"
#include "generators/limits.h"

namespace strew {
namespace {

using Halide::cast;

constexpr int kLine = 64, kWidestExactRow = 32;

Band make_band(const OutputImageParam& rows, int lanes, const Expr& vectors, const Expr& fits) {
  const Expr height = rows.dimensions() > 1 ? rows.height() : 1,
             depth = rows.dimensions() > 2 ? rows.channels() : 1;
  return {lanes, RDom(0, lanes, 0, vectors, 0, height, 0, select(fits, depth, 0), "r"), Expr()};
}

// Takes as many whole vectors as follow `covered`, and moves it past them.
Band whole_vectors(const OutputImageParam& rows, int lanes, Expr& covered,
                   const Expr& wanted = Expr(1) == 1) {
  const Expr vectors = select(wanted, (rows.width() - covered) / lanes, 0);
  Band band = make_band(rows, lanes, vectors, vectors > 0);
  band.first_column = covered + band.domain.y * lanes;
  covered += vectors * lanes;
  return band;
}

// Vectors of four, and then what is left in one pass.
void add_narrow_bands(const OutputImageParam& rows, Expr covered, std::vector<Band>& bands,
                      const Expr& wanted = Expr(1) == 1) {
  bands.push_back(whole_vectors(rows, 4, covered, wanted));
  for (int lanes = 3; lanes >= 1; --lanes) {
    bands.push_back(make_band(rows, lanes, 1, wanted && rows.width() % 4 == lanes));
    bands.back().first_column = covered;
  }
}

}  // namespace

std::vector<Band> disjoint_bands(const OutputImageParam& rows, const std::vector<int>& lanes) {
  std::vector<Band> bands(lanes.size());
  Expr covered = 0;
  for (size_t i = 0; i < lanes.size(); ++i) bands[i] = whole_vectors(rows, lanes[i], covered);
  return bands;
}

std::vector<Band> disjoint_bands(const OutputImageParam& rows, int widest) {
  // A row of exactly one vector needs no loop.
  std::vector<Band> bands;
  Expr covered = 0;
  for (int lanes = widest; lanes >= std::max(4, widest / 4); lanes /= 2) {
    bands.push_back(make_band(rows, lanes, 1, rows.width() == lanes));
    bands.back().first_column = 0;
    covered = select(rows.width() == lanes, lanes, covered);
  }
  for (int lanes = widest; lanes > 4; lanes /= 4) bands.push_back(whole_vectors(rows, lanes, covered));
  add_narrow_bands(rows, covered, bands);
  return bands;
}

std::vector<Expr> dense_layouts(const OutputImageParam& index, const OutputImageParam& stream,
                                const OutputImageParam& cells) {
  const Expr dense = index.dim(0).stride() == 1 && stream.dim(0).stride() == 1;
  return {dense && cells.dim(0).stride() == 1 && cells.dim(1).stride() == 0,
          dense && cells.dim(1).stride() == 1};
}

std::vector<Band> element_bands(const OutputImageParam& stream, int unroll, int short_row,
                                const std::vector<Expr>& layouts) {
  Expr covered = 0;
  std::vector<Band> bands{whole_vectors(stream, unroll, covered, layouts[0] || layouts[1])};
  for (int lanes = 2; lanes < short_row; ++lanes) {
    bands.push_back(make_band(stream, lanes, 1, layouts[0] && stream.width() == lanes));
    bands.back().first_column = 0;
    bands.back().is_whole_row = true;
  }
  const Expr is_short = layouts[0] && stream.width() > 1 && stream.width() < short_row;
  add_narrow_bands(stream, covered, bands, !is_short);
  return bands;
}

std::vector<Band> overlapping_bands(const OutputImageParam& rows, const std::vector<int>& lanes) {
  const Expr width = rows.width();
  std::vector<Band> bands;
  for (size_t i = 0; i < lanes.size(); ++i) {
    const int count = lanes[i];
    const Expr fits = i == 0 ? width >= count : width >= count && width < lanes[i - 1];
    // Rows of one or two vectors need no loop.
    const bool is_pair =
        (i > 0 && lanes[i - 1] == 2 * count) || (i + 1 < lanes.size() && count == 2 * lanes[i + 1]);
    if (is_pair) {
      // A short row of exactly one vector is common, so it gets one store.
      const bool is_exact = count > 1 && count * rows.type().bytes() <= kWidestExactRow;
      if (is_exact) {
        bands.push_back(make_band(rows, count, 1, width == count));
        bands.back().first_column = 0;
      }
      bands.push_back(make_band(rows, count, std::min(count, 2),
                                fits && width <= 2 * count && (!is_exact || width > count)));
      bands.back().first_column = bands.back().domain.y * (width - count);
    }
    if (!is_pair || i == 0) {
      bands.push_back(
          make_band(rows, count, (width + count - 1) / count, is_pair ? width > 2 * count : fits));
      bands.back().first_column = min(bands.back().domain.y * count, width - count);
    }
  }
  return bands;
}

std::vector<int> halves(int widest) {
  std::vector<int> lanes;
  for (; widest >= 1; widest /= 2) lanes.push_back(widest);
  return lanes;
}

Expr streaming(const Band& band, const OutputImageParam& stream, int distance, Expr value) {
  for (int offset = 0; offset < band.lanes * stream.type().bytes() && band.lanes > 1 && distance > 0;
       offset += kLine) {
    value = prefetching(address_of(stream, {band.first_column}) + (distance + offset), value);
  }
  return value;
}

Expr ahead_of_elements(const Band& band, const ImageParam& index, const OutputImageParam& stream,
                       const OutputImageParam& cells, const Expr& far, ElementPrefetch distances) {
  Expr value = 0;
  if (band.is_whole_row || is_constant(band.domain.y.extent())) return value;
  const RDom& r = band.domain;
  const std::vector<Expr> at = band.coordinates();
  const Expr width = stream.width(), along_rows = cells.dim(1).stride() == 0;
  const auto once_a_line = [&](const OutputImageParam& buffer) {
    return r.x % (kLine / buffer.type().bytes()) == 0;
  };

  // A block of columns has short rows, so its streams run down them.
  if (const int distance = distances.stream_distance; distance > 0 && band.lanes >= kShortRow) {
    for (const OutputImageParam& buffer : {OutputImageParam(index), stream}) {
      const Expr pitch = cast<int64_t>(buffer.dim(1).stride());
      const Expr ahead =
          select(pitch > width && width < 4 * distance, (distance / width + 1) * pitch, distance);
      value = prefetching(address_of(buffer, at) + cast<uint64_t>(ahead * buffer.type().bytes()), value,
                          once_a_line(buffer));
    }
    // A row's cells are hit at random, so the next row's are fetched in order.
    // Where there is none, or few of them will be hit, the same line is asked for again and again.
    const Expr fetches_row = cells.dim(2).stride() != 0 && cells.width() <= 2 * width;
    value = prefetching(address_of(cells, {select(fetches_row, 1, 0) * at[0], 0, r.z + 1, r.w}), value,
                        once_a_line(cells) && along_rows && !far);
  }
  if (const int distance = distances.cell_distance; distance > 0) {
    const Expr is_long = width >= 4 * distance;
    const Expr column = min(band.first_column + select(is_long, distance, 0), width - band.lanes) + r.x;
    const Expr row = min(r.z + select(is_long, 0, distance / width + 1), stream.height() - 1);
    value = prefetching(address_of(cells, {index(column, row, r.w), column, row, r.w}), value, far);
  }
  return value;
}

Expr ahead_of_rows(const Band& band, const ImageParam& index, const OutputImageParam& stream,
                   const OutputImageParam& cells, const Expr& are_far, int distance) {
  Expr value = 0;
  if (distance == 0) return value;
  const RDom& r = band.domain;
  const Expr rows = distance / max(stream.width() * stream.type().bytes(), kLine) + 1;
  const Expr later = index(0, min(r.z + rows, stream.height() - 1), r.w);
  const bool shares_a_line = is_constant(r.y.extent()) && band.lanes * stream.type().bytes() < kLine;
  const Expr far = are_far && (shares_a_line ? r.y == 0 : Expr(1) == 1);
  const int bytes = band.lanes * stream.type().bytes();
  // A short row may end in the line after the one where it starts.
  if (is_constant(r.y.extent())) {
    const Expr end = address_of(cells, {later, stream.width() - 1, r.z + rows, r.w});
    value = prefetching(end, value, are_far && r.y == 0);
  }
  for (int offset = 0; offset < bytes; offset += kLine) {
    value = prefetching(address_of(cells, {later, band.first_column, r.z + rows, r.w}) + offset, value, far);
    if (bytes >= 16)
      value = prefetching(address_of(stream, {band.first_column, r.z + rows, r.w}) + offset, value, far);
  }
  return value;
}

void scatter_update(const Func& out, const Combine& combine, RDom domain, const Expr& applies,
                    const std::vector<Expr>& target, const Expr& value) {
  domain.where(applies);
  out(target) = combine(out(target), value);
}

Expr wrapped(const Expr& index, const Expr& extent, const Expr& wrap) {
  const Expr wide = cast<int64_t>(index);
  return cast<uint64_t>(wide) + (cast<uint64_t>(wide >> 63) & cast<uint64_t>(select(wrap, extent, 0)));
}

Cell cell_at(const Expr& index, const Expr& cells) {
  return {cast<uint64_t>(index) < cast<uint64_t>(cast<uint32_t>(cells)),
          unsafe_promise_clamped(cast<int32_t>(index), 0, cells - 1)};
}

Expr goes_ahead(const Cell& cell, const ImageParam& index, const Expr& miss, const Expr& hints) {
  // The prefetch does nothing useful, but it stops LLVM from testing `miss` on the hot path too.
  const Expr skipped = or_stop(prefetching(address_of(index, {}), miss) != kStop, 0);
  return usually(after(hints, branch(usually(cell.hit), Expr(1), skipped)) != 0);
}

}  // namespace strew
