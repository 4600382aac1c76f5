// scatter and scatter_nd: for each (x, y, z) in order, combine src(x, y, z) into out(index(x, y, z), x, y,
// z). A dim that is scattered along has a stride of zero in `out`, so one definition serves every dim.
#include "generators/intrinsics.h"
#include "generators/kernel.h"
#include "generators/walk.h"

namespace strew {
namespace {

// Only a plain write can be done twice.
std::vector<Band> bands_for(Reduce reduce, const OutputImageParam& rows, int lanes) {
  return reduce == Reduce::none ? overlapping_bands(rows, halves(lanes)) : disjoint_bands(rows, lanes);
}

template <class Derived>
class Scatter : public Kernel<Derived> {
 public:
  Halide::GeneratorInput<Halide::Buffer<int64_t, 3>> index{"index"};
  Halide::GeneratorInput<Halide::Buffer<void, 3>> src{"src"};
  Halide::GeneratorInput<int32_t> miss{"miss"};
  Halide::GeneratorInput<bool> far{"far"};  // whether to prefetch the cells
  Halide::GeneratorOutput<Halide::Buffer<void, 4>> out{"out"};

  void configure() { this->set_types(this->storage(), src, out); }

 protected:
  void declare_buffers() {
    this->start_at_zero(index, src, out);
    this->allow_any_strides(index, out);
    out(Var("cell"), x, y, z) = Halide::undef(this->storage());
  }

  void update(const Band& band, const Expr& at_index, const Expr& hints, const Expr& value, bool is_scalar) {
    const Cell cell = cell_at(at_index, out.width());
    const std::vector<Expr> at = band.coordinates();
    scatter_update(out, combiner(this->type, this->reduce, is_scalar), band.domain,
                   goes_ahead(cell, index, miss, hints), {cell.coordinate, at[0], at[1], at[2]}, value);
  }
};

// An index for every element.
class ScatterElements : public Scatter<ScatterElements> {
 public:
  void generate() {
    declare_buffers();
    allow_any_strides(src);
    const std::vector<Expr> layouts = dense_layouts(ImageParam(index), ImageParam(src), out);
    // Longer whole rows would be too much code for so many variants.
    const std::vector<Band> bands = element_bands(src, tuned()["unroll"], kShortRow, layouts);
    for (const Band& band : bands) {
      const std::vector<Expr> at = band.coordinates();
      update(band, index(at), ahead_of_elements(band, index, src, out, far, tuned().element_prefetch()),
             src(at), true);
    }
    keep_indices_wide(get_pipeline());
    apply_schedule(ElementsPipeline{out, bands, layouts, far});
  }
};

// An index for every row: x is dense in `src` and `out`.
class ScatterRows : public Scatter<ScatterRows> {
 public:
  void generate() {
    declare_buffers();
    out.dim(1).set_stride(1);
    const std::vector<Band> bands = bands_for(reduce, src, tuned().vector_lanes(storage()));
    for (const Band& band : bands) {
      const RDom& r = band.domain;
      update(band, index(0, r.z, r.w), ahead_of_rows(band, index, src, out, far, tuned()["prefetch_bytes"]),
             src(band.coordinates()), false);
    }
    keep_indices_wide(get_pipeline());
    apply_schedule(RowsPipeline{out, bands, far, reduce == Reduce::none ? is_list(index, out) : Expr()});
  }
};

// Rows of a matrix, in place, for apps that call a kernel directly.
class ScatterMatrix : public Kernel<ScatterMatrix> {
 public:
  Input<Buffer<int64_t, 1>> index{"index"};
  Input<Buffer<void, 2>> src{"src"};
  Output<Buffer<void, 2>> out{"out"};

  void configure() { set_types(storage(), src, out); }

  void generate() {
    start_at_zero(index, src, out);
    out.dim(0).set_extent(src.width());
    index.dim(0).set_extent(src.height());
    out(x, y) = Halide::undef(storage());
    const std::vector<Band> bands = bands_for(reduce, src, tuned().vector_lanes(storage()));
    for (const Band& band : bands) {
      const Expr column = unsafe_promise_clamped(band.column(), 0, src.width() - 1), row = band.domain.z;
      const Cell cell = cell_at(index(row), out.height());
      scatter_update(out, combiner(type, reduce, false), band.domain, cell.hit, {column, cell.coordinate},
                     src(column, row));
    }
    apply_schedule(RowsPipeline{out, bands, Expr(), Expr()});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::ScatterElements, scatter_elements)
HALIDE_REGISTER_GENERATOR(strew::ScatterRows, scatter_rows)
// The plain writes have a table of their own, which the masked ops can link without the reductions.
HALIDE_REGISTER_GENERATOR(strew::ScatterRows, move_rows)
HALIDE_REGISTER_GENERATOR(strew::ScatterMatrix, scatter_matrix)
