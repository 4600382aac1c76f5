// The scatters on a GPU. Tables hold a winner, an accumulator or a count for each cell, and lie like the
// cells.
#include "generators/gpu_indexed.h"

namespace strew {
namespace {

template <class Derived>
class GpuScatter : public IndexedGpuKernel<Derived> {
 public:
  Halide::GeneratorInput<int64_t> out_stride{"out_stride"};  // of the indexed dim

 protected:
  using Target = typename IndexedGpuKernel<Derived>::Target;

  void update(const Target& target, Reduce reduce, const Expr& applies, const Expr& value, bool atomic) {
    auto& out = static_cast<Derived*>(this)->out;
    this->declare(out);
    leave_undefined(out, kGpuDims, value.type());
    const std::vector<Expr> cell = target.place.address(out, target.cell * out_stride);
    if (atomic && reduce == Reduce::sum) {
      // Only a plain sum becomes the hardware's atomic add.
      RDom(target.domain).where(applies);
      out(cell) += value;
    } else {
      scatter_update(out, combiner(reduce), target.domain, applies, cell, value);
    }
    this->apply_schedule(GpuGridPipeline{out, target.domain, target.per_item, atomic});
  }

  Halide::Type atomic_type() const {
    return to_atomic(this->type, this->reduce, Halide::cast(this->storage(), 0)).type();
  }
};

// Combines `src` into cells or accumulators: atomically, or with each thread walking its cells' updates in
// order.
template <bool kOrdered>
class GpuCombine : public GpuScatter<GpuCombine<kOrdered>> {
 public:
  Halide::GeneratorInput<GpuBuffer> src{"src"};
  Halide::GeneratorOutput<GpuBuffer> out{"out"};

  void configure() {
    this->set_types(this->storage(), src);
    this->set_types(this->atomic_type(), out);
  }

  void generate() {
    this->declare(src);
    const auto target = this->follow_index(kOrdered);
    this->update(target, this->reduce, target.hit,
                 to_atomic(this->type, this->reduce, target.place.read(src)), !kOrdered);
  }
};

// Makes each cell's winner the last of its updates. An update's turn is first + its place's dot product with
// `steps`.
class GpuElect : public GpuScatter<GpuElect> {
 public:
  Input<int64_t> first{"first"};
  Input<int64_t[kGpuLoops]> steps{"steps"};
  Halide::GeneratorOutput<GpuBuffer> out{"out"};

  void configure() { set_types(Halide::Int(32), out); }

  void generate() {
    const Target target = follow_index();
    update(target, Reduce::max, target.hit,
           cast<int32_t>(first + target.place.dot({steps.begin(), steps.end()})), true);
  }
};

// Writes the updates that won. With a negative `first` there was no election, as no two updates differ on a
// cell.
class GpuMove : public GpuScatter<GpuMove> {
 public:
  Input<GpuBuffer> src{"src"};
  Input<GpuIndex> winners{"winners"};
  Input<int64_t> winners_stride{"winners_stride"};
  Input<int64_t> first{"first"};
  Input<int64_t[kGpuLoops]> steps{"steps"};
  Halide::GeneratorOutput<GpuBuffer> out{"out"};

  void configure() { set_types(storage(), src, out); }

  void generate() {
    declare(src, winners);
    const Target target = follow_index();
    const Place& place = target.place;
    const Expr turn = cast<int32_t>(first + place.dot({steps.begin(), steps.end()}));
    const Expr winner = winners(at_offset(place.offset(winners) + target.cell * winners_stride));
    update(target, Reduce::none, target.hit && branch(target.hit && first >= 0, winner, turn) == turn,
           place.read(src), false);
  }
};

// Starts the accumulators of the cells that are hit.
class GpuBegin : public GpuScatter<GpuBegin> {
 public:
  Input<GpuBuffer> cells{"cells"};
  Input<int64_t> cell_stride{"cell_stride"};
  Halide::GeneratorOutput<GpuBuffer> out{"out"};

  void configure() {
    set_types(storage(), cells);
    set_types(atomic_type(), out);
  }

  void generate() {
    declare(cells);
    const Target target = follow_index();
    update(target, Reduce::none, target.hit,
           to_atomic(type, reduce, target.place.read(cells, target.cell * cell_stride)), false);
  }
};

// Rounds the accumulators of the cells that are hit. With a negative `counts_stride` it is not a mean.
class GpuFinish : public GpuScatter<GpuFinish> {
 public:
  Input<GpuBuffer> totals{"totals"};
  Input<int64_t> totals_stride{"totals_stride"};
  Input<Buffer<int64_t, kGpuDims>> counts{"counts"};
  Input<int64_t> counts_stride{"counts_stride"};
  Halide::GeneratorOutput<GpuBuffer> out{"out"};

  void configure() {
    set_types(atomic_type(), totals);
    set_types(storage(), out);
  }

  void generate() {
    declare(totals, counts);
    const Target target = follow_index();
    Expr total = target.place.read(totals, target.cell * totals_stride);
    if (reduce == Reduce::sum) {
      total = reinterpret(accumulator_type(type), total);
      total = branch(counts_stride < 0, total,
                     mean(total, target.place.read(counts, target.cell * counts_stride)));
    }
    update(target, Reduce::none, target.hit, from_atomic(type, total), false);
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::GpuCombine<false>, gpu_combine_atomic)
HALIDE_REGISTER_GENERATOR(strew::GpuCombine<true>, gpu_combine_ordered)
HALIDE_REGISTER_GENERATOR(strew::GpuElect, gpu_elect)
HALIDE_REGISTER_GENERATOR(strew::GpuMove, gpu_move)
HALIDE_REGISTER_GENERATOR(strew::GpuBegin, gpu_begin)
HALIDE_REGISTER_GENERATOR(strew::GpuFinish, gpu_finish)
