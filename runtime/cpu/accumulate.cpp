#include "runtime/cpu/accumulate.h"

#include <cstring>
#include <utility>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/copy.h"
#include "runtime/cpu/stream.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

void widen(const Reduction& reduction, const char* stored, int64_t count, char* wide) {
  if (reduction.accumulator().width == reduction.dtype->width) {
    std::memcpy(wide, stored, count * reduction.dtype->width);
  } else {
    kernels::widen(reduction.dtype->element)(Buffer<1>(stored, count), Buffer<1>(wide, count));
  }
}

// Scatters `src`, widened a tile at a time, into the accumulators.
bool add_updates(const Indexing& totals, const Reduction& reduction) {
  const int width = reduction.dtype->width;
  const Element variant = reduction.variant(width);
  if (totals.width == width) return scatter_cells(totals, variant, reduction.reduce);
  const Stream src(totals.nest, kStream, width);
  Reader reader(src, src.size());
  alignas(64) char wide[kStretchBytes];
  const Limits tiles = Limits::for_volume(totals.nest, kStretchBytes / totals.width);
  Indexing tile = totals;
  int64_t position = 0;
  for (Pieces piece(totals.nest, tiles); piece; position += piece->size(), ++piece) {
    widen(reduction, reader.read(position, piece->size()), piece->size(), wide);
    tile.nest = *piece;
    tile.nest.make_dense(kStream, wide, totals.width);
    if (!scatter_cells(tile, variant, reduction.reduce)) return false;
  }
  return true;
}

// Counts the terms of each cell's mean. `cell_counts` then reads them in the order of cells_of(block).
bool count_updates(Indexing block, const Reduction& reduction, char* counts, int width, Nest& cell_counts) {
  // The cells of a row share one count.
  const int64_t row = block.has_rows() ? std::exchange(block.nest.loops[0].extent, 1) : 1;
  Indexing counting = with_dense_cells(block, counts, width);
  const int64_t size = block.cells * block.free_volume(), own = reduction.exclude_self ? 0 : 1;
  fill(counts, size, &own, width);
  cell_counts.data[kOutCells] = counts;
  cell_counts.add({row, {0}});
  cell_counts.add({size, {width}});
  counting.nest.merge();
  return scatter_value(counting, 1, Reduce::sum);
}

// The inner loops that share an index, and never meet a cell twice.
int row_loops(const Indexing& job) {
  int count = 0;
  while (count < job.nest.rank && job.nest.loops[count].stride[kIndex] == 0 && !job.is_ordered(count))
    ++count;
  return count;
}

// Gives the updates (or rows) that hit one cell the same slot: the number, from 1, of the last of them. An
// update that is skipped gets slot 0. The cells themselves hold the election, a few bytes of the numbers at a
// time, so it needs no table as large as the tensor. It leaves garbage in the cells that are hit.
void elect_slots(Indexing job, char* slots) {
  for (int loops = row_loops(job); loops > 0; --loops) job.nest.remove(0);
  const int64_t count = job.nest.size();
  alignas(64) char all_true[kIndexTile];
  std::memset(all_true, 1, round_up(std::min(count, kIndexTile), kTileStep));
  for (int64_t first = 0; first < count; first += kIndexTile) {
    const int64_t now = round_up(std::min(kIndexTile, count - first), kTileStep);
    int32_t unused = 0;
    kernels::mask_scan(Element::i64)(Buffer<1>(all_true, now), first, Buffer<1>(slots + first * 8, now),
                                     Buffer<0>(&unused));
  }
  for (int byte = 0; byte < 8 && (count >> (8 * byte)) != 0; byte += job.width) {
    job.nest.make_dense(kStream, slots + byte, 8);
    move_to_cells(job);
    gather_cells(job);
  }
}

}  // namespace

int64_t row_length(const Indexing& job) {
  int64_t length = 1;
  for (int i = row_loops(job) - 1; i >= 0; --i) length *= job.nest.loops[i].extent;
  return length;
}

