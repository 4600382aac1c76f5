#include "runtime/cpu/walk.h"

#include <cstdlib>
#include <utility>

#include "runtime/cpu/boxes.h"
#include "runtime/cpu/copy.h"

namespace strew::cpu {
namespace {

using IndexedKernel = int (*)(BufferArg, BufferArg, int32_t, bool, BufferArg);

constexpr int64_t kSplatBytes = 4096;

// A box whose row ends take a second pass is at most this large, so that it is still in cache by then.
constexpr int64_t kRevisitedBytes = 16384;
// Rows of elements that are a multiple of this take one pass at any tuned unrolling.
constexpr int64_t kWholeElements = 16;
constexpr int64_t kFewestInACall = 128;

struct Walk {
  IndexedKernel elements, rows;
  bool is_scatter, moves_bytes;
};

Limits box_limits(const Indexing& job, const Nest& nest, bool by_rows, const Walk& walk) {
  Limits limits = Limits::for_kernel(nest);
  limits.cap(0, kMaxKernelExtent / 8);
  const int64_t row = limits.steps[0] * job.width;
  if (limits.steps[0] > 4 &&
      (by_rows ? !walk.moves_bytes && row % 64 != 0 : limits.steps[0] % kWholeElements != 0) &&
      nest.loops[1].extent > 1) {
    limits.cap(1, std::max<int64_t>(by_rows ? 64 : 1, kRevisitedBytes / row));
    limits.cap(2, kRevisitedBytes / (row * limits.steps[1]));
  }
  int64_t indices = kIndexTile;
  bool ordered = false;
  const bool normalizes = Normalizer::is_needed(job);
  for (int i = 0; i < std::min(job.nest.rank, 3); ++i) {
    // That second pass would also break the order of two ordered loops.
    if (walk.is_scatter && nest.loops[i].stride[kCells] == 0 && std::exchange(ordered, true))
      limits.cap(i, 1);
    if (!normalizes || nest.loops[i].stride[kIndex] == 0) continue;
    limits.cap(i, indices);
    indices /= limits.steps[i];
  }
  return limits;
}

// Whether some samples of the indices each stay within a few lines, as sorted ones do.
bool is_clustered(const Indexing& job, const Nest& nest) {
  constexpr int64_t kSamples = 4, kLength = 16, kNearBytes = 48 * kLength;
  const Loop& x = nest.loops[0];
  if (x.extent < kIndexTile) return false;
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const char* index = nest.data[kIndex] + x.extent / kSamples * sample * x.stride[kIndex];
    const int64_t first = job.cell_at(index);
    for (int64_t i = 1; i < kLength; ++i) {
      if (std::abs((job.cell_at(index + i * x.stride[kIndex]) - first) * job.cell_stride) > kNearBytes)
        return false;
    }
  }
  return true;
}

// Whether the kernels should prefetch the cells.
bool are_far(const Indexing& job, const Nest& nest, bool by_rows, const Walk& walk) {
  const auto reach = [&](int loop) {
    return std::abs(nest.loops[loop].stride[kCells]) * nest.loops[loop].extent;
  };
  const int64_t span = job.cells * std::abs(job.cell_stride);
  if (by_rows)
    return are_far_rows(nest.loops[0].extent * job.width, span + reach(1),
                        walk.is_scatter && walk.moves_bytes);
  return job.cells > 4096 && span + reach(0) + reach(1) > far_bytes() && !is_clustered(job, nest);
}

bool run_kernels(const Indexing& job, Nest nest, const Walk& walk, Miss miss) {
  nest.pad_to(3);
  const bool repeats_value = nest.loops[0].stride[kStream] == 0 && nest.loops[0].extent > 1;
  const bool is_scalar = repeats_value && job.has_one_value();
  const bool by_rows = job.has_rows() && (!repeats_value || is_scalar);
  Limits limits = box_limits(job, nest, by_rows, walk);

  // A scalar is spread along a row, so that the dense variants serve it.
  alignas(64) char splat[kSplatBytes];
  if (is_scalar) {
    limits.cap(0, kSplatBytes >> log2_width(job.width));
    fill(splat, limits.steps[0], nest.data[kStream], job.width);
  }

  const IndexedKernel kernel = by_rows ? walk.rows : walk.elements;
  const int width = by_rows && walk.moves_bytes ? 1 : job.width;
  const bool far = are_far(job, nest, by_rows, walk);
  const auto run = [&](const Nest& box) {
    Buffer<3> index(box, kIndex, 8), stream(box, kStream, width);
    Buffer<4> cells(box, kCells, width, 3);
    if (width != job.width) {
      stream.set(0, box.loops[0].extent * job.width, 1);
      cells.set(1, box.loops[0].extent * job.width, 1);
    }
    cells.set(0, std::min(job.cells, kMaxKernelExtent),
              job.cells == 1 ? 1 : job.cell_stride >> log2_width(width));
    return (walk.is_scatter ? kernel(index, stream, miss, far, cells)
                            : kernel(index, cells, miss, far, stream)) == 0;
  };
  const bool normalizes = Normalizer::is_needed(job);
  Normalizer normalizer;
  for (Pieces piece(nest, limits); piece; ++piece) {
    if (!is_scalar && !normalizes) {
      if (!run(*piece)) return false;
      continue;
    }
    Nest box = *piece;
    if (is_scalar) {
      box.data[kStream] = splat;
      box.loops[0].stride[kStream] = job.width;
    }
    if (normalizes) normalizer.normalize(job, box);
    if (walk.is_scatter && job.is_windowed()) normalizer.drop_misses(box, job.width);
    if (!run(box)) return false;
  }
  return true;
}

bool walk_window(const Indexing& job, const Walk& walk, Miss miss) {
  if (walk.moves_bytes && job.nest.size() >= kLeastBox) {
    if (const std::optional<bool> valid = move_boxes(job, walk.is_scatter, miss)) return *valid;
  }
  const Loop* loops = job.nest.loops;
  if (job.nest.rank <= 3 || loops[0].extent * loops[1].extent * loops[2].extent >= kFewestInACall) {
    return run_kernels(job, job.nest, walk, miss);
  }
  // Tiny inner loops would leave each call too little to do, so each tile's longest free loop joins them.
  const Limits tiles = Limits::for_volume(job.nest, 4 * kIndexTile);
  for (Pieces piece(job.nest, tiles); piece; ++piece) {
    Nest tile = *piece;
    const int longest = tile.longest_from(2);
    if (!walk.is_scatter || !job.is_ordered(longest)) tile.move_in(longest, 2);
    if (!run_kernels(job, tile, walk, miss)) return false;
  }
  return true;
}

Miss miss_of(const Indexing& job) {
  return job.mode == STREW_INDEX_SKIP || job.is_windowed() ? kSkip : kStop;
}

bool walk_cells(const Indexing& job, const Walk& walk) {
  if (is_addressable(job)) return walk_window(job, walk, miss_of(job));
  const int64_t most = fits_kernel(job.cell_stride) ? kMaxKernelExtent : 1;
  for (int64_t first = 0; first < job.cells; first += most) {
    Indexing window = job;
    window.narrow_cells(first, std::min(most, job.cells - first));
    walk_window(window, walk, kSkip);
  }
  return true;
}

}  // namespace

bool scatter_cells(const Indexing& job, Element element, Reduce reduce) {
  const bool moves = reduce == Reduce::none;
  if (!moves && !job.has_rows() && job.nest.size() >= kLeastBox) {
    if (const std::optional<bool> valid = combine_boxes(job, element, reduce, miss_of(job))) return *valid;
  }
  return walk_cells(
      job, {kernels::scatter_elements(element, reduce),
            moves ? kernels::move_rows(Element::u8) : kernels::scatter_rows(element, reduce), true, moves});
}

bool gather_cells(const Indexing& job) {
  if (job.mode == STREW_INDEX_SKIP) {
    uint64_t zero = 0;
    Nest results = job.nest;
    results.copy_operand(kTo, job.nest, kStream);
    results.make_dense(kFrom, &zero, 0);
    copy(results, job.width);
  }
  return walk_cells(
      job, {kernels::gather_elements.of_width(job.width), kernels::gather_rows(Element::u8), false, true});
}

bool scatter_value(Indexing job, uint64_t value, Reduce reduce) {
  job.nest.make_dense(kStream, &value, 0);
  return scatter_cells(job, bits_element(job.width), reduce);
}

}  // namespace strew::cpu
