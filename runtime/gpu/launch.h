// Cuts a nest into kernel launches, and describes its operands to them.
#pragma once

#include <array>

#include "runtime/call.h"
#include "runtime/gpu/kernels.h"

namespace strew::gpu {

// An operand of a launch. generators/gpu_layout.h has the layout.
class Operand : public Buffer<2 + kGpuLoops> {
 public:
  Operand(const Nest& piece, int operand, int width) : Buffer(piece, operand, width, kGpuLoops) {
    set(1, 1, 0);
  }
  // One that the kernel addresses by offsets of its own.
  explicit Operand(const void* data) : Buffer(data) {
    for (int i = 1; i < 2 + kGpuLoops; ++i) set(i, 1, 0);
  }
};

// Pieces that keep the nest's order. A long odd-sized line is cut so that its bulk can be wide.
Limits launch_limits(const Nest& nest);

// For work in any order: brings the longest loops into the launch.
void favour_long_loops(Nest& nest);

// Each operand's width, or 0 for one that is not accessed `lanes` at a time.
using Widths = std::array<int, kMaxOperands>;
Access access_for(const Nest& piece, const Widths& widths, int lanes);

// Calls launch(piece) for each piece.
template <class Launch>
strew_status for_each_launch(Nest nest, const Launch& launch) {
  nest.pad_to(kGpuLoops);
  const Limits limits = launch_limits(nest);
  for (Pieces piece(nest, limits); piece; ++piece) STREW_TRY(launch(piece));
  return STREW_OK;
}

template <class Kernel, class... Arguments>
strew_status launch(Device& device, Kernel kernel, Arguments&&... arguments) {
  return static_cast<strew_status>(kernel(&device, arguments...));
}

template <class Kernel, class... Arguments>
strew_status launch_guarded(Device& device, Kernel kernel, Arguments&&... arguments) {
  return launch(device, kernel, Buffer<1>(device.guard.found, 1, 0), device.guard.limit, arguments...);
}

// Ends a guarded op. With a status word it has the device write `failure` there, and sets `found` to zero.
// Otherwise it waits, and reads what the guard found.
strew_status conclude(Call& call, strew_status failure, int64_t& found);

}  // namespace strew::gpu
