#include "generators/walk.h"

#include "generators/elements.h"
#include "generators/intrinsics.h"

namespace strew {

std::vector<Band> row_bands(const Halide::OutputImageParam& rows, const std::vector<int>& lanes,
                            bool may_repeat) {
  const Expr width = rows.width();
  std::vector<Band> bands;
  Expr covered = 0;
  for (const int count : lanes) {
    const Expr left = width - covered;
    const Expr vectors = may_repeat ? select(left >= count, (left + count - 1) / count, 0) : left / count;
    const RDom r(0, count, 0, vectors, 0, rows.height(), 0,
                 select(vectors > 0, rows.dimensions() > 2 ? rows.channels() : 1, 0), "r");
    const Expr first = may_repeat ? min(r.y * count, width - count) : covered + r.y * count;
    bands.push_back({count, r, first});
    covered = may_repeat ? select(width >= count, width, 0) : (width / count) * count;
  }
  return bands;
}

Expr streaming(const Band& band, const std::vector<Halide::OutputImageParam>& streams, int distance,
               Expr value) {
  if (band.lanes == 1 || distance == 0) return value;
  const std::vector<Expr> at = band.coordinates();
  for (const Halide::OutputImageParam& stream : streams) {
    const Expr pitch = Halide::cast<int64_t>(stream.dim(1).stride()), width = streams[1].width();
    const Expr ahead = select(
        pitch > width && width<distance, (distance / width + 1) * pitch, pitch> width && width < 4 * distance,
        pitch, distance);
    const int bytes = stream.type().bytes();
    value = prefetching(address_of(stream, at) + Halide::cast<uint64_t>(ahead * bytes), value,
                        band.domain.x % (64 / bytes) == 0);
  }
  return value;
}

void scatter_update(Func out, Reduce reduce, RDom domain, const Expr& applies,
                    const std::vector<Expr>& target, const Expr& value) {
  domain.where(applies);
  out(target) = combine(reduce, out(target), value);
}

Expr wrapped(const Expr& index, const Expr& extent, const Expr& wrap) {
  using Halide::cast;
  const Expr wide = cast<int64_t>(index);
  return cast<uint64_t>(wide) + (cast<uint64_t>(wide >> 63) & cast<uint64_t>(select(wrap, extent, 0)));
}

Cell cell_at(const Expr& index, const Expr& cells) {
  using Halide::cast;
  return {cast<uint64_t>(index) < cast<uint64_t>(cast<uint32_t>(cells)),
          unsafe_promise_clamped(cast<int32_t>(index), 0, cells - 1)};
}

}  // namespace strew