bool accumulate_all(const Indexing& block, const Reduction& reduction, char* scratch) {
  const Dtype& type = reduction.accumulator();
  const Nest cells = cells_of(block);
  const int64_t size = cells.size(), tile = kStretchBytes / 8, count_bytes = reduction.is_mean ? 8 : 0;
  char *counts = scratch, *totals = scratch + size * count_bytes;
  const Indexing into_totals = with_dense_cells(block, totals, type.width);

  const Stream self(cells, kSelfCells, block.width);
  Reader reader(self, size);
  // The counts of a mean tell which cells were not hit, so it need not load them first.
  const bool starts_from_zero = reduction.is_mean && reduction.exclude_self;
  if (starts_from_zero) std::memset(totals, 0, size * type.width);
  for (int64_t first = 0; first < size && !starts_from_zero; first += tile) {
    const int64_t count = std::min(tile, size - first);
    widen(reduction, reader.read(first, count), count, totals + first * type.width);
  }
  if (reduction.exclude_self && !starts_from_zero &&
      !scatter_value(into_totals, type.identity(reduction.reduce), Reduce::none))
    return false;
  Nest cell_counts;
  const int count_width = block.nest.size() < INT32_MAX ? 4 : 8;
  if (reduction.is_mean && !count_updates(block, reduction, counts, count_width, cell_counts)) return false;
  if (!add_updates(into_totals, reduction)) return false;

  // Cells that are not hit go back as they came.
  const Stream out(cells, kOutCells, block.width);
  const Stream divisors(cell_counts, kOutCells, count_width);
  Writer writer(out);
  Reader divisor_reader(divisors, size);
  alignas(64) char wide_divisors[kStretchBytes];
  for (int64_t first = 0; first < size; first += tile) {
    const int64_t count = std::min(tile, size - first);
    const char* divisor = reduction.is_mean ? divisor_reader.read(first, count) : nullptr;
    if (divisor != nullptr && count_width == 4) {
      kernels::widen(Element::i32)(Buffer<1>(divisor, count), Buffer<1>(wide_divisors, count));
      divisor = wide_divisors;
    }
    kernels::narrow(reduction.dtype->element)(
        Buffer<1>(totals + first * type.width, count), Buffer<1>(divisor, count),
        Buffer<1>(reduction.is_mean ? reader.read(first, count) : nullptr, count), reduction.is_mean,
        Buffer<1>(writer.write(first, count), count));
  }
  return true;
}

int64_t accumulate_hit_bytes(const Indexing& job, const Reduction& reduction, int64_t updates) {
  const int64_t slots = updates + std::min(updates, row_length(job));
  return (updates + kTileStep) * 8 + 2 * round_up(slots * job.width, 8) +
         slots * accumulator_bytes(reduction);
}

// Gathers each update's cell into a slot, reduces the slots as a dense scatter, and scatters them back. The
// last update of a cell, which wins there, is the one whose slot has the result.
bool accumulate_hit(const Indexing& block, const Reduction& reduction, char* scratch) {
  const int width = block.width;
  const int64_t updates = block.nest.size(), row = row_length(block), count = updates / row;
  const int64_t data_bytes = round_up((updates + row) * width, 8);
  char *slots = scratch, *values = slots + round_up(count, kTileStep) * 8, *src = values + data_bytes;

  Indexing hit = block;
  hit.nest.make_dense(kStream, values + row * width, width);
  std::memset(values, 0, row * width);
  if (!gather_cells(hit)) return false;
  elect_slots(block, slots);
  Stream(block.nest, kStream, width).load(0, updates, src);

  Indexing dense{{}, width, 8, count + 1, row * width, row * width, STREW_INDEX_ERROR, 0, count + 1};
  dense.nest.add({row, {0, width, width, width}});
  dense.nest.add({count, {8, row * width}});
  dense.nest.data[kIndex] = slots;
  dense.nest.data[kStream] = src;
  dense.nest.data[kCells] = dense.nest.data[kSelf] = values;
  dense.nest.merge();
  return accumulate_all(dense, reduction, src + data_bytes) && move_to_cells(hit);
}

}  // namespace strew::cpu
