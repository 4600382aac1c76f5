#include "runtime/cpu/walk.h"

#include <optional>
#include <utility>

#include "runtime/cpu/copy.h"

namespace strew::cpu {
namespace {

using IndexedKernel = int (*)(BufferArg, BufferArg, int32_t, BufferArg);

constexpr int64_t kSplatBytes = 4096;

// The kernels take i64 indices from zero. This turns a box's other indices into such ones.
class Normalizer {
 public:
  static bool is_needed(const Indexing& job) {
    return job.index_width != 8 || job.mode == STREW_INDEX_WRAP || job.is_windowed() ||
           job.cells > kMaxKernelExtent;
  }

  void normalize(const Indexing& job, Nest& box) {
    Nest distinct;
    distinct.data[kFrom] = box.data[kIndex];
    bool dense = true;
    int64_t count = 1;
    for (int i = 0; i < 3; ++i) {
      Loop& loop = box.loops[i];
      if (loop.stride[kIndex] == 0 || loop.extent == 1) continue;
      distinct.add({loop.extent, {0, loop.stride[kIndex]}});
      dense = dense && loop.stride[kIndex] == count * job.index_width;
      loop.stride[kIndex] = count * 8;
      count *= loop.extent;
    }
    if (!dense) {
      distinct.make_dense(kTo, staged_, job.index_width);
      copy(distinct, job.index_width);
    }
    // Cells that all repeat one element can be too many for a kernel, so every index goes to the first.
    const int64_t step = job.cells > kMaxKernelExtent ? 0 : 1;
    kernels::linearize(index_element(job.index_width))(
        Buffer<2>(dense ? box.data[kIndex] : staged_, count).set(1, 1, 0), Buffer<1>(&job.extent, 1),
        Buffer<1>(&step, 1), job.mode == STREW_INDEX_WRAP, job.first, job.cells, Buffer<1>(index_, count),
        Buffer<1>(hit_, count));
    box.data[kIndex] = index_;
  }

  // Drops a normalised 1-D box's misses, which the kernel would have to branch on at random.
  void drop_misses(Nest& box, int width) {
    const Loop& x = box.loops[0];
    if (x.extent % kTileStep != 0 || box.size() != x.extent || x.stride[kIndex] != 8 ||
        x.stride[kStream] != width || x.stride[kCells] != 0) {
      return;
    }
    int32_t hits = 0;
    const auto pack = [&](int operand, int operand_width, char* packed) {
      kernels::masked_select.of_width(operand_width)(
          Buffer<1>(box.data[operand], x.extent), Buffer<1>(hit_, x.extent),
          Buffer<1>(packed, x.extent + kTileStep), Buffer<0>(&hits));
      box.data[operand] = packed;
    };
    pack(kIndex, 8, staged_);
    pack(kStream, width, index_);
    box.loops[0].extent = hits;
  }

 private:
  alignas(64) char staged_[(kIndexTile + kTileStep) * 8];
  alignas(64) char index_[(kIndexTile + kTileStep) * 8];
  alignas(64) char hit_[kIndexTile];
};

struct Walk {
  IndexedKernel elements, rows;
  bool is_scatter, moves_bytes;
};

Limits box_limits(const Indexing& job, const Nest& nest, bool by_rows, const Walk& walk) {
  Limits limits = Limits::for_kernel(nest);
  limits.cap(0, kMaxKernelExtent / 8);
  // Row ends are a second pass over the box, which must still be in cache by then.
  const int64_t row = limits.steps[0] * job.width;
  if (limits.steps[0] > 4 && (by_rows ? !walk.moves_bytes && row % 64 != 0 : limits.steps[0] % 16 != 0)) {
    limits.cap(1, std::max<int64_t>(by_rows ? 64 : 1, 16384 / row));
    limits.cap(2, 16384 / (row * limits.steps[1]));
  }
  int64_t indices = kIndexTile;
  bool ordered = false;
  for (int i = 0; i < 3; ++i) {
    // That second pass would also break the order of two ordered loops.
    if (walk.is_scatter && nest.loops[i].stride[kCells] == 0 && std::exchange(ordered, true))
      limits.cap(i, 1);
    if (!Normalizer::is_needed(job) || nest.loops[i].stride[kIndex] == 0) continue;
    limits.cap(i, indices);
    indices /= limits.steps[i];
  }
  return limits;
}

// Moves the whole box of elements that shares each index as one copy, if the boxes are large and are not the
// short dense rows that the row kernels take. Returns nothing if they are not.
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
  const bool dense_rows = job.has_rows() && x.stride[kStream] != 0;
  if (dense_rows ? x.extent * job.width < 16384 : box.size() < 512 || (x.stride[kIndex] != 0 && x.extent > 2))
    return {};

