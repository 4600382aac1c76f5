#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask.h"

namespace strew::cpu {
namespace {

struct Job {
  Job(const Nest& nest, const Tensor& out) : self(nest, 0, out.unit), mask(nest, 1), out(out) {}

  Stream self;
  Mask mask;
  Stream out;
  Windows self_windows, mask_windows;
};

// Each of these packs the positions [begin, end) into `out` from `written` on, and writes nothing at or past
// `limit`. It returns where the next true position would go.

int64_t pack_rows(const Job& job, int64_t begin, int64_t end, int64_t written, int64_t limit) {
  job.mask.for_each_run(begin, end, [&](bool value, int64_t position, int64_t count) {
    if (!value) return;
    if (written + count <= limit) copy_stretch(job.out, written, job.self, position, count);
    written += count;
  });
  return written;
}

int64_t pack_tiles(const Job& job, int task, int64_t begin, int64_t end, int64_t written, int64_t limit) {
  const int width = job.out.width();
  const auto kernel = kernels::masked_select.of_width(width);
  Reader self(job.self, end, job.self_windows, task), mask(job.mask.stream(), end, job.mask_windows, task);
  Remainder data_remainder, mask_remainder;
  UniformTiles uniform;
  alignas(64) char padded_out[kStretchBytes + kTileStep * 8];

  for_each_tile(begin, end, width, [&](int64_t position, int64_t count) {
    const int64_t padded = std::max<int64_t>(count, kTileStep);
    const char* flags = mask_remainder.pad(mask.read(position, count), count, 1);
    if (const std::optional<bool> value = uniform.value_of(flags, count)) {
      if (*value && written + count <= limit) job.out.store(written, count, self.read(position, count));
      written += *value ? count : 0;
      return true;
    }
    // The kernel writes past the elements that it packs, so the last of them go through a buffer.
    char* direct =
        written + count + kTileStep <= limit ? job.out.dense_at(written, count + kTileStep) : nullptr;
    int32_t found = 0;
    kernel(Buffer<1>(data_remainder.pad(self.read(position, count), count, width), padded),
           Buffer<1>(flags, padded), Buffer<1>(direct != nullptr ? direct : padded_out, padded + kTileStep),
           Buffer<0>(&found));
    if (direct == nullptr && written + found <= limit) job.out.store(written, found, padded_out);
    written += found;
    uniform.record(found, count);
    return true;
  });
  return written;
}

}  // namespace

strew_status masked_select(Call& call, const Shape& shape, const Tensor& self, const Tensor& mask,
                           const Tensor& out, const Tensor& count) {
  const int width = out.unit;
  const Nest nest(shape, {&self, &mask});
  Job job(nest, out);
  const int64_t size = job.self.size(), capacity = job.out.size();
  const Team team(call, traffic(size, width + 2));
  Shares shares(team, job.mask);

  const bool counted = size > 0 && (team.tasks() > 1 || call.writes_inputs() || capacity == 0);
  int64_t total = counted ? shares.count() : 0;
  if (size > 0 && (!counted || (total > 0 && total <= capacity))) {
    const bool by_rows = job.mask.has_long_rows(width, job.out.is_dense() && job.self.is_dense());
    const int64_t budget = by_rows ? 0 : window_budget(size, width);
    STREW_TRY(job.self_windows.reserve(call, job.self, team.tasks(), budget));
    STREW_TRY(job.mask_windows.reserve(call, job.mask.stream(), team.tasks(), budget));
    team.run([&](int task) {
      const int64_t begin = shares.begin(task), end = shares.end(task), first = shares.before(task);
      const int64_t limit = task + 1 < team.tasks() ? shares.before(task + 1) : capacity;
      const int64_t next = by_rows ? pack_rows(job, begin, end, first, limit)
                                   : pack_tiles(job, task, begin, end, first, limit);
      if (!counted) total = next;
    });
  }
  const int64_t elements = total >> log2_width(out.width / width);
  std::memcpy(count.data, &elements, sizeof elements);
  return total <= capacity ? STREW_OK : fail_output_too_small(call, elements, out);
}

}  // namespace strew::cpu
