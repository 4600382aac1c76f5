#include <cstdlib>

#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {
namespace {

// About this many elements can be blended one by one in the time that it takes to start staging an operand.
constexpr int64_t kElementsAStaging = 128;

struct Value {
  Value(const Nest& nest, int operand, const Tensor& value, const Tensor& out)
      : stream(nest, operand, out.unit), is_out(value.same_view(out)) {}

  Stream stream;
  bool is_out;
  Window window{stream};
};

struct Job {
  Job(const Nest& nest, const Tensor& if_true, const Tensor& if_false, const Tensor& out)
      : out(nest, 0, out.unit),
        mask(nest, 1),
        if_true(nest, 2, if_true, out),
        if_false(nest, 3, if_false, out) {}

  Stream out;
  Mask mask;
  Value if_true, if_false;
  Window mask_window{mask.stream()};
};

void move_runs(const Job& job, const Stretch& stretch) {
  stretch.for_each_run([&](bool flag, int64_t position, int64_t count) {
    const Value& value = flag ? job.if_true : job.if_false;
    if (!value.is_out) copy_stretch(job.out, position, value.stream, position, count);
  });
}

void blend(const Job& job, int task, int64_t begin, int64_t end) {
  const int width = job.out.width();
  const auto kernel = kernels::where.of_width(width);
  const Stream &trues = job.if_true.stream, &falses = job.if_false.stream;
  Writer out(job.out);
  Reader mask(job.mask_window, end, task);
  Reader if_true(job.if_true.window, end, task), if_false(job.if_false.window, end, task);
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
}

MaskedWork describe(const Job& job) {
  // A blend runs at the speed of its streams.
  constexpr double kStreamingAByte = 11;
  MaskedWork work{job.out.width() * kStreamingAByte, staging_cost(job.out), !job.if_false.is_out, 0};
  for (const Value* value : {&job.if_true, &job.if_false}) {
    if (!value->is_out && !value->stream.is_scalar()) work.blending += job.out.width() * kStreamingAByte;
    work.staging += staging_cost(value->stream);
  }
  return work;
}

void blend_strided(Nest nest, int width) {
  const auto blend_box = [&](const Nest& box) {
    kernels::where_strided.of_width(width)(Buffer<3>(box, 1, 1), Buffer<3>(box, 2, width),
                                           Buffer<3>(box, 3, width), Buffer<3>(box, 0, width));
  };
  nest.merge();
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
bool suits_strided(Nest& nest, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out) {
  const auto is_staged = [&](const Tensor& operand) {
    return operand.size != 1 && (operand.size != out.size || !operand.is_dense);
  };
  const int staged = is_staged(if_true) + is_staged(if_false) + is_staged(out);
  const bool is_wide = out.width > out.unit;
  if (out.size <= kElementsAStaging * (staged + (is_staged(mask) || is_wide))) return true;
  if (!is_wide || staged == 0) return false;
  nest.merge();
  // Dense rows stage well, and a transposed operand needs the blocks that staging gives it.
  const Loop& x = nest.loops[1];
  if (x.stride[1] == 0) return false;
  const int64_t widest = std::max({x.stride[0], std::abs(x.stride[2]), std::abs(x.stride[3])});
  return x.extent < 16 || (widest > out.width && std::max(widest, std::abs(x.stride[1])) <= 64);
}

}  // namespace

strew_status where(Call& call, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out) {
  const int width = out.unit;
  Nest nest(out, out.size, {&out, &mask, &if_true, &if_false});
  nest.sort_by(0);
  const Team team(call, traffic(out.size, 3 * out.width));
  if (suits_strided(nest, mask, if_true, if_false, out)) {
    team.run_parts(nest, [&](const Nest& part) { blend_strided(part, width); });
    return STREW_OK;
  }
  Job job(nest, if_true, if_false, out);
  const int64_t size = job.out.size();
  const int64_t budget = has_long_rows(job.mask, width) ? 0 : window_budget(size, width);
  STREW_TRY(Window::reserve(call, team.tasks(), budget,
                            {&job.mask_window, &job.if_true.window, &job.if_false.window}));

  const Shares shares(team, job.mask);
  team.run([&](int task) {
    Stretch stretch(job.mask, width);
    const auto run = [&] {
      stretch.form() == Form::runs ? move_runs(job, stretch)
                                   : blend(job, task, stretch.begin(), stretch.end());
    };
    stretch.cover(
        shares.begin(task), shares.end(task), [&] { return describe(job); }, run);
  });
  return STREW_OK;
}

}  // namespace strew::cpu
