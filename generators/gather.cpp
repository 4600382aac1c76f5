// gather: out(x, y, z) = self(index(x, y, z), x, y, z), where `self` has a stride of zero in the gathered
// dim. Where an index misses, `out` is left alone.
#include "generators/intrinsics.h"
#include "generators/kernel.h"
#include "generators/walk.h"

namespace strew {
namespace {

template <class Derived>
class Gather : public Kernel<Derived> {
 public:
  Halide::GeneratorInput<Halide::Buffer<int64_t, 3>> index{"index"};
  Halide::GeneratorInput<Halide::Buffer<void, 4>> self{"self"};
  Halide::GeneratorInput<int32_t> miss{"miss"};
  Halide::GeneratorInput<bool> far{"far"};  // whether to prefetch the cells
  Halide::GeneratorOutput<Halide::Buffer<void, 3>> out{"out"};

  void configure() { this->set_types(this->storage(), self, out); }

 protected:
  void declare_buffers() {
    this->start_at_zero(index, self, out);
    this->allow_any_strides(index, self);
    out(x, y, z) = Halide::undef(this->storage());
  }

  void update(const Band& band, const Expr& at_index, const Expr& hints) {
    const Cell cell = cell_at(at_index, self.width());
    const std::vector<Expr> at = band.coordinates();
    RDom(band.domain).where(goes_ahead(cell, index, miss, hints));
    out(at) = self(cell.coordinate, at[0], at[1], at[2]);
  }
};

class GatherElements : public Gather<GatherElements> {
 public:
  void generate() {
    declare_buffers();
    allow_any_strides(out);
    const std::vector<Expr> layouts = dense_layouts(ImageParam(index), out, ImageParam(self));
    const std::vector<Band> bands = element_bands(out, tuned()["unroll"], tuned()["unroll"], layouts);
    for (const Band& band : bands) {
      update(band, index(band.coordinates()),
             ahead_of_elements(band, index, out, self, far, tuned().element_prefetch()));
    }
    keep_indices_wide(get_pipeline());
    apply_schedule(ElementsPipeline{out, bands, layouts, far});
  }
};

class GatherRows : public Gather<GatherRows> {
 public:
  void generate() {
    declare_buffers();
    self.dim(1).set_stride(1);
    const std::vector<Band> bands = overlapping_bands(out, halves(tuned().vector_lanes(storage())));
    for (const Band& band : bands) {
      const RDom& r = band.domain;
      update(band, index(0, r.z, r.w), ahead_of_rows(band, index, out, self, far, tuned()["prefetch_bytes"]));
    }
    keep_indices_wide(get_pipeline());
    apply_schedule(RowsPipeline{out, bands, far, is_list(index, ImageParam(self))});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::GatherElements, gather_elements)
HALIDE_REGISTER_GENERATOR(strew::GatherRows, gather_rows)
