#include "runtime/cpu/boxes.h"

#include <cstdlib>

#include "runtime/cpu/copy.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

constexpr int64_t kCopiedRowBytes = 16384, kTileBytes = 8192;

// Whether the boxes interleave so finely in the stream that each would take a pass over all of its lines.
bool interleave(const Nest& nest) {
  for (int i = 0; i < nest.rank; ++i) {
    const Loop& loop = nest.loops[i];
    const bool is_fine = i == 0 || (loop.stride[kStream] != 0 && std::abs(loop.stride[kStream]) < 64);
    if (is_fine && loop.stride[kIndex] != 0 && loop.extent > 2) return true;
  }
  return false;
}

bool is_in_box(const Indexing& job, int loop) {
  return job.nest.loops[loop].stride[kIndex] == 0 && !job.is_ordered(loop);
}

// The loop of a box that is densest in the cells, of those that are long enough for a vector, or -1.
int densest_in_cells(const Indexing& job) {
  int densest = -1;
  int64_t least = INT64_MAX;
  for (int i = 0; i < job.nest.rank; ++i) {
    const Loop& loop = job.nest.loops[i];
    if (!is_in_box(job, i) || loop.extent < kShortRow || std::abs(loop.stride[kCells]) >= least) continue;
    densest = i;
    least = std::abs(loop.stride[kCells]);
  }
  return densest;
}

// The innermost other loop of a box, among the three inner loops, or -1.
int loop_beside(const Indexing& job, int along) {
  for (int i = 0; i < std::min(job.nest.rank, 3); ++i) {
    if (i != along && is_in_box(job, i)) return i;
  }
  return -1;
}

// Combines a tile of one cell as dense rows.
void combine_tile(const Indexing& tile, Element element, Reduce reduce) {
  alignas(64) char updates[kTileBytes], cells[kTileBytes];
  const Loop& x = tile.nest.loops[0];
  const bool stages_cells = x.stride[kCells] != tile.width;
  Indexing rows = tile;
  const auto stage = [&](int operand, char* memory) {
    rows.nest.make_dense(operand, memory, tile.width);
    copy_between(rows.nest, tile.nest, operand, tile.width);
  };
  if (x.stride[kStream] != tile.width && !tile.has_one_value()) stage(kStream, updates);
  if (stages_cells) stage(kCells, cells);
  const Nest staged = rows.nest;
  // A merge would drop a row of one element.
  if (x.extent > 1) rows.nest.merge();
  scatter_cells(rows, element, reduce);
  if (stages_cells) copy_between(tile.nest, staged, kCells, tile.width);
}

}  // namespace

std::optional<bool> move_boxes(const Indexing& job, bool is_scatter, Miss miss) {
  Nest box, indices = job.nest;
  const int to = is_scatter ? kCells : kStream, from = is_scatter ? kStream : kCells;
  for (int i = indices.rank - 1; i >= 0; --i) {
    const Loop& loop = indices.loops[i];
    if (loop.stride[kIndex] != 0 || loop.stride[to] == 0) continue;
    box.add({loop.extent, {loop.stride[to], loop.stride[from]}});
    indices.remove(i);
  }
  const Loop& x = job.nest.loops[0];
  const bool dense_rows = job.has_rows() && (x.stride[kStream] != 0 || job.has_one_value());
  if (dense_rows ? x.extent * job.width < kCopiedRowBytes : box.size() < kLeastBox) return {};
  if (!dense_rows && interleave(job.nest)) return {};

  const Limits one = Limits::for_volume(indices, 1);
  for (Pieces at(indices, one); at; ++at) {
    const int64_t cell = job.cell_at(at->data[kIndex]);
    if (cell < 0 && miss == kStop) return false;
    if (cell < 0) continue;
    Nest move = box;
    move.data[is_scatter ? kFrom : kTo] = at->data[kStream];
    move.data[is_scatter ? kTo : kFrom] = at->data[kCells] + cell * job.cell_stride;
    copy(move, job.width);
  }
  return true;
}

std::optional<bool> combine_boxes(const Indexing& job, Element element, Reduce reduce, Miss miss) {
  const int along = densest_in_cells(job);
  // Updates that interleave are transposed one by one, which pays only if the cells need not be.
  if (along < 0 || (!is_in_box(job, 0) && job.nest.loops[along].stride[kCells] != job.width)) return {};
  // The cells get long runs, for the hardware to prefetch. A few steps across them use the updates' lines.
  const int across = loop_beside(job, along);
  const int64_t volume = kTileBytes / job.width, rows = across < 0 ? 1 : job.nest.loops[across].extent;
  const int64_t length =
      std::min(job.nest.loops[along].extent, volume / std::min<int64_t>(rows, along == 0 ? 1 : kShortRow));
  if (length * rows < kLeastBox) return {};
  Limits limits = Limits::for_volume(job.nest, 1);
  limits.steps[along] = length;
  if (across >= 0) limits.steps[across] = std::min(rows, volume / length);

  for (Pieces piece(job.nest, limits); piece; ++piece) {
    const int64_t cell = job.cell_at(piece->data[kIndex]);
    if (cell < 0 && miss == kStop) return false;
    if (cell < 0) continue;
    Nest tile;
    tile.data[kStream] = piece->data[kStream];
    tile.data[kCells] = piece->data[kCells] + cell * job.cell_stride;
    for (const int loop : {along, across}) {
      if (loop < 0) continue;
      const Loop& own = piece->loops[loop];
      tile.add({own.extent, {0, own.stride[kStream], own.stride[kCells]}});
    }
    combine_tile(into_one_cell(tile, job.width), element, reduce);
  }
  return true;
}

}  // namespace strew::cpu
