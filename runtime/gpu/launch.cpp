#include "runtime/gpu/launch.h"

namespace strew::gpu {

Limits launch_limits(const Nest& nest) {
  Limits limits = Limits::for_volume(nest, kMaxKernelExtent);
  const Limits addressable = Limits::for_kernel(nest, kGpuLoops);
  bool whole = true;
  for (int i = 0; i < nest.rank; ++i) {
    limits.cap(i, whole ? addressable.steps[i] : 1);
    whole = whole && limits.steps[i] == nest.loops[i].extent;
  }
  const int64_t line = nest.loops[0].extent;
  if (line == nest.size() && line > kSmallCall) limits.cap(0, line & -kGpuMaskedLanes);
  return limits;
}

void favour_long_loops(Nest& nest) {
  if (nest.rank <= kGpuLoops) return;
  for (int to = 1; to < kGpuLoops; ++to) nest.move_in(nest.longest_from(to), to);
}

Access access_for(const Nest& piece, const Widths& widths, int lanes) {
  if (piece.loops[0].extent % lanes != 0) return Access::narrow;
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    const int width = widths[operand], vector = lanes * width;
    if (width == 0 || piece.loops[0].stride[operand] == 0) continue;
    bool aligned = piece.loops[0].stride[operand] == width &&
                   reinterpret_cast<uintptr_t>(piece.data[operand]) % std::min(vector, kGpuVectorBytes) == 0;
    for (int i = 1; i < kGpuLoops; ++i) aligned = aligned && piece.loops[i].stride[operand] % vector == 0;
    if (!aligned) return Access::narrow;
  }
  return Access::wide;
}

strew_status conclude(Call& call, strew_status failure, int64_t& found) {
  Device& device = call.gpu();
  found = 0;
  if (device.guard.limit < 0) return STREW_OK;
  if (int32_t* word = call.context().cuda_status) {
    return launch_guarded(device, kernels::gpu_report_status(Element::i32), failure, Buffer<1>(word, 1));
  }
  return device.download(device.guard.found, sizeof found, &found);
}

}  // namespace strew::gpu
