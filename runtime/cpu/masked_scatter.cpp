#include <utility>

#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask_forms.h"
#include "runtime/cpu/picks.h"
#include "runtime/cpu/repeated_picks.h"
#include "runtime/cpu/strips.h"

namespace strew::cpu {
namespace {

enum : int { kOut, kSelf, kMask };

struct Job {
  Job(const Nest& nest, const Stream& source, bool in_place)
      : nest(nest),
        source(source),
        out(nest, kOut, source.width()),
        self(nest, kSelf, source.width()),
        mask(nest, kMask),
        in_place(in_place) {}
  Job(const Nest& block, const Job& whole) : Job(block, whole.source, whole.in_place) {}

  Roles roles() const { return {{out.width(), out.width(), 1}, kOut, kMask}; }

  const Nest& nest;
  const Stream& source;
  Stream out, self;
  Mask mask;
  bool in_place;
};

// Each of these does a stretch of positions, taking the source from `taken` on. It returns where the
// next true position would take from, which is past the end if the source has run out.

int64_t move_runs(const Job& job, const Stretch& stretch, int64_t taken) {
  stretch.for_each_run([&](bool value, int64_t position, int64_t count) {
    if (value) {
      if (taken + count <= job.source.size()) copy_stretch(job.out, position, job.source, taken, count);
      taken += count;
    } else if (!job.in_place) {
      copy_stretch(job.out, position, job.self, position, count);
    }
  });
  return taken;
}

int64_t move_picks(const Job& job, const Stretch& stretch, int64_t taken) {
  Picks picks(stretch, Picks::cached_tile(job.out.width()));
  picks.for_each_tile([&](int64_t position, int64_t count) {
    if (!job.in_place && picks.trues() < count) copy_stretch(job.out, position, job.self, position, count);
    if (taken + picks.trues() <= job.source.size())
      picks.scatter(job.out, job.source.dense_at(taken, picks.trues()));
    taken += picks.trues();
  });
  return taken;
}

int64_t blend_tiles(const Job& job, int64_t begin, int64_t end, int64_t taken, int64_t /*most*/) {
  if (taken > job.source.size()) return taken;
  const int width = job.out.width();
  const auto kernel = kernels::masked_scatter.of_width(width);
  Writer out(job.out);
  Reader self(job.self, end), mask(job.mask.stream(), end);
  Remainder data_remainder, mask_remainder;
  UniformTiles uniform;
  alignas(64) char padded_source[kStretchBytes + kTileStep * 8];

  const bool had_enough = for_each_tile(begin, end, width, [&](int64_t position, int64_t count) {
    const int64_t padded = padded_count(count);
    const char* flags = mask_remainder.pad_mask(mask.read(position, count), count);
    const int64_t left = job.source.size() - taken;
    if (const std::optional<bool> value = uniform.value_of(flags, count)) {
      if (*value && count > left) return false;
      if (*value) job.source.load(std::exchange(taken, taken + count), count, out.write(position, count));
      if (!*value && !job.in_place)
        std::memcpy(out.write(position, count), self.read(position, count), count * width);
      return true;
    }
    const char* source = left >= count + kTileStep ? job.source.dense_at(taken, count + kTileStep) : nullptr;
    // The kernel reads past the elements that it takes, so the last of them are copied to where it can.
    if (const int64_t most = std::min(left, count);
        source == nullptr && most * width <= std::max(2 * padded, kRemainderBytes)) {
      job.source.load(taken, most, padded_source);
      source = padded_source;
    } else if (source == nullptr) {
      const int64_t wanted = count_true(flags, padded);
      if (wanted > left) return false;
      source = left >= wanted + kTileStep ? job.source.dense_at(taken, wanted + kTileStep) : nullptr;
      if (source == nullptr) {
        job.source.load(taken, wanted, padded_source);
        source = padded_source;
      }
    }
    const char* kept = data_remainder.pad(self.read(position, count), count, width);
    char* result = out.write(position, count);
    int32_t used = 0;
    kernel(Buffer<1>(kept, padded), Buffer<1>(flags, padded), Buffer<1>(source, padded + kTileStep),
           Buffer<1>(data_remainder.redirect(result, count), padded), Buffer<0>(&used));
    data_remainder.commit(result, count, width);
    taken += used;
    uniform.record(used, count);
    return used <= left;
  });
  return had_enough ? taken : job.source.size() + 1;
}

MaskedWork describe(const Job& job) {
  return {static_cast<double>(tuning().blend_picoseconds) * (job.out.width() + 0.5),
          staging_cost(job.out) + staging_cost(job.self) + staging_cost(job.source), !job.in_place,
          job.source.is_dense() ? Picks::dims_to_unravel(job.mask, job.out) : 0};
}

}  // namespace

strew_status masked_scatter(Call& call, const Tensor& self, const Tensor& mask, const Tensor& source,
                            const Tensor& out) {
  const int width = out.unit;
  const Nest nest(out, out.size, {&out, &self, &mask});
  const Stream elements(source);
  const Job job(nest, elements, self.same_view(out));
  const int64_t size = job.out.size();
  const auto too_short = [&] {
    return fail_source_too_short(call, job.mask.count(0, size) / (size / out.size), source);
  };

  const bool by_rows = has_long_rows(job.mask, width);
  const Team team(call, by_rows && job.in_place ? traffic(std::min(size, job.source.size()), 2 * width)
                                                : traffic(size, 2 * width + 2));
  Shares shares(team, job.mask);
  const bool may_run_out = job.source.size() < size;
  const bool repeats = job.in_place && repeats_often(job.mask);
  if (team.tasks() > 1 || repeats || (call.writes_inputs() && may_run_out)) {
    const int64_t trues = shares.count();
    if (trues > job.source.size()) return too_short();
    if (repeats && move_repeated_picks({nest, kOut, kMask, job.source, true}, trues, describe(job), team))
      return STREW_OK;
  }

  bool ran_out = false;
  team.run([&](int task) {
    int64_t taken = shares.before(task);
    Stretch stretch(job.mask, width);
    const auto run = [&] {
      if (taken > job.source.size()) return;
      taken = stretch.form() == Form::tiles
                  ? in_strips(job, stretch.begin(), stretch.end(), taken, job.source.size(), blend_tiles)
              : stretch.form() == Form::runs ? move_runs(job, stretch, taken)
                                             : move_picks(job, stretch, taken);
    };
    stretch.cover(
        shares.begin(task), shares.end(task), [&] { return describe(job); }, run);
    // Only a lone task, which has not counted first, can fail.
    if (taken > job.source.size()) ran_out = true;
  });
  return ran_out ? too_short() : STREW_OK;
}

}  // namespace strew::cpu
