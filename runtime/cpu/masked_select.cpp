#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask_forms.h"
#include "runtime/cpu/picks.h"
#include "runtime/cpu/repeated_picks.h"
#include "runtime/cpu/strips.h"

namespace strew::cpu {
namespace {

enum : int { kSelf, kMask };

struct Job {
  Job(const Nest& nest, const Stream& out)
      : nest(nest), out(out), self(nest, kSelf, out.width()), mask(nest, kMask) {}
  Job(const Nest& block, const Job& whole) : Job(block, whole.out) {}

  Roles roles() const { return {{out.width(), 1}, Roles::kNone, kMask}; }

  const Nest& nest;
  const Stream& out;
  Stream self;
  Mask mask;
};

// Each of these packs a stretch of positions into `out` from `written` on, and writes nothing at or past
// `limit`. It returns where the next true position would go.

int64_t pack_runs(const Job& job, const Stretch& stretch, int64_t written, int64_t limit) {
  stretch.for_each_run([&](bool value, int64_t position, int64_t count) {
    if (!value) return;
    if (written + count <= limit) copy_stretch(job.out, written, job.self, position, count);
    written += count;
  });
  return written;
}

int64_t pack_picks(const Job& job, const Stretch& stretch, int64_t written, int64_t limit) {
  Picks picks(stretch, Picks::cached_tile(job.out.width()));
  picks.for_each_tile([&](int64_t /*position*/, int64_t /*count*/) {
    if (written + picks.trues() <= limit) picks.gather(job.self, job.out.dense_at(written, picks.trues()));
    written += picks.trues();
  });
  return written;
}

int64_t pack_tiles(const Job& job, int64_t begin, int64_t end, int64_t written, int64_t limit) {
  const int width = job.out.width();
  const auto kernel = kernels::masked_select.of_width(width);
  Reader self(job.self, end), mask(job.mask.stream(), end);
  Remainder data_remainder, mask_remainder;
  UniformTiles uniform;
  alignas(64) char padded_out[kStretchBytes + kTileStep * 8];

  for_each_tile(begin, end, width, [&](int64_t position, int64_t count) {
    const int64_t padded = padded_count(count);
    const char* flags = mask_remainder.pad_mask(mask.read(position, count), count);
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

MaskedWork describe(const Job& job) {
  return {static_cast<double>(tuning().blend_picoseconds) * (job.out.width() + 1),
          staging_cost(job.self) + staging_cost(job.out), false,
          job.out.is_dense() ? Picks::dims_to_unravel(job.mask, job.self) : 0};
}

// Returns the true positions, whether or not `out` has room for them.
int64_t pack(const Call& call, const Job& job) {
  const int width = job.out.width();
  const int64_t size = job.self.size(), capacity = job.out.size();
  const Team team(call, traffic(size, width + 2));
  Shares shares(team, job.mask);

  // A mask that repeats is cheap to count, which can save a long walk to an `out` that is too small.
  const bool repeats = repeats_often(job.mask);
  const bool counted = team.tasks() > 1 || call.writes_inputs() || capacity == 0 || repeats ||
                       job.mask.stream().repeats() > kSmallCall;
  int64_t total = counted ? shares.count() : 0;
  if (counted && (total == 0 || total > capacity)) return total;
  if (repeats && move_repeated_picks({job.nest, kSelf, kMask, job.out, false}, total, describe(job), team))
    return total;

  team.run([&](int task) {
    const int64_t limit = task + 1 < team.tasks() ? shares.before(task + 1) : capacity;
    int64_t next = shares.before(task);
    Stretch stretch(job.mask, width);
    const auto run = [&] {
      next = stretch.form() == Form::tiles
                 ? in_strips(job, stretch.begin(), stretch.end(), next, limit, pack_tiles)
             : stretch.form() == Form::runs ? pack_runs(job, stretch, next, limit)
                                            : pack_picks(job, stretch, next, limit);
    };
    stretch.cover(
        shares.begin(task), shares.end(task), [&] { return describe(job); }, run);
    if (!counted) total = next;
  });
  return total;
}

}  // namespace

strew_status masked_select(Call& call, const Shape& shape, const Tensor& self, const Tensor& mask,
                           const Tensor& out, const Tensor& count) {
  const int width = out.unit;
  const Nest nest(shape, shape.elements(), {&self, &mask});
  const Stream packed(out);
  const Job job(nest, packed);
  const int64_t total = job.self.size() > 0 ? pack(call, job) : 0;
  const int64_t elements = total >> log2_width(out.width / width);
  std::memcpy(count.data, &elements, sizeof elements);
  return total <= job.out.size() ? STREW_OK : fail_output_too_small(call, elements, out);
}

}  // namespace strew::cpu