  uint64_t zero = 0;
  const Limits one = Limits::for_volume(indices, 1);
  for (Pieces at(indices, one); at; ++at) {
    int64_t cell = read_index(at->data[kIndex], job.index_width);
    if (cell < 0 && job.mode == STREW_INDEX_WRAP) cell += job.extent;
    const bool hit = cell >= job.first && cell - job.first < job.cells;
    if (!hit && miss == kStop) return false;
    if (!hit && (is_scatter || miss == kSkip)) continue;
    Nest move = box;
    move.data[is_scatter ? kFrom : kTo] = at->data[kStream];
    if (hit) move.data[is_scatter ? kTo : kFrom] = at->data[kCells] + (cell - job.first) * job.cell_stride;
    if (!hit) move.make_dense(kFrom, &zero, 0);
    copy(move, job.width);
  }
  return true;
}

bool walk_window(const Indexing& job, const Walk& walk, Miss miss) {
  if (walk.moves_bytes && job.nest.size() >= 512) {
    if (const std::optional<bool> valid = move_boxes(job, walk.is_scatter, miss)) return *valid;
  }
  Nest nest = job.nest;
  nest.pad_to(3);
  const Loop &x = nest.loops[0], &y = nest.loops[1];
  const bool repeats_value = x.stride[kStream] == 0 && x.extent > 1;
  const bool is_scalar = repeats_value && y.stride[kStream] == 0 && nest.loops[2].stride[kStream] == 0 &&
                         std::all_of(nest.loops + 3, nest.loops + nest.rank,
                                     [](const Loop& loop) { return loop.stride[kStream] == 0; });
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
  Normalizer normalizer;
  for (Pieces piece(nest, limits); piece; ++piece) {
    Nest box = *piece;
    if (is_scalar) {
      box.data[kStream] = splat;
      box.loops[0].stride[kStream] = job.width;
    }
    if (Normalizer::is_needed(job)) normalizer.normalize(job, box);
    if (Normalizer::is_needed(job) && walk.is_scatter && job.is_windowed())
      normalizer.drop_misses(box, job.width);
    if (width != job.width) box.loops[0].extent *= job.width;
    Buffer<3> index(box, kIndex, 8), stream(box, kStream, width);
    Buffer<4> cells(box, kCells, width, 3);
    cells.set(0, std::min(job.cells, kMaxKernelExtent), job.cell_stride >> log2_width(width));
    if ((walk.is_scatter ? kernel(index, stream, miss, cells) : kernel(index, cells, miss, stream)) != 0)
      return false;
  }
  return true;
}

bool walk_cells(const Indexing& job, const Walk& walk) {
  if (is_addressable(job)) {
    return walk_window(job, walk, job.mode == STREW_INDEX_SKIP || job.is_windowed() ? kZero : kStop);
  }
  const int64_t most = fits_kernel(job.cell_stride) ? kMaxKernelExtent : 1;
  for (int64_t first = 0; first < job.cells; first += most) {
    Indexing window = job;
    window.narrow_cells(first, std::min(most, job.cells - first));
    walk_window(window, walk, first == 0 ? kZero : kSkip);
  }
  return true;
}

}  // namespace

bool scatter_cells(const Indexing& job, Element element, Reduce reduce) {
  const bool moves = reduce == Reduce::none;
  return walk_cells(job, {kernels::scatter_elements(element, reduce),
                          kernels::scatter_rows(moves ? Element::u8 : element, reduce), true, moves});
}

bool gather_cells(const Indexing& job) {
  return walk_cells(
      job, {kernels::gather_elements.of_width(job.width), kernels::gather_rows(Element::u8), false, true});
}

bool scatter_value(Indexing job, uint64_t value, Reduce reduce) {
  job.nest.make_dense(kStream, &value, 0);
  return scatter_cells(job, bits_element(job.width), reduce);
}

}  // namespace strew::cpu
