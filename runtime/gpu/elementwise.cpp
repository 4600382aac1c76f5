#include "runtime/backend.h"
#include "runtime/gpu/launch.h"

namespace strew::gpu {
namespace {

Nest in_any_order(Nest nest) {
  nest.sort_by(0);
  nest.merge();
  favour_long_loops(nest);
  return nest;
}

}  // namespace

strew_status broadcast(Call& call, const Tensor& self, const Tensor& out) {
  if (out.size == 0 || self.same_view(out)) return STREW_OK;
  const int width = out.unit;
  return for_each_launch(in_any_order(Nest(out, {&out, &self})), [&](const Pieces& piece) {
    const Access access = access_for(*piece, {width, width}, kGpuVectorBytes / width);
    return launch_guarded(call.gpu(), kernels::gpu_broadcast(bits_element(width), access),
                          Operand(*piece, 1, width), Operand(*piece, 0, width));
  });
}

strew_status where(Call& call, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out) {
  const int width = out.unit;
  return for_each_launch(
      in_any_order(Nest(out, {&out, &mask, &if_true, &if_false})), [&](const Pieces& piece) {
        const Access access = access_for(*piece, {width, 1, width, width}, kGpuVectorBytes / width);
        return launch(call.gpu(), kernels::gpu_where(bits_element(width), access), Operand(*piece, 1, 1),
                      Operand(*piece, 2, width), Operand(*piece, 3, width), Operand(*piece, 0, width));
      });
}

strew_status constant_pad(Call& call, const Padding& padding) {
  const Tensor &self = padding.self, &out = padding.out;
  if (self.size == 0) return broadcast(call, padding.value, out);
  if (self.size == out.size) return broadcast(call, self, out);
  const int width = out.unit;
  Frame frame(padding);
  constexpr int kValue = 2;
  frame.nest.data[kValue] = padding.value.data;
  if (out.width > width) frame.nest.loops[0].stride[kValue] = width;

  return for_each_launch(frame.nest, [&](const Pieces& piece) {
    Frame part = frame;
    bool reaches_self = true;
    for (int i = 0; i < frame.nest.rank; ++i) {
      part.narrow(i, piece.first(i), piece->loops[i].extent);
      reaches_self = reaches_self && part.inside[i] > 0;
    }
    Nest inside = *piece;
    inside.data[Frame::kSelf] = part.nest.data[Frame::kSelf];
    int32_t before[kGpuLoops] = {};
    for (int i = 0; i < std::min(kGpuLoops, frame.nest.rank); ++i) {
      before[i] = static_cast<int32_t>(part.before[i]);
      inside.loops[i].extent = reaches_self ? part.inside[i] : 0;
    }
    return launch(call.gpu(), kernels::gpu_constant_pad(bits_element(width)),
                  Operand(inside, Frame::kSelf, width), before[0], before[1], before[2], before[3],
                  Operand(*piece, kValue, width), Operand(*piece, Frame::kOut, width));
  });
}

}  // namespace strew::gpu
