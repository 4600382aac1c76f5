#include <cstdlib>

#include "runtime/backend.h"
#include "runtime/cpu/copy.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/picks.h"
#include "runtime/cpu/strips.h"

namespace strew::cpu {
namespace {

// About this many elements can be blended one by one in the time that it takes to start staging an operand.
constexpr int64_t kElementsAStaging = 128;

// The true rows of a tile pass through a buffer of this size.
constexpr int64_t kPickedBytes = 32768;

enum : int { kOut, kMask, kIfTrue, kIfFalse };

struct Value {
  Stream stream;
  bool is_out;
};

struct Job {
  Job(const Nest& nest, int width, bool true_is_out, bool false_is_out)
      : nest(nest),
        out(nest, kOut, width),
        mask(nest, kMask),
        if_true{{nest, kIfTrue, width}, true_is_out},
        if_false{{nest, kIfFalse, width}, false_is_out} {}
  Job(const Nest& block, const Job& whole)
      : Job(block, whole.out.width(), whole.if_true.is_out, whole.if_false.is_out) {}

  Roles roles() const { return {{out.width(), 1, out.width(), out.width()}, kOut, Roles::kNone}; }

  const Nest& nest;
  Stream out;
  Mask mask;
  Value if_true, if_false;
};

void move_runs(const Job& job, const Stretch& stretch) {
  stretch.for_each_run([&](bool flag, int64_t position, int64_t count) {
    const Value& value = flag ? job.if_true : job.if_false;
    if (!value.is_out) copy_stretch(job.out, position, value.stream, position, count);
  });
}

void move_picks(const Job& job, const Stretch& stretch) {
  const Stream& trues = job.if_true.stream;
  const int width = job.out.width();
  alignas(64) char packed[kPickedBytes];
  int64_t filled = 0;
  Picks picks(stretch, kPickedBytes / width);
  picks.for_each_tile([&](int64_t position, int64_t count) {
    if (!job.if_false.is_out) copy_stretch(job.out, position, job.if_false.stream, position, count);
    if (!trues.is_scalar()) {
      picks.gather(trues, packed);
    } else if (picks.trues() > filled) {
      filled = picks.trues();
      fill(packed, filled, trues.at(0), width);
    }
    picks.scatter(job.out, packed);
  });
}

// A pick is gathered as well as scattered, so the dims of both sides count.
int picked_dims(const Job& job) {
  if (job.if_true.is_out || job.mask.stream().repeats() * job.out.width() > kPickedBytes / kTileStep)
    return 0;
  const int to = Picks::dims_to_unravel(job.mask, job.out);
  if (job.if_true.stream.is_scalar()) return to;
  const int from = Picks::dims_to_unravel(job.mask, job.if_true.stream);
  return to > 0 && from > 0 ? to + from : 0;
}

int64_t blend(const Job& job, int64_t begin, int64_t end, int64_t /*before*/, int64_t /*most*/) {
  const int width = job.out.width();
  const auto kernel = kernels::where.of_width(width);
  const Stream &trues = job.if_true.stream, &falses = job.if_false.stream;
  Writer out(job.out);
  Reader mask(job.mask.stream(), end), if_true(trues, end), if_false(falses, end);
  // Half a buffer, so that a staged operand with a short period is found there at any phase.
  const int64_t most = kStretchBytes / 2 >> log2_width(width);
  for (int64_t position = begin; position < end; position += most) {
    const int64_t count = std::min(most, end - position);
    const auto operand = [&](const Stream& stream, Reader& reader) {
      return stream.is_scalar() ? Buffer<1>(stream.at(0), count, 0)
                                : Buffer<1>(reader.read(position, count), count);
    };
    kernel(Buffer<1>(mask.read(position, count), count), operand(trues, if_true), operand(falses, if_false),
           Buffer<1>(out.write(position, count), count));
  }
  return 0;
}

MaskedWork describe(const Job& job) {
  // A blend runs at the speed of its streams.
  constexpr double kStreamingAByte = 11;
  MaskedWork work{job.out.width() * kStreamingAByte, staging_cost(job.out), !job.if_false.is_out,
                  picked_dims(job)};
  for (const Value* value : {&job.if_true, &job.if_false}) {
    if (!value->is_out && !value->stream.is_scalar()) work.blending += job.out.width() * kStreamingAByte;
    work.staging += staging_cost(value->stream);
  }
  return work;
}

void blend_strided(Nest nest, int width) {
  const auto blend_box = [&](const Nest& box) {
    kernels::where_strided.of_width(width)(Buffer<3>(box, kMask, 1), Buffer<3>(box, kIfTrue, width),
                                           Buffer<3>(box, kIfFalse, width), Buffer<3>(box, kOut, width));
  };
  if (nest.rank <= 3) return for_each_box(nest, blend_box);
  // Loops may change places only within a tile that stays in cache.
  const Limits tiles = Limits::for_volume(nest, kStretchBytes / width);
  for (Pieces piece(nest, tiles); piece; ++piece) {
    Nest tile = *piece;
    for_each_box(tile, blend_box);
  }
}

// Whether staging would cost more than going an element at a time: in a tiny call, or for 16-byte elements,
// which are vectors by themselves.
bool suits_strided(const Nest& nest, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out) {
  const auto is_staged = [&](const Tensor& operand) {
    return operand.size != 1 && (operand.size != out.size || !operand.is_dense);
  };
  const int staged = is_staged(if_true) + is_staged(if_false) + is_staged(out);
  const bool is_wide = out.width > out.unit;
  if (out.size <= kElementsAStaging * (staged + (is_staged(mask) || is_wide))) return true;
  if (!is_wide || staged == 0 || nest.rank < 2) return false;
  // Dense rows stage well, a transposed operand needs strips, and long rows of one flag are copies.
  const Loop& x = nest.loops[1];
  const int64_t widest =
      std::max({std::abs(x.stride[kOut]), std::abs(x.stride[kIfTrue]), std::abs(x.stride[kIfFalse])});
  const bool is_stepped = widest > out.width && std::max(widest, std::abs(x.stride[kMask])) <= 128;
  return x.stride[kMask] == 0 ? is_stepped && x.extent <= 64 : is_stepped || x.extent < 16;
}

}  // namespace

strew_status where(Call& call, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out) {
  const int width = out.unit;
  Nest nest(out, out.size, {&out, &mask, &if_true, &if_false});
  // Values that lie alike would both be staged, so they set the order.
  const auto lie_alike = [](const Loop& loop) {
    return loop.stride[kIfTrue] == loop.stride[kIfFalse] && loop.stride[kIfTrue] != 0;
  };
  nest.sort_by(!out.is_dense && std::all_of(nest.loops, nest.loops + nest.rank, lie_alike) ? kIfFalse : kOut);
  nest.merge();
  const Team team(call, traffic(out.size, 3 * out.width));
  if (suits_strided(nest, mask, if_true, if_false, out)) {
    team.run_parts(nest, [&](const Nest& part) { blend_strided(part, width); });
    return STREW_OK;
  }
  const Job job(nest, width, if_true.same_view(out), if_false.same_view(out));
  const Shares shares(team, job.mask);
  team.run([&](int task) {
    Stretch stretch(job.mask, width);
    const auto run = [&] {
      if (stretch.form() == Form::runs) return move_runs(job, stretch);
      if (stretch.form() == Form::picks) return move_picks(job, stretch);
      in_strips(job, stretch.begin(), stretch.end(), 0, 0, blend);
    };
    stretch.cover(
        shares.begin(task), shares.end(task), [&] { return describe(job); }, run);
  });
  return STREW_OK;
}

}  // namespace strew::cpu
