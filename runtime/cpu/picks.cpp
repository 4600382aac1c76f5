#include "runtime/cpu/picks.h"

#include <cstdlib>

#include "runtime/cpu/kernels.h"

namespace strew::cpu {
namespace {

// The bytes from the lowest row to the first, and to the highest.
struct Reach {
  int64_t origin = 0, span = 0;

  explicit Reach(const Stream& rows) {
    for (const auto& [extent, stride] : rows.dims()) {
      span += std::abs(stride) * (extent - 1);
      if (stride < 0) origin -= stride * (extent - 1);
    }
  }
};

}  // namespace

int Picks::dims_to_unravel(const Mask& mask, const Stream& spread) {
  if (!spread.has_dense_rows(mask.stream().repeats())) return 0;
  const Stream rows = spread.every(mask.stream().repeats());
  if (rows.dims().size() == 1) return fits_kernel(rows.dims()[0].stride) ? 1 : 0;
  return std::max(Reach(rows).span, rows.size()) < kMaxKernelExtent ? static_cast<int>(rows.dims().size())
                                                                    : 0;
}

Nest Picks::once(const Stream& spread, char* packed) {
  Nest nest;
  nest.data[kPacked] = packed;
  nest.data[kSpread] = spread.at(0);
  nest.pad_to(1);
  return nest;
}

// Evenly spaced rows are the cells, from the tile on. Otherwise every byte of the tensor is a cell.
void Picks::move(const Stream& spread, const Nest& repeats, bool is_scatter) {
  if (picked_ == 0) return;
  const Stream starts = spread.every(row_);
  const std::span dims = starts.dims();
  const bool is_even = dims.size() == 1;
  const Reach reach(starts);
  int32_t extents[kMaxLoops], strides[kMaxLoops];
  for (size_t i = 0; i < dims.size(); ++i) {
    extents[i] = is_even ? kMaxTile : static_cast<int32_t>(dims[i].extent);
    strides[i] = is_even ? 1 : static_cast<int32_t>(dims[i].stride);
  }
  alignas(64) int64_t offsets[kMaxTile];
  const int64_t padded = round_up(picked_, kUnravelStep);
  std::memset(positions_ + picked_, 0, kUnravelStep * sizeof *positions_);
  kernels::unravel(Element::u16)(Buffer<1>(positions_, padded), static_cast<int32_t>(is_even ? 0 : first_),
                                 Buffer<1>(extents, std::ssize(dims)), Buffer<1>(strides, std::ssize(dims)),
                                 static_cast<int32_t>(is_even ? 0 : reach.origin),
                                 Buffer<1>(offsets, padded));

  const int64_t bytes = row_ * starts.width();
  const int64_t origin = is_even ? first_ * dims[0].stride : -reach.origin;
  const int64_t cell_count = is_even ? std::min(starts.size() - first_, kMaxKernelExtent) : reach.span + 1;
  const bool far = are_far_rows(bytes, reach.span, is_scatter);
  Limits limits = Limits::for_kernel(repeats, 1);
  // A few picks make too short a loop, so the repeats of a stretch that stays in cache go inside them.
  const int64_t cached_repeats =
      kStretchBytes / std::max<int64_t>(std::abs(repeats.loops[0].stride[kSpread]), 1);
  const bool has_few = picked_ < kShortRow && std::min(limits.steps[0], cached_repeats) >= 4 * kShortRow;
  if (has_few) limits.cap(0, cached_repeats);
  const int picking = has_few ? 2 : 1, repeating = 3 - picking;
  for (Pieces piece(repeats, limits); piece; ++piece) {
    const Loop& z = piece->loops[0];
    Buffer<3> index(offsets, 1, 0), rows(piece->data[kPacked], bytes);
    Buffer<4> cells(piece->data[kSpread] + origin, cell_count, is_even ? dims[0].stride : 1);
    index.set(picking, picked_, 1).set(repeating, z.extent, 0);
    rows.set(picking, picked_, bytes).set(repeating, z.extent, z.stride[kPacked]);
    cells.set(1, bytes, 1).set(picking + 1, picked_, 0).set(repeating + 1, z.extent, z.stride[kSpread]);
    is_scatter ? kernels::move_rows(Element::u8)(index, rows, kStop, far, cells)
               : kernels::gather_rows(Element::u8)(index, cells, kStop, far, rows);
  }
}

}  // namespace strew::cpu
