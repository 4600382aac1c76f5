// The masked ops: count each tile, scan the counts, then scan within tiles and apply. A mask that is constant
// along long rows is scanned by the row, and then acts as an index.
#include <utility>

#include "runtime/backend.h"
#include "runtime/gpu/indexed.h"

namespace strew::gpu {
namespace {

enum : int { kMask, kFirstData, kSecondData };

// Shorter rows would need more than 1% of the data for their slots.
constexpr int64_t kLongRowBytes = 1024;

// Calls launch(piece, first_tile). Each piece starts a new tile.
template <class Launch>
strew_status for_each_tiled_launch(const Nest& nest, const Launch& launch) {
  int64_t tile = 0;
  return for_each_launch(nest, [&](const Pieces& piece) {
    return launch(*piece, std::exchange(tile, tile + ceil_div(piece->size(), kGpuTile)));
  });
}

Access access_for(const Nest& piece, int width) {
  return gpu::access_for(piece, {1, width, width}, kGpuMaskedLanes);
}

// Writes the sum before each of `count` values, and then their total.
strew_status scan_counts(Device& device, const char* counts, int64_t count, char*& sums_before) {
  const int64_t blocks = count / kGpuCountTile + 1;
  char* block_starts = nullptr;
  STREW_TRY(device.allocate((count + 1 + blocks) * 8, sums_before));
  if (blocks > 1) {
    char* block_sums = sums_before + (count + 1) * 8;
    STREW_TRY(launch(device, kernels::gpu_sum_counts(Element::i64), Buffer<1>(counts, count),
                     Buffer<1>(nullptr, 0), Buffer<1>(block_sums, blocks)));
    STREW_TRY(scan_counts(device, block_sums, blocks, block_starts));
  }
  return launch(device, kernels::gpu_scan_counts(Element::i64), Buffer<1>(counts, count),
                Buffer<1>(block_starts, blocks > 1 ? blocks : 0), Buffer<1>(sums_before, count + 1));
}

// The true positions before each tile of a nest.
struct TileStarts {
  char* starts = nullptr;
  int64_t tiles = 0;

  Buffer<1> from(int64_t tile) const { return {starts + tile * 8, 0}; }
  const char* total() const { return starts + tiles * 8; }

  strew_status find(Device& device, const Nest& nest) {
    STREW_TRY(for_each_launch(nest, [&](const Pieces& piece) {
      tiles += ceil_div(piece->size(), kGpuTile);
      return STREW_OK;
    }));
    char* counts = nullptr;
    STREW_TRY(device.allocate(tiles * 8, counts));
    STREW_TRY(for_each_tiled_launch(nest, [&](const Nest& piece, int64_t tile) {
      return launch(device, kernels::gpu_mask_count(Element::u8, access_for(piece, 0)),
                    Operand(piece, kMask, 1), Buffer<1>(counts + tile * 8, 0));
    }));
    return scan_counts(device, counts, tiles, starts);
  }
};

// Scans kMask into kFirstData.
strew_status scan(Device& device, const Nest& nest, int width, bool slots, TileStarts& tiles) {
  STREW_TRY(tiles.find(device, nest));
  return for_each_tiled_launch(nest, [&](const Nest& piece, int64_t tile) {
    return launch_guarded(device, kernels::gpu_mask_scan(index_element(width), access_for(piece, width)),
                          Operand(piece, kMask, 1), tiles.from(tile), slots,
                          Operand(piece, kFirstData, width));
  });
}

// The packed side of a masked op: `length` units, `step` bytes apart.
struct Line {
  char* data;
  int64_t length, step;

  // Whether the tensor's row-major order is evenly spaced.
  bool describe(const Tensor& tensor) {
    Nest nest(tensor, {&tensor});
    nest.merge();
    *this = {tensor.data, nest.size(), nest.rank == 1 ? nest.loops[0].stride[0] : tensor.unit};
    return nest.rank <= 1 || length == 0;
  }
};

strew_status make_dense_twin(Call& call, const Tensor& tensor, Tensor& twin) {
  char* memory = nullptr;
  STREW_TRY(call.allocate(tensor.size * tensor.width, memory));
  twin = tensor;
  twin.make_dense(memory);
  return STREW_OK;
}

// Scans a merged nest's mask, and sets the guard to whether `line` is long enough.
class MaskedPlan {
 public:
  MaskedPlan(const Nest& nest, int width, const Line& line) : nest_(nest), width_(width), line_(line) {
    for (; row_loops_ < nest.rank && nest.loops[row_loops_].stride[kMask] == 0; ++row_loops_) {
      row_ *= nest.loops[row_loops_].extent;
    }
    if (row_ * width < kLongRowBytes) row_ = 1;
  }

  bool by_rows() const { return row_ > 1; }
  // What the guard's count must be multiplied by to give units.
  int64_t row() const { return row_; }
  const TileStarts& tiles() const { return tiles_; }

