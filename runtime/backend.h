// What a device does for each op. Arguments are valid, and inputs overlap `out` only by being exactly `out`.
#pragma once

#include "runtime/call.h"
#include "runtime/indexing.h"
#include "runtime/padding.h"

#define STREW_DECLARE_BACKEND                                                                           \
  strew_status broadcast(Call& call, const Tensor& self, const Tensor& out);                            \
  strew_status where(Call& call, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,     \
                     const Tensor& out);                                                                \
  strew_status constant_pad(Call& call, const Padding& padding);                                        \
  strew_status masked_scatter(Call& call, const Tensor& self, const Tensor& mask, const Tensor& source, \
                              const Tensor& out);                                                       \
  strew_status masked_select(Call& call, const Shape& shape, const Tensor& self, const Tensor& mask,    \
                             const Tensor& out, const Tensor& count);                                   \
  strew_status mask_scan(Call& call, const Tensor& mask, const Tensor& out);                            \
  strew_status scatter(Call& call, Scatter&& job);                                                      \
  strew_status scatter_nd(Call& call, ScatterNd& job);                                                  \
  strew_status gather(Call& call, Gather& gather);

// Runs an op on the call's device. Naming each op here, and not in a table, lets the linker drop unused ones.
#if STREW_CUDA
#define STREW_RUN(op, call, ...)                 \
  (!(call).on_gpu() ? cpu::op(call, __VA_ARGS__) \
                    : (call).run_on_gpu([&] { return gpu::op(call, __VA_ARGS__); }))
#else
#define STREW_RUN(op, call, ...) (!(call).on_gpu() ? cpu::op(call, __VA_ARGS__) : (call).open_gpu())
#endif

namespace strew {

// The failures that only the data reveals.
strew_status fail_source_too_short(const Call& call, int64_t wanted, const Tensor& source);
strew_status fail_output_too_small(const Call& call, int64_t wanted, const Tensor& out);

namespace cpu {
strew_status check_usable(const Call& call);
STREW_DECLARE_BACKEND
}  // namespace cpu

namespace gpu {
STREW_DECLARE_BACKEND
}  // namespace gpu

}  // namespace strew
