// Kernels that look at indices alone, so that the scatters and gathers need only one form of them.
#include "generators/kernel.h"
#include "generators/walk.h"

namespace strew {
namespace {

// The first position whose index lies outside [low, high), or the length if there is none.
class IndexCheck : public Kernel<IndexCheck> {
 public:
  Input<Buffer<void, 1>> index{"index"};
  Input<int64_t> low{"low"};
  Input<int64_t> high{"high"};
  Output<int32_t> first_bad{"first_bad"};

  void configure() { set_types(storage(), index); }

  void generate() {
    start_at_zero(index);
    const std::vector<Band> bands = overlapping_bands(index, {tuned()["vector_bytes"] / 4, 1});
    Func in_lane("in_lane"), first("first");
    in_lane(lane) = index.width();
    for (const Band& band : bands) {
      const Expr given = streaming(band, index, tuned()["prefetch_bytes"], index(band.column()));
      const Expr bad =
          cast<uint64_t>(given) - cast<uint64_t>(low) >= cast<uint64_t>(high) - cast<uint64_t>(low);
      in_lane(band.domain.x) = min(in_lane(band.domain.x), Halide::select(bad, band.column(), index.width()));
    }
    const RDom lanes(0, bands[0].lanes, "lanes");
    first() = index.width();
    first() = min(first(), in_lane(lanes));
    first_bad() = first();
    apply_schedule(ReductionPipeline{in_lane, bands, first, lanes});
  }
};

// Non-zero unless every row repeats its first index.
class IndexVaries : public Kernel<IndexVaries> {
 public:
  Input<Buffer<void, 2>> index{"index"};
  Output<Buffer<void, 0>> differences{"differences"};

  void configure() { set_types(storage(), index, differences); }

  void generate() {
    start_at_zero(index);
    const std::vector<Band> bands = overlapping_bands(index, {kMinComparedRow});
    const RDom &r = bands[0].domain, lanes(0, kMinComparedRow, "lanes");
    const Expr ahead = address_of(index, {bands[0].first_column, r.z}) + tuned()["prefetch_bytes"];
    Func in_lane("in_lane"), any("any");
    in_lane(lane) = cast(storage(), 0);
    in_lane(r.x) = in_lane(r.x) | prefetching(ahead, index(bands[0].column(), r.z) ^ index(0, r.z));
    any() = Expr(1) == 0;
    any() = any() || in_lane(lanes) != 0;
    differences() = cast(storage(), any());
    apply_schedule(ReductionPipeline{in_lane, bands, any, lanes});
  }
};

// Turns coordinates into one i64 index: their dot product with `steps`, less `first`. A coordinate outside
// its extent, or a result outside [0, cells), gives a negative index and a zero in `hit`.
class Linearize : public Kernel<Linearize> {
 public:
  Input<Buffer<void, 2>> coordinates{"coordinates"};  // (position, axis)
  Input<Buffer<int64_t, 1>> extents{"extents"};
  Input<Buffer<int64_t, 1>> steps{"steps"};
  Input<bool> wrap{"wrap"};
  Input<int64_t> first{"first"};
  Input<int64_t> cells{"cells"};
  Output<Buffer<int64_t, 1>> index{"index"};
  Output<Buffer<uint8_t, 1>> hit{"hit"};

  void configure() { set_types(storage(), coordinates); }

  void generate() {
    start_at_zero(coordinates, extents, steps, index, hit);
    allow_any_strides(coordinates);
    const auto u64 = [](const Expr& value) { return cast<uint64_t>(value); };
    const auto add_axis = [&](const Expr& sum, const Expr& axis) {
      const Expr at = wrapped(coordinates(x, axis), extents(axis), wrap);
      // Tensors span under 2^60 elements, so no later axis brings this back into range.
      const Expr far_outside = u64(1) << 62;
      return Halide::select(at < u64(extents(axis)), sum + at * u64(steps(axis)), far_outside);
    };
    const RDom axis(1, coordinates.height() - 1, "axis");
    Func sum("sum");
    sum(x) = add_axis(u64(0) - u64(first), 0);
    sum(x) = add_axis(sum(x), axis);
    index(x) = Halide::select(sum(x) < u64(cells), cast<int64_t>(sum(x)), -1);
    hit(x) = cast<uint8_t>(index(x) >= 0);
    apply_schedule(LinearizePipeline{sum, index, hit, coordinates.dim(0).stride()});
  }
};

// A stable counting sort of positions by index. With n cells, the positions that hit cell c are
// groups[n + 2 + i] for i in [groups[c], groups[c + 1]). Indices outside [0, n) are left out.
class GroupUpdates : public Kernel<GroupUpdates> {
 public:
  Input<Buffer<void, 1>> index{"index"};
  Input<int32_t> cells{"cells"};
  Input<bool> wrap{"wrap"};
  Output<Buffer<int32_t, 1>> groups{"groups"};

  void configure() { set_types(storage(), index); }

  void generate() {
    start_at_zero(index, groups);
    allow_any_strides(index);
    const RDom all(0, cells + 2, "all"), earlier(0, cells + 1, "earlier");
    RDom r(0, index.width(), "r");
    const Cell cell = cell_at(wrapped(index(r), cells, wrap), cells);
    r.where(cell.hit);

    write_at(groups, {all}, 0);
    groups(cell.coordinate + 2) += 1;
    groups(earlier + 1) += groups(earlier);
    // Each cursor runs from its group's start to its end, which is the next group's start.
    const Expr cursor = groups(cell.coordinate + 1);
    const Expr slot = unsafe_promise_clamped(cells + 2 + cursor, 0, groups.width() - 1);
    groups(Halide::scatter(cell.coordinate + 1, slot)) = Halide::gather(cursor + 1, Expr(r));
    apply_schedule(ScalarPipeline{{groups}});
  }
};

}  // namespace
}  // namespace strew

HALIDE_REGISTER_GENERATOR(strew::IndexCheck, index_check)
HALIDE_REGISTER_GENERATOR(strew::IndexVaries, index_varies)
HALIDE_REGISTER_GENERATOR(strew::Linearize, linearize)
HALIDE_REGISTER_GENERATOR(strew::GroupUpdates, group_updates)
