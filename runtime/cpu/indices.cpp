#include "runtime/cpu/indices.h"

#include <atomic>
#include <cstring>

#include "runtime/cpu/mask.h"
#include "runtime/cpu/walk.h"

namespace strew::cpu {
namespace {

// The first of some dense indices that lies outside [low, high), or `count`.
int32_t first_outside(const char* indices, int width, int64_t count, int64_t low, int64_t high) {
  int32_t first = 0;
  kernels::index_check(index_element(width))(Buffer<1>(indices, count), low, high, Buffer<0>(&first));
  return first;
}

// The same for the positions [begin, end) of a stream.
int64_t find_bad(const Stream& index, int64_t begin, int64_t end, int64_t low, int64_t high) {
  const int64_t most = (index.is_dense() ? 16 * kStretchBytes : kStretchBytes) / 8;
  Reader reader(index, end);
  for (; begin < end; begin += most) {
    const int64_t count = std::min(most, end - begin);
    const int32_t first = first_outside(reader.read(begin, count), index.width(), count, low, high);
    if (first < count) return begin + first;
  }
  return end;
}

// Reads each distinct index once, in memory order.
bool all_valid(const Call& call, const Tensor& tensor, int64_t low, int64_t high) {
  if (call.is_small() && tensor.is_dense)
    return first_outside(tensor.data, tensor.width, tensor.size, low, high) == tensor.size;
  Nest nest(tensor, tensor.size, {&tensor});
  nest.sort_by(0);
  while (nest.rank > 0 && nest.loops[0].stride[0] == 0) nest.remove(0);
  const Stream index(nest, 0, tensor.width);
  const Team team(call, traffic(index.size(), tensor.width));
  std::atomic<bool> valid = true;
  team.run([&](int task) {
    const int64_t end = team.start(task + 1, index.size(), 64);
    if (find_bad(index, team.start(task, index.size(), 64), end, low, high) != end) valid = false;
  });
  return valid;
}

// The row-major position of an axis's first bad index, or its size.
int64_t first_bad_position(const Tensor& tensor, int64_t low, int64_t high) {
  Tensor distinct = tensor;
  distinct.drop_repeats();
  int64_t found = find_bad(Stream(distinct), 0, distinct.size, low, high);
  if (found == distinct.size) return tensor.size;
  int64_t position = 0, step = 1;
  for (int i = tensor.rank - 1; i >= 0; found /= distinct.extent[i], step *= tensor.extent[i--]) {
    position += found % distinct.extent[i] * step;
  }
  return position;
}

}  // namespace

strew_status check_indices(const Call& call, const Indices& indices) {
  const Tensor& tensor = *indices.tensor;
  if (indices.mode == STREW_INDEX_SKIP || tensor.size == 0) return STREW_OK;
  if (indices.axes == 1 && all_valid(call, tensor, indices.low(0), indices.extents[0])) return STREW_OK;
  int64_t first = tensor.size;
  for (int axis = 0; axis < indices.axes; ++axis) {
    const int64_t position =
        first_bad_position(indices.along(axis), indices.low(axis), indices.extents[axis]);
    first = std::min(first, position * indices.axes + axis);
  }
  if (first == tensor.size) return STREW_OK;
  return indices.fail_at(call, first, read_index(tensor.at(first), tensor.width));
}

void collapse_constant_rows(const Call& call, Indexing& job) {
  if (job.nest.rank < 2) return;
  const Loop& x = job.nest.loops[0];
  if (x.extent < kMinComparedRow || x.extent > kMaxKernelExtent || x.stride[kIndex] != job.index_width ||
      x.stride[kStream] != job.width || x.stride[kCells] != job.width ||
      std::memcmp(job.nest.data[kIndex], job.nest.data[kIndex] + job.index_width,
                  (kMinComparedRow - 1) * job.index_width) != 0) {
    return;
  }
  Nest rows = job.nest;
  rows.remove(0);
  for (int i = rows.rank - 1; i >= 0; --i) {
    if (rows.loops[i].stride[kIndex] == 0) rows.remove(i);
  }
  rows.pad_to(1);

  const auto kernel = kernels::index_varies(index_element(job.index_width));
  std::atomic<bool> varies = false;
  Team(call, traffic(rows.size(), x.extent * job.index_width)).run_parts(rows, [&](const Nest& part) {
    Limits limits = Limits::for_kernel(part, 1);
    limits.cap(0, 8 * kIndexTile / x.extent);
    for (Pieces piece(part, limits); piece && !varies.load(std::memory_order_relaxed); ++piece) {
      int64_t differences = 0;
      kernel(Buffer<2>(*piece, kIndex, job.index_width, 1).set(0, x.extent, 1), Buffer<0>(&differences));
      if (differences != 0) varies = true;
    }
  });
  if (!varies) job.nest.loops[0].stride[kIndex] = 0;
}

bool linearize(const Call& call, const ScatterNd& job, int64_t* linear) {
  const int64_t count = job.linear_count();
  const Indices& indices = job.indices;
  const int axes = indices.axes, width = indices.tensor->width;
  const Stream coordinates(*indices.tensor);
  const Team team(call, traffic(count, axes * width + 8));
  const int64_t most = std::min(kIndexTile, kStretchBytes / (axes * width));
  std::atomic<bool> valid = true;
  team.run([&](int task) {
    const int64_t end = team.start(task + 1, count);
    Reader reader(coordinates, end * axes);
    alignas(64) char hit[kIndexTile];
    for (int64_t first = team.start(task, count); first < end; first += most) {
      const int64_t now = std::min(most, end - first);
      kernels::linearize(index_element(width))(
          Buffer<2>(reader.read(first * axes, now * axes), now, axes).set(1, axes, 1),
          Buffer<1>(indices.extents, axes), Buffer<1>(job.steps, axes), indices.mode == STREW_INDEX_WRAP,
          -job.origin, job.cells, Buffer<1>(linear + first, now), Buffer<1>(hit, now));
      if (std::memchr(hit, 0, now) != nullptr) valid = false;
    }
  });
  return valid;
}

}  // namespace strew::cpu
