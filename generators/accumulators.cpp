// Reductions that run in a wider type than their tensors: halves, and means.
#include "generators/intrinsics.h"
#include "generators/kernel.h"

namespace strew {
namespace {

class Widen : public Kernel<Widen> {
 public:
  Input<Buffer<void, 1>> values{"values"};
  Output<Buffer<void, 1>> out{"out"};

  void configure() {
    set_types(storage(), values);
    set_types(accumulator_type(type), out);
  }

  void generate() {
    start_at_zero(values, out);
    out(x) = widen(type, values(x));
    apply_schedule(ConversionPipeline{out, Expr()});
  }
};

// Rounds accumulators to the element type, for a mean after dividing them by their counts. A cell with a
// count of zero takes `self`.
class Narrow : public Kernel<Narrow> {
 public:
  Input<Buffer<void, 1>> accumulators{"accumulators"};
  Input<Buffer<int64_t, 1>> counts{"counts"};
  Input<Buffer<void, 1>> self{"self"};
  Input<bool> is_mean{"is_mean"};
  Output<Buffer<void, 1>> out{"out"};

  void configure() {
    set_types(accumulator_type(type), accumulators);
    set_types(storage(), self, out);
  }

  void generate() {
    start_at_zero(accumulators, counts, self, out);
    const Expr averaged =
        Halide::select(counts(x) == 0, self(x), narrow(type, vector_mean(type, accumulators(x), counts(x))));
    out(x) = Halide::select(is_mean, averaged, narrow(type, accumulators(x)));
    apply_schedule(ConversionPipeline{out, is_mean});
  }
};

// A row scatter turned inside out: each row of `out` combines its group of updates (see group_updates) in an
// accumulator, so it is written once and threads can share out the rows.
class ReduceGroups : public Kernel<ReduceGroups> {
 public:
  Input<Buffer<void, 2>> self{"self"};
  Input<Buffer<void, 2>> src{"src"};
  Input<Buffer<int32_t, 1>> bounds{"bounds"};
  Input<Buffer<int32_t, 1>> positions{"positions"};
  Input<Buffer<void, 0>> identity{"identity"};
  Input<bool> exclude_self{"exclude_self"};
  Input<bool> is_mean{"is_mean"};
  Input<bool> in_place{"in_place"};
  Input<int32_t> lookahead{"lookahead"};  // how many rows ahead to prefetch
  Output<Buffer<void, 2>> out{"out"};

  void configure() { set_types(storage(), self, src, identity, out); }

  void generate() {
    start_at_zero(self, src, bounds, positions, out);
    const int lanes = kMinGroupedRow;
    const Var vector("vector");
    const Expr vectors = (min(out.width(), kMaxGroupedRow) + lanes - 1) / lanes;
    const auto first_column = [&](const Expr& v) { return min(v * lanes, out.width() - lanes); };
    const auto row_of = [&](const Expr& i) {
      return unsafe_promise_clamped(positions(i), 0, src.height() - 1);
    };
    const Expr column = first_column(vector) + lane;

    Func total("total");
    RDom r(0, positions.width(), "r");
    r.where(r >= bounds(y) && r < bounds(y + 1));
    const Expr later = row_of(min(r + lookahead, positions.width() - 1));
    const Expr update = prefetching(address_of(src, {first_column(vector), later}), src(column, row_of(r)));
    // The rows of `self` and `out` come in order, but between other accesses, so they are prefetched too.
    const auto next_row = [&](const OutputImageParam& rows) {
      return address_of(rows, {first_column(vector), y + lookahead});
    };
    const Expr own = branch(exclude_self && bounds(y + 1) > bounds(y), identity(),
                            prefetching(next_row(self), self(column, y)));
    total(lane, vector, y) = widen(type, prefetching(next_row(out), own));
    total(lane, vector, y) = combine(reduce, total(lane, vector, y), widen(type, update));

    RDom o(0, lanes, 0, vectors, 0, out.height(), "o");
    const Expr hits = bounds(o.z + 1) - bounds(o.z);
    o.where(hits > 0 || !in_place);
    if (reduce == Reduce::none) {
      // The last update wins, so there is nothing to accumulate.
      const auto winner = [&](const Expr& row) {
        return row_of(unsafe_promise_clamped(bounds(row + 1) - 1, 0, positions.width() - 1));
      };
      const Expr left = first_column(o.y), next = min(o.z + lookahead, out.height() - 1);
      const Expr next_read = branch(bounds(next + 1) > bounds(next), address_of(src, {left, winner(next)}),
                                    address_of(self, {left, next}));
      const Expr value = branch(hits > 0, src(left + o.x, winner(o.z)), self(left + o.x, o.z));
      write_at(out, {left + o.x, o.z},
               prefetching(next_read, prefetching(address_of(out, {left, next}), value)));
      return apply_schedule(RowsPipeline{out, {{lanes, o, left}}, Expr(), Expr()});
    }
    const Expr sum = total(o.x, o.y, o.z);
    const Expr count = hits + cast<int32_t>(!exclude_self);
    write_at(out, {first_column(o.y) + o.x, o.z},
             narrow(type, reduce == Reduce::sum ? branch(is_mean, mean(sum, count), sum) : sum));
    apply_schedule(GroupedPipeline{total, vector, r, out, o});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::Widen, widen)
HALIDE_REGISTER_GENERATOR(strew::Narrow, narrow)
HALIDE_REGISTER_GENERATOR(strew::ReduceGroups, reduce_groups)
