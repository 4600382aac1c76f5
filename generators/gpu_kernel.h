#pragma once

#include "generators/gpu_layout.h"
#include "generators/gpu_lowering.h"
#include "generators/kernel.h"
#include "schedules/gpu.h"

namespace strew {

using GpuBuffer = Halide::Buffer<void, kGpuDims>;
using GpuMask = Halide::Buffer<uint8_t, kGpuDims>;

// A generator of one GPU launch.
template <class Derived>
class GpuKernel : public Kernel<Derived> {
 public:
  Halide::GeneratorParam<bool> wide{"wide", false};

 protected:
  template <class Pipeline>
  void apply_schedule(Pipeline pipeline) {
    keep_branches_scalar(this->get_pipeline());
    widen_bools_by_casts(this->get_pipeline());
    divide_on_host(this->get_pipeline());
    expose_atomic_adds(this->get_pipeline());
    if (this->get_target().has_feature(Halide::Target::CUDA)) use_atomic_extremes(this->get_pipeline());
    Kernel<Derived>::apply_schedule(pipeline);
  }

  int lanes() const { return wide ? kGpuVectorBytes / this->storage().bytes() : 1; }

  Grid whole_grid(const OutputImageParam& shape) const {
    Grid grid = grid_over(shape, false);
    grid.domain.where(grid.inside);
    return grid;
  }
  Grid grid_over(const OutputImageParam& shape, bool serial_last_loop) const {
    return {shape, lanes(), this->tuned()["threads"],
            serial_last_loop ? Grid::kSerial : this->tuned()["items"]};
  }
  // A narrow kernel works out an address for each lane, so more lanes would only cost it registers.
  BlockTiling block_tiling(const ImageParam& shape) const {
    return {shape, wide ? this->tuned()["lanes"] : 4, wide};
  }

  template <class... Buffers>
  void declare(Buffers&... buffers) {
    const auto fix_mins = [](auto& buffer) {
      // The high half of an offset may be negative, which Halide would refuse for a min known to be zero.
      for (int i = 0; i < kGpuDims; ++i) buffer.dim(i).set_min(i == 1 ? Expr() : 0);
    };
    (fix_mins(buffers), ...);
    (buffers.dim(1).set_stride(1 << kGpuOffsetBits), ...);
    if (wide) (buffers.set_host_alignment(kGpuVectorBytes), ...);
  }
};

// One that writes nothing once an earlier kernel has found an error, which it shows by `found` exceeding
// `limit`.
template <class Derived>
class GuardedGpuKernel : public GpuKernel<Derived> {
 public:
  Halide::GeneratorInput<Halide::Buffer<int64_t, 1>> found{"found"};  // one value, with a stride of zero
  Halide::GeneratorInput<int64_t> limit{"limit"};                     // negative if nothing can fail

 protected:
  // Halide would hoist a load that does not depend on the `thread` out of the kernel, and onto the host.
  Expr allowed(const Expr& thread) {
    found.dim(0).set_min(0).set_stride(Expr());
    return branch(limit < 0, Expr(limit), found(thread)) <= limit;
  }

  // Bounds inference cannot see into the branch, so what a thread computes for itself keeps a fixed size.
  RDom guarded(RDom domain, const Expr& thread, const Expr& condition) {
    domain.where(branch(condition, Halide::cast<int32_t>(allowed(thread)), 0) != 0);
    return domain;
  }
  RDom guarded(const BlockTiling& tiling) {
    const RDom r = tiling.domain();
    return guarded(r, r.y, tiling.inside(r.x, r.y, r.z));
  }
  Grid guarded_grid(const OutputImageParam& shape, bool serial_last_loop = false) {
    Grid grid = this->grid_over(shape, serial_last_loop);
    grid.domain = guarded(grid.domain, grid.domain.z, grid.inside);
    return grid;
  }
};

}  // namespace strew
