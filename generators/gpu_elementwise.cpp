// The broadcast and select stages on a GPU, and the kernels that report what others found.
#include "generators/gpu_kernel.h"

namespace strew {
namespace {

class GpuBroadcast : public GuardedGpuKernel<GpuBroadcast> {
 public:
  Input<GpuBuffer> self{"self"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), self, out); }

  void generate() {
    declare(self, out);
    const Grid grid = guarded_grid(out);
    write_at(out, grid.place.address(out), grid.place.read(self));
    apply_schedule(GpuGridPipeline{out, grid.domain, grid.per_item});
  }
};

class GpuWhere : public GpuKernel<GpuWhere> {
 public:
  Input<GpuMask> mask{"mask"};
  Input<GpuBuffer> if_true{"if_true"};
  Input<GpuBuffer> if_false{"if_false"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), if_true, if_false, out); }

  void generate() {
    declare(mask, if_true, if_false, out);
    const Grid grid = whole_grid(out);
    const Place& place = grid.place;
    write_at(out, place.address(out), blend(place.read(mask), place.read(if_true), place.read(if_false)));
    apply_schedule(GpuGridPipeline{out, grid.domain, grid.per_item});
  }
};

// The extents of `self` are how far it reaches along each loop, after `before` steps.
class GpuConstantPad : public GpuKernel<GpuConstantPad> {
 public:
  Input<GpuBuffer> self{"self"};
  Input<int32_t[kGpuLoops]> before{"before"};
  Input<GpuBuffer> value{"value"};
  Output<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), self, value, out); }

  void generate() {
    declare(self, value, out);
    const Grid grid = whole_grid(out);
    Place in_self = grid.place;
    Expr inside = Expr(1) == 1;
    for (int i = 0; i < kGpuLoops; ++i) {
      in_self.at[i] -= before[i];
      inside = inside && cast<uint32_t>(in_self.at[i]) < cast<uint32_t>(self.dim(2 + i).extent());
    }
    write_at(out, grid.place.address(out), branch(inside, in_self.read(self), grid.place.read(value)));
    apply_schedule(GpuGridPipeline{out, grid.domain, grid.per_item});
  }
};

// Writes `status` if an error was found.
class GpuReportStatus : public GuardedGpuKernel<GpuReportStatus> {
 public:
  Input<int32_t> status{"status"};
  Output<Buffer<int32_t, 1>> out{"out"};

  void generate() {
    RDom r(0, 1, 0, 1, 0, 1, 0, out.width(), "r");
    r.where(!allowed(r.w));
    write_at(out, {r.w}, status);
    apply_schedule(GpuGridPipeline{out, r, Func()});
  }
};

// Turns a count of rows, or of parts of elements, into one of elements.
class GpuReportCount : public GpuKernel<GpuReportCount> {
 public:
  Input<Buffer<int64_t, 1>> found{"found"};
  Input<int64_t> row{"row"};
  Input<int64_t> parts{"parts"};
  Output<Buffer<int64_t, 1>> out{"out"};

  void generate() {
    start_at_zero(found, out);
    const RDom r(0, 1, 0, 1, 0, 1, 0, out.width(), "r");
    write_at(out, {r.w}, found(r.w) * row / parts);
    apply_schedule(GpuGridPipeline{out, r, Func()});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::GpuBroadcast, gpu_broadcast)
HALIDE_REGISTER_GENERATOR(strew::GpuWhere, gpu_where)
HALIDE_REGISTER_GENERATOR(strew::GpuConstantPad, gpu_constant_pad)
HALIDE_REGISTER_GENERATOR(strew::GpuReportStatus, gpu_report_status)
HALIDE_REGISTER_GENERATOR(strew::GpuReportCount, gpu_report_count)
