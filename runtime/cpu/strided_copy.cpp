#include "runtime/cpu/strided_copy.h"

#include <cstdlib>

#include "runtime/cpu/kernels.h"

namespace strew::cpu {
namespace {

// A block of this size, or of this many steps in each of two loops, stays in the first-level cache.
constexpr int64_t kBlockBytes = 16384, kBlockSteps = 64;

// Turns dense rows of 2, 4 or 8 bytes into single elements, and those of 16 into pairs.
void widen_elements(Nest& nest, int& width) {
  if (nest.rank < 2 || !is_dense(nest.loops[0], width)) return;
  const int64_t row = nest.loops[0].extent * width, wide = std::min<int64_t>(row, 8);
  if (row != 2 && row != 4 && row != 8 && row != 16) return;
  for (int i = 1; i < nest.rank; ++i) {
    if (((nest.loops[i].stride[kTo] | nest.loops[i].stride[kFrom]) & (wide - 1)) != 0) return;
  }
  width = static_cast<int>(wide);
  nest.loops[0] = {row / wide, {wide, wide}};
  if (row == wide) nest.remove(0);
}

// A loop outside `inner` that reads more densely than it, or `inner`.
int densest_read(const Nest& nest, int inner) {
  int densest = inner;
  for (int i = inner + 1; i < nest.rank; ++i) {
    const int64_t stride = std::abs(nest.loops[i].stride[kFrom]);
    if (stride != 0 && stride < std::abs(nest.loops[densest].stride[kFrom])) densest = i;
  }
  return densest;
}

// How many rows of `row` bytes make a block that is worth copying whole.
int64_t rows_in_block(int64_t row) { return row >= 128 ? 1 : row % 16 == 0 ? 16 : 64; }

// Fills rows that repeat a short or scattered one by writing a block of them, and then repeating the block.
bool repeat_rows(const Nest& nest, int width) {
  int64_t row = width;
  int repeating = 0;
  for (;; row *= nest.loops[repeating++].extent) {
    if (repeating == nest.rank || nest.loops[repeating].stride[kTo] != row) return false;
    if (repeating == 0 || nest.loops[repeating].stride[kFrom] != 0) continue;
    // The kernel does well to repeat a dense row that is long, or that is one register.
    if (repeating == 1 && is_dense(nest.loops[0], width) && (row >= 128 || (row == 16 && width == 8)))
      return false;
    if (nest.loops[repeating].extent >= 3 * rows_in_block(row)) break;
  }
  const int64_t block = rows_in_block(row), blocks = nest.loops[repeating].extent / block;
  const int64_t first_rows = nest.loops[repeating].extent - (blocks - 1) * block;
  // A block is still in cache when it is repeated.
  Limits limits = Limits::for_volume(nest, 4 * kBlockBytes / width);
  for (int i = 0; i <= repeating; ++i) limits.steps[i] = nest.loops[i].extent;
  for (Pieces piece(nest, limits); piece; ++piece) {
    Nest part = *piece;
    part.loops[repeating].extent = first_rows;
    copy(part, width);

    part.copy_operand(kFrom, part, kTo);
    part.data[kTo] += first_rows * row;
    part.loops[repeating - 1].extent *= block;
    part.loops[repeating] = {blocks - 1, {block * row, 0}};
    copy(part, width);
  }
  return true;
}

// Rows that are far apart defeat the hardware's prefetcher. The row gather has its own, and copies them if
// every index is zero.
bool copy_distant_rows(const Nest& nest, int width) {
  const Loop &x = nest.loops[0], &y = nest.loops[1];
  const int64_t row = x.extent * width, pitch = std::max(y.stride[kTo], std::abs(y.stride[kFrom]));
  if (!is_dense(x, width) || row < 64 || pitch < 2 * row || pitch < 1024 || y.extent < 16) return false;
  const int64_t zero = 0;
  const Limits limits = Limits::for_kernel(nest);
  for (Pieces piece(nest, limits); piece; ++piece) {
    kernels::gather_rows(Element::u8)(Buffer<3>(&zero, 1, 0).set(1, 1, 0).set(2, 1, 0),
                                      Buffer<4>(*piece, kFrom, 1, 3).set(0, 1, 0), kStop,
                                      row <= kLongestPrefetchedRow, Buffer<3>(*piece, kTo, 1).set(0, row, 1));
  }
  return true;
}

// Only AVX-512 masks the stores of narrow elements, but elsewhere they cost no more than scalar ones.
bool is_stepped(const Loop& x, int width) {
  return width <= 2 && x.stride[kTo] > width && x.stride[kTo] <= kMostVectorStep * width &&
         (x.stride[kFrom] == width || x.stride[kFrom] == 0) && x.extent * width >= kShuffleBytes &&
         x.extent <= kMaxKernelExtent / kMostVectorStep;
}

// How far ahead to prefetch an operand of a transpose, given the loop that crosses its rows.
int32_t bytes_ahead(const Nest& nest, int across, int operand) {
  int64_t span = 0;
  for (int i = 0; i < nest.rank; ++i)
    span = std::max(span, std::abs(nest.loops[i].stride[operand]) * nest.loops[i].extent);
  if (span <= 3 * far_bytes() / 4) return 0;
  // Close rows are one stream, and distant ones a stream each.
  return std::abs(nest.loops[across].stride[operand]) < 512 ? 4096 : 256;
}

void transpose(const Nest& nest, const Limits& limits, int width) {
  const int32_t from_ahead = bytes_ahead(nest, 0, kFrom), to_ahead = bytes_ahead(nest, 1, kTo);
  for (Pieces piece(nest, limits); piece; ++piece) {
    if (std::min(piece->loops[0].extent, piece->loops[1].extent) < kLeastTransposed) {
      copy_box(*piece, width);
    } else {
      kernels::broadcast_transposed.of_width(width)(Buffer<3>(*piece, kFrom, width), from_ahead, to_ahead,
                                                    Buffer<3>(*piece, kTo, width));
    }
  }
}

// Whether the strided kernel has a vector form for these two loops.
bool is_vectorised(const Loop& x, const Loop& y, int width) {
  if (x.stride[kTo] != width) return is_stepped(x, width);
  const int64_t step = x.stride[kFrom] >> log2_width(width);
  if (step == 0 || step == 1 || (step >= -1 && step <= kMostVectorStep && x.extent * width >= kShuffleBytes))
    return true;
  return x.extent < kShortRow && y.stride[kTo] == x.extent * width && y.stride[kFrom] == width &&
         y.extent * width >= kShuffleBytes;
}

// Cuts two loops, of which one writes more densely and the other reads more densely, into blocks.
void cap_block(const Nest& nest, int first, int width, Limits& limits) {
  const int64_t across = nest.loops[first].extent, down = nest.loops[first + 1].extent;
  const int64_t volume = kBlockBytes / (width * (first == 0 ? 1 : nest.loops[0].extent));
  limits.cap(first, std::max(kBlockSteps, volume / down & -kShuffleBytes));
  if (across <= limits.steps[first]) return;
  limits.cap(first + 1, std::max(kBlockSteps, volume / kBlockSteps));
  if (first == 0) limits.cap(2, 1);
}

}  // namespace

void copy_box(const Nest& box, int width) {
  const Loop& x = box.loops[0];
  Buffer<3> from(box, kFrom, width), to(box, kTo, width);
  if (is_stepped(x, width)) {
    const auto step = static_cast<int32_t>(x.stride[kTo] >> log2_width(width));
    kernels::broadcast_stepped.of_width(width)(from, step, to.set(0, x.extent * step, 1));
  } else {
    kernels::broadcast.of_width(width)(from, to);
  }
}

void copy_by_plan(Nest& nest, int width) {
  widen_elements(nest, width);
  if (repeat_rows(nest, width)) return;

  // A row shorter than a line acts as one element, so the loop outside it is the one to block.
  const Loop &x = nest.loops[0], &y = nest.loops[1], &z = nest.loops[2];
  const bool is_element = nest.rank > 2 && x.extent * width < 64 && x.stride[kTo] == width &&
                          (x.stride[kFrom] == width || x.stride[kFrom] == 0);
  const int inner = is_element ? 1 : 0, densest = densest_read(nest, inner);
  const bool crosses = densest != inner;
  if (crosses) nest.move_in(densest, inner + 1);
  // Tiny inner loops would leave each call too little to do.
  if (nest.rank > 3 && x.extent * y.extent * z.extent < 256) nest.move_in(nest.longest_from(2), 2);
  nest.pad_to(3);
  if (copy_distant_rows(nest, width)) return;

  const bool vectorised = is_vectorised(x, y, width);
  const bool transposed = !vectorised && x.stride[kTo] == width && y.stride[kFrom] == width &&
                          std::min(x.extent, y.extent) >= kLeastTransposed;
  // So would a short middle loop under short rows, or a row that is too long to unroll and too short to loop.
  const bool is_pair = width == 8 && x.extent == 2 && is_dense(x, width);
  const bool lifted =
      !transposed && !is_pair && x.extent < kShortRow && y.extent < kShortRow && z.extent >= 4 * y.extent;
  const bool swapped = !transposed && !vectorised && x.extent >= kShortRow && x.extent < 2 * kShortRow &&
                       y.extent >= 4 * x.extent;
  if (lifted) nest.move_in(2, 1);
  if (swapped) nest.move_in(1, 0);

  Limits limits = Limits::for_kernel(nest);
  if (lifted) {
    limits.cap(1, std::max<int64_t>(kBlockSteps / 2, kBlockBytes / 2 / (x.extent * z.extent * width)));
  } else if (swapped || crosses) {
    cap_block(nest, swapped ? 0 : inner, width, limits);
  }
  if (transposed) return transpose(nest, limits, width);
  for (Pieces piece(nest, limits); piece; ++piece) copy_box(*piece, width);
}

}  // namespace strew::cpu
