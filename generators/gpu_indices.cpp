// gather on a GPU, and the kernels that look at indices alone.
#include "generators/gpu_indexed.h"

namespace strew {
namespace {

// Where an index misses, kSkip leaves `out` alone, kZero clears it, and kFallBack takes `fallback`.
class GpuGather : public IndexedGpuKernel<GpuGather> {
 public:
  Input<GpuBuffer> self{"self"};
  Input<int64_t> cell_stride{"cell_stride"};
  Input<GpuBuffer> fallback{"fallback"};
  Input<int32_t> miss{"miss"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), self, fallback, out); }

  void generate() {
    declare(self, fallback, out);
    Target target = follow_index();
    const Place& place = target.place;
    target.domain.where(target.hit || miss != kSkip);
    const Expr missed = branch(miss == kZero, cast(storage(), 0), place.read(fallback));
    write_at(out, place.address(out),
             branch(target.hit, place.read(self, target.cell * cell_stride), missed));
    apply_schedule(GpuGridPipeline{out, target.domain, target.per_item});
  }
};

// Raises `out` to the largest of first + the dot product of a bad index's place with `steps`.
class GpuIndexCheck : public IndexedGpuKernel<GpuIndexCheck> {
 public:
  Input<int64_t> first{"first"};
  Input<int64_t[kGpuLoops]> steps{"steps"};
  Output<Buffer<int64_t, 1>> out{"out"};

  void generate() {
    const Target target = follow_index();
    out(x) = Halide::undef<int64_t>();
    scatter_update(out, combiner(Reduce::max), target.domain, !target.hit, {0},
                   first + target.place.dot({steps.begin(), steps.end()}));
    apply_schedule(GpuGridPipeline{out, target.domain, target.per_item, true});
  }
};

// Adds one axis of scatter_nd's coordinates, times `step`, to `out`, or to `origin` for the first axis. A bad
// coordinate makes the sum negative for good.
class GpuLinearize : public IndexedGpuKernel<GpuLinearize> {
 public:
  Input<int64_t> step{"step"};
  Input<int64_t> origin{"origin"};  // negative after the first axis
  Output<Buffer<int64_t, kGpuDims>> out{"out"};

  void generate() {
    declare(out);
    const Target target = follow_index();
    const std::vector<Expr> at = target.place.address(out);
    leave_undefined(out, kGpuDims, Halide::Int(64));
    const Expr so_far = branch(origin < 0, out(at), origin);
    out(at) = branch(target.hit, so_far + target.cell * step, Expr(-(int64_t{1} << 62)));
    apply_schedule(GpuGridPipeline{out, target.domain, target.per_item});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::GpuGather, gpu_gather)
HALIDE_REGISTER_GENERATOR(strew::GpuIndexCheck, gpu_index_check)
HALIDE_REGISTER_GENERATOR(strew::GpuLinearize, gpu_linearize)
