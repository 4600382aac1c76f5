// Rows are padded by the masked-load kernel. The outer dims' borders, and rows that the kernel cannot take,
// are fills and copies.
#include <cstdlib>

#include "runtime/backend.h"
#include "runtime/cpu/copy.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/parallel.h"

namespace strew::cpu {
namespace {

static_assert(int{Frame::kOut} == kTo && int{Frame::kSelf} == kFrom);

constexpr int64_t kThinBytes = 1024;

struct Job {
  const Tensor &self, &value;
  int width;
};

void fill_part(const Job& job, Nest part, int loop, int64_t first, int64_t count) {
  if (count == 0) return;
  for (int i = 0; i < part.rank; ++i) part.loops[i].stride[kFrom] = 0;
  if (job.value.width > job.width) part.loops[0].stride[kFrom] = job.width;
  part.data[kFrom] = job.value.data;
  part.slice(loop, first, count);
  copy(part, job.width);
}

void narrow_to_inside(Nest& nest, int loop, int64_t before, int64_t inside) {
  nest.data[kTo] += before * nest.loops[loop].stride[kTo];
  nest.loops[loop].extent = inside;
}

// Fills one loop's borders, and narrows the nest to what is inside them.
void fill_borders(const Job& job, Nest& nest, int loop, int64_t before, int64_t inside) {
  fill_part(job, nest, loop, 0, before);
  fill_part(job, nest, loop, before + inside, nest.loops[loop].extent - before - inside);
  narrow_to_inside(nest, loop, before, inside);
}

void fill_and_copy(const Job& job, Nest rows, int64_t before, int64_t inside) {
  fill_borders(job, rows, 0, before, inside);
  copy(rows, job.width);
}

// Pads the innermost loop. Rows whose load would leave `self` are peeled off the ends of the outer loops.
void pad_rows(const Job& job, const Nest& rows, int64_t before, int64_t inside) {
  const int64_t step = rows.loops[0].stride[kFrom];
  int64_t low = rows.data[kFrom] - job.self.data - before * step;
  int64_t high = low + (rows.loops[0].extent - 1) * step + job.width;
  int widest = 1;
  for (int i = 1; i < 3; ++i) {
    const int64_t reach = rows.loops[i].stride[kFrom] * (rows.loops[i].extent - 1);
    (reach < 0 ? low : high) += reach;
    if (reach != 0) widest = i;
  }
  if (low >= job.self.low && high <= job.self.high) {
    kernels::constant_pad.of_width(job.width)(
        Buffer<3>(rows, kFrom, job.width).set(0, inside, step >> log2_width(job.width)),
        static_cast<int32_t>(before), Buffer<0>(job.value.data), Buffer<3>(rows, kTo, job.width));
    return;
  }
  const int64_t extent = rows.loops[widest].extent, stride = std::abs(rows.loops[widest].stride[kFrom]);
  const int64_t edge = stride == 0 ? extent : ceil_div((rows.loops[0].extent - inside) * step, stride);
  if (rows.size() <= 1024 || 2 * edge >= extent) return fill_and_copy(job, rows, before, inside);
  const int64_t cuts[] = {0, edge, extent - edge, extent};
  for (int i = 0; i < 3; ++i) {
    Nest part = rows;
    part.slice(widest, cuts[i], cuts[i + 1] - cuts[i]);
    pad_rows(job, part, before, inside);
  }
}

// Dense rows are vectors. Short ones of wide elements gain from one pass even if they are loaded one by one.
bool suits_kernel(const Loop& row, const Loop& next, int width) {
  if (row.stride[kTo] != width) return false;
  if (row.stride[kFrom] == width) return row.extent <= kMaxPaddedRow;
  return width >= 4 && row.extent <= kShortRow && row.stride[kFrom] >= 0 &&
         row.stride[kFrom] <= next.stride[kFrom] && next.stride[kFrom] <= kThinBytes;
}

void pad_frame(const Job& job, Frame& frame) {
  Nest& nest = frame.nest;
  const Loop row = nest.loops[0];
  const bool kernel_fits =
      nest.rank > 1 && frame.inside[0] < row.extent && suits_kernel(row, nest.loops[1], job.width);

  // Thin borders take longer to skip than to fill, so the loops up to the last that has one are filled whole.
  int thin = 0;
  for (int64_t i = 0, bytes = job.width; i < nest.rank && bytes * nest.loops[i].extent < kThinBytes; ++i) {
    bytes *= nest.loops[i].extent;
    if (frame.inside[i] < nest.loops[i].extent && (i > 0 || !kernel_fits)) thin = static_cast<int>(i) + 1;
  }
  if (nest.size() * job.width < 4 * kThinBytes) thin = nest.rank;
  for (int i = nest.rank - 1; i >= 0; --i) {
    if (i + 1 == thin) fill_part(job, nest, 0, 0, row.extent);
    if (i == 0 && thin == 0 && kernel_fits) break;
    i < thin ? narrow_to_inside(nest, i, frame.before[i], frame.inside[i])
             : fill_borders(job, nest, i, frame.before[i], frame.inside[i]);
    if (frame.inside[i] == 0) return;
  }
  if (thin > 0 || !kernel_fits) return copy(nest, job.width);

  nest.remove(0);
  nest.merge();
  nest.add(row);
  nest.move_in(nest.rank - 1, 0);
  nest.pad_to(3);
  const Limits limits = Limits::for_kernel(nest);
  for (Pieces piece(nest, limits); piece; ++piece) pad_rows(job, *piece, frame.before[0], frame.inside[0]);
}

}  // namespace

strew_status constant_pad(Call& call, const Padding& padding) {
  const Tensor &self = padding.self, &out = padding.out;
  if (self.size == 0) return broadcast(call, padding.value, out);
  if (self.size == out.size) return broadcast(call, self, out);
  const Job job{self, padding.value, out.unit};
  Frame frame(padding);
  if (call.is_small()) {
    pad_frame(job, frame);
    return STREW_OK;
  }

  // Slabs that fit the cache keep each border's lines there until the inside is written.
  const int64_t extent = frame.nest.loops[frame.nest.rank - 1].extent;
  const int64_t pitch = std::abs(frame.nest.loops[frame.nest.rank - 1].stride[kFrom]);
  const int64_t whole_lines = pitch == 0 ? 1 : 64 / pitch;
  const int64_t slab =
      std::max({int64_t{1}, whole_lines, cache_bytes() / 4 / (out.size / extent * out.width)});
  Team team(call, traffic(out.size, 2 * out.width));
  team.limit(extent);
  team.run([&](int task) {
    const int64_t end = team.start(task + 1, extent);
    for (int64_t first = team.start(task, extent); first < end; first += slab) {
      Frame part = frame;
      part.narrow(part.nest.rank - 1, first, std::min(slab, end - first));
      pad_frame(job, part);
    }
  });
  return STREW_OK;
}

}  // namespace strew::cpu
