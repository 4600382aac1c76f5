#include "workloads/shape_rules.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace strew::bench {
namespace {

using test::to_text;

void require(bool holds, const std::string& problem) {
  if (!holds) throw std::invalid_argument(problem);
}

std::string describe(const char* key, const Shape& shape) {
  return std::string("\"") + key + "\" " + to_text(shape);
}

Layout dense(const char* key, const Shape& shape) {
  require(is_within_limits(shape), describe(key, shape) + " must have " + kLimitsText);
  return Layout::row_major(shape);
}

bool stretches_to(const Shape& shape, const Shape& wider) {
  return shape.size() <= wider.size() &&
         std::equal(shape.rbegin(), shape.rend(), wider.rbegin(),
                    [](int64_t own, int64_t other) { return own == 1 || own == other; });
}

Shape broadcast_with(const char* key, const Shape& shape, const Shape& others) {
  Shape result = test::broadcast_shapes(others, shape);
  require(stretches_to(shape, result) && stretches_to(others, result),
          describe(key, shape) + " does not broadcast against " + to_text(others));
  return dense("out", result).shape;
}

Shape padded_shape(const Workload& workload) {
  const Shape& pads = workload.pads;
  Shape shape = workload.self.shape;
  require(pads.size() % 2 == 0 && pads.size() / 2 <= shape.size(),
          describe("pads", pads) + " must hold pairs, at most one for each dim");
  for (size_t pair = 0; pair < pads.size() / 2; ++pair) {
    int64_t& extent = shape[shape.size() - 1 - pair];
    const int64_t before = pads[2 * pair];
    const int64_t after = pads[2 * pair + 1];
    require(extent + std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0) > 0,
            describe("pads", pads) + " crops away all of \"self\"");
    extent += before + after;
  }
  return shape;
}

// Whether `shape` has the rank of `bound` and is no larger, except perhaps in `free_dim`.
bool fits_in(const Shape& shape, const Shape& bound, int free_dim = -1) {
  if (shape.size() != bound.size()) return false;
  for (int d = 0; d < std::ssize(shape); ++d) {
    if (d != free_dim && shape[d] > bound[d]) return false;
  }
  return true;
}

void check_index(const Workload& workload) {
  const Layout& index = workload.selector;
  const bool has_coordinates = workload.op == Op::kScatterNd;
  if (has_coordinates) {
    require(index.rank() > 0 && index.shape.back() <= workload.self.rank() && index.strides.back() > 0,
            describe("index", index.shape) + " must end in a stored dim no longer than the rank of \"self\"");
  } else {
    require(fits_in(index.shape, workload.self.shape, workload.dim),
            describe("index", index.shape) + " does not fit " + describe("self", workload.self.shape));
  }
  require(workload.selector_dtype.bits == 64 || workload.slots() <= std::numeric_limits<int32_t>::max(),
          R"(an i32 "index" cannot reach all of "self")");
  const int64_t draws =
      has_coordinates ? index.stored().elements() / workload.depth() : index.stored().shape[workload.dim];
  require(workload.index.pattern != IndexPattern::kPermutation || draws <= workload.slots(),
          "\"pattern\" is permutation, but there are " + std::to_string(draws) + " indices for " +
              std::to_string(workload.slots()) + " slots");
}

void check_dtype(const Workload& workload) {
  const DLDataType dtype = workload.dtype;
  const int32_t reduce = workload.options.reduce;
  const bool is_reducible =
      dtype.code != kDLComplex && (dtype.code != kDLBool || reduce != STREW_REDUCE_MEAN);
  require(reduce == STREW_REDUCE_NONE || is_reducible,
          std::string("\"reduce\" ") + kReduceNames.at(reduce) + " does not take " + dtype_name(dtype));
  require(workload.op != Op::kMaskScan || (dtype.code == kDLInt && dtype.bits >= 32),
          "\"dtype\" must be i32 or i64 for mask_scan");
}

Shape result_shape(const Workload& workload, const std::optional<Layout>& source,
                   const std::optional<Layout>& out) {
  const Shape& self = workload.self.shape;
  const Shape& selector = workload.selector.shape;
  switch (workload.op) {
    case Op::kMaskedScatter:
      return broadcast_with("mask", selector, self);
    case Op::kMaskedSelect:
      return {test::element_count(broadcast_with("mask", selector, self))};
    case Op::kWhere:
      return broadcast_with("source", source ? source->shape : self, broadcast_with("mask", selector, self));
    case Op::kBroadcast:
      require(out.has_value(), "\"out\" is missing");
      require(stretches_to(self, out->shape), describe("self", self) + " does not broadcast to \"out\"");
      return out->shape;
    case Op::kConstantPad:
      return padded_shape(workload);
    case Op::kMaskScan:
    case Op::kGather:
      return selector;
    default:
      return self;
  }
}

// The smallest source that the op takes, scalars aside.
Shape default_source_shape(const Workload& workload) {
  const Layout& index = workload.selector;
  switch (workload.op) {
    case Op::kMaskedScatter:
      return {std::max<int64_t>(workload.trues(), 1)};
    case Op::kWhere:
      return workload.out.shape;
    case Op::kScatter:
      return index.shape;
    case Op::kScatterNd:
      return test::concatenate(index.leading(index.rank() - 1).shape,
                               {workload.self.shape.begin() + workload.depth(), workload.self.shape.end()});
    default:
      return {};
  }
}

bool source_suffices(const Workload& workload, const Layout& needed) {
  const Layout& source = workload.source;
  if (workload.op == Op::kMaskedScatter) return source.elements() >= needed.elements();
  if (!is_scatter(workload.op) || source.rank() == 0) return true;
  return workload.op == Op::kScatter ? fits_in(needed.shape, source.shape) : needed.shape == source.shape;
}

}  // namespace

bool is_within_limits(const Shape& shape) {
  double elements = 1;
  for (const int64_t extent : shape) elements *= static_cast<double>(extent);
  return shape.size() <= STREW_MAX_RANK && elements <= static_cast<double>(kMaxElements);
}

bool has_usable_strides(const Layout& layout) {
  std::vector<std::pair<int64_t, int64_t>> dims;
  for (int d = 0; d < layout.rank(); ++d) {
    if (layout.shape[d] > 1 && layout.strides[d] > 0) dims.emplace_back(layout.strides[d], layout.shape[d]);
  }
  std::sort(dims.begin(), dims.end());
  int64_t span = 1;
  for (const auto& [stride, extent] : dims) {
    if (stride < span || extent - 1 > (kMaxElements - span) / stride) return false;
    span += (extent - 1) * stride;
  }
  return true;
}

void complete_shapes(Workload& workload, const std::optional<Layout>& source,
                     const std::optional<Layout>& out) {
  check_dtype(workload);
  if (is_indexed(workload.op)) check_index(workload);

  const Layout result = dense("out", result_shape(workload, source, out));
  require(!(workload.in_place && out), R"("out" cannot be given with "in_place")");
  workload.out = workload.in_place ? workload.self : out.value_or(result);
  const std::string written = describe(workload.in_place ? "self" : "out", workload.out.shape);
  require(workload.out.shape == result.shape,
          written + " must have the result's shape " + to_text(result.shape));
  require(workload.out.stored().shape == result.shape, written + " is written, so it cannot have stride 0");

  const Layout needed = dense("source", default_source_shape(workload));
  workload.source = source.value_or(needed);
  require(source_suffices(workload, needed),
          describe("source", workload.source.shape) + " does not cover " + to_text(needed.shape));
}

}  // namespace strew::bench