  strew_status scan_mask(Device& device) {
    if (by_rows()) {
      Nest rows;
      for (int i = row_loops_; i < nest_.rank; ++i)
        rows.add({nest_.loops[i].extent, {nest_.loops[i].stride[kMask]}});
      rows.data[kMask] = nest_.data[kMask];
      STREW_TRY(device.allocate(rows.size() * 8, slots_));
      rows.make_dense(kFirstData, slots_, 8);
      rows.merge();
      STREW_TRY(scan(device, rows, 8, true, tiles_));
    } else {
      STREW_TRY(tiles_.find(device, nest_));
    }
    if (line_.length < nest_.size()) device.guard = {tiles_.total(), line_.length / row_};
    return STREW_OK;
  }

  // The rows of the line as cells, and each true row's slot as its index. kFirstData becomes the stream.
  Indexing as_indexing() const {
    const int64_t rows = nest_.size() / row_;
    Indexing job{nest_, width_, 8, rows, row_ * line_.step, 0, STREW_INDEX_SKIP, 0, rows};
    job.nest.copy_operand(kSelf, nest_, kSecondData);
    job.nest.data[kIndex] = slots_;
    job.nest.data[kCells] = line_.data;
    int64_t in_row = line_.step, slot = 8;
    for (int i = 0; i < nest_.rank; ++i) {
      Loop& loop = job.nest.loops[i];
      loop.stride[kCells] = i < row_loops_ ? std::exchange(in_row, in_row * loop.extent) : 0;
      loop.stride[kIndex] = i < row_loops_ ? 0 : std::exchange(slot, slot * loop.extent);
    }
    return job;
  }

 private:
  const Nest& nest_;
  int width_;
  Line line_;
  int row_loops_ = 0;
  int64_t row_ = 1;
  char* slots_ = nullptr;
  TileStarts tiles_;
};

}  // namespace

strew_status mask_scan(Call& call, const Tensor& mask, const Tensor& out) {
  Nest nest(out, {&mask, &out});
  nest.merge();
  TileStarts tiles;
  return scan(call.gpu(), nest, out.width, false, tiles);
}

strew_status masked_scatter(Call& call, const Tensor& self, const Tensor& mask, const Tensor& source,
                            const Tensor& out) {
  Device& device = call.gpu();
  const int width = out.unit;
  Line line{};
  if (!line.describe(source)) {
    Tensor dense;
    STREW_TRY(make_dense_twin(call, source, dense));
    STREW_TRY(broadcast(call, source, dense));
    line.describe(dense);
  }
  Nest nest(out, {&mask, &out, &self});
  nest.merge();
  MaskedPlan plan(nest, width, line);
  STREW_TRY(plan.scan_mask(device));

  if (plan.by_rows()) {
    STREW_TRY(gather_cells(device, plan.as_indexing(), self.same_view(out) ? kSkip : kFallBack));
  } else {
    // False positions read the source too, so an empty one needs a stand-in.
    const char* readable = line.length > 0 ? line.data : plan.tiles().starts;
    STREW_TRY(for_each_tiled_launch(nest, [&](const Nest& piece, int64_t tile) {
      return launch_guarded(device,
                            kernels::gpu_masked_scatter(bits_element(width), access_for(piece, width)),
                            Operand(piece, kSecondData, width), Operand(piece, kMask, 1),
                            plan.tiles().from(tile), Operand(readable), line.step / width,
                            std::max<int64_t>(line.length - 1, 0), Operand(piece, kFirstData, width));
    }));
  }
  int64_t found = 0;
  STREW_TRY(conclude(call, STREW_SOURCE_TOO_SHORT, found));
  found = found * plan.row() / (out.width / width);
  return found <= source.size ? STREW_OK : fail_source_too_short(call, found, source);
}

strew_status masked_select(Call& call, const Shape& shape, const Tensor& self, const Tensor& mask,
                           const Tensor& out, const Tensor& count) {
  Device& device = call.gpu();
  const int width = out.unit, parts = out.width / width;
  Nest nest(shape, {&mask, &self});
  if (nest.size() == 0) return device.fill_words(count.data, 0, 2);
  nest.merge();
  Tensor packed = out;
  Line line{};
  if (!line.describe(out)) {
    STREW_TRY(make_dense_twin(call, out, packed));
    line.describe(packed);
  }
  MaskedPlan plan(nest, width, line);
  STREW_TRY(plan.scan_mask(device));

  if (plan.by_rows()) {
    STREW_TRY(move_to_cells(device, plan.as_indexing(), false));
  } else {
    STREW_TRY(for_each_tiled_launch(nest, [&](const Nest& piece, int64_t tile) {
      return launch_guarded(device, kernels::gpu_masked_select(bits_element(width), access_for(piece, width)),
                            Operand(piece, kFirstData, width), Operand(piece, kMask, 1),
                            plan.tiles().from(tile), line.step / width, Operand(line.data));
    }));
  }
  STREW_TRY(broadcast(call, packed, out));
  STREW_TRY(launch(device, kernels::gpu_report_count(Element::i64), Buffer<1>(plan.tiles().total(), 1),
                   plan.row(), parts, Buffer<1>(count.data, 1)));
  int64_t found = 0;
  STREW_TRY(conclude(call, STREW_OUTPUT_TOO_SMALL, found));
  found = found * plan.row() / parts;
  return found <= out.size ? STREW_OK : fail_output_too_small(call, found, out);
}

}  // namespace strew::gpu
