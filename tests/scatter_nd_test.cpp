#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(ScatterNd, WritesCells) {
  std::vector<double> expected(3 * 6);
  expected[3] = 1;
  expected[6 + 4] = 2;
  expected[12 + 5] = 3;
  expect_result(scatter_nd(zeros({3, 6}), Tensor::of(kI64, {3, 2}, {0, 3, 1, 4, 2, 5}), counting({3})),
                expected);
}

TEST(ScatterNd, RowMajorOrderDecidesDuplicates) {
  const Tensor indices = Tensor::of(kI32, {2, 2, 1}, {0, 1, 1, 2}).permute({1, 0, 2});
  expect_result(scatter_nd(zeros({3, 2}), indices, counting({2, 2, 2})), {1, 2, 5, 6, 7, 8});
}

TEST(ScatterNd, TakesOneCoordinateAndAScalar) {
  expect_result(scatter_nd(counting({2, 2}), vector_of(kI64, {1}), scalar(kF32, 9)), {1, 2, 9, 9});
}

TEST(ScatterNd, NoCoordinatesAddressAllOfSelf) {
  expect_result(scatter_nd(counting({2}), zeros({2, 0}, kI64), counting({2, 2}), reducing(STREW_REDUCE_SUM)),
                {5, 8});
}

TEST(ScatterNd, ChecksEachCoordinateAgainstItsOwnDim) {
  // (0, 3) would be a valid flat offset.
  const Tensor indices = Tensor::of(kI64, {2, 2}, {1, -1, 0, 3});
  Call call = scatter_nd(zeros({2, 3}), indices, counting({2}), indexing(STREW_INDEX_WRAP));
  EXPECT_EQ(check(call), STREW_INDEX_OUT_OF_RANGE);
  EXPECT_STREQ(strew_last_error(), "scatter_nd: indices[1, 1] is 3, outside the valid range [-3, 3)");
  call.options = indexing(STREW_INDEX_SKIP);
  expect_result(call, {0});
}

TEST(ScatterNd, StepsAKvCacheThroughAView) {
  const Tensor cache = zeros({1, 8, 64, 128}, kBf16);
  const Tensor step = counting({1, 1, 8, 128}, kBf16);
  result_of(in_place(scatter_nd(cache.permute({2, 0, 1, 3}), Tensor::of(kI64, {1, 1}, {37}), step)));
  expect_same_bits(cache.narrow(2, 37, 1), step);
}

TEST(ScatterNd, EveryDepthThroughViews) {
  for_each_case(400, [](Rng& rng, int64_t /*i*/) {
    const int64_t rank = rng.chance(0.1) ? STREW_MAX_RANK : rng.between(1, 6);
    const DLDataType dtype = random_dtype(rng, rng.pick(kWidths));
    const Tensor base(dtype, random_shape(rng, rank, 3000));
    Tensor view = base.permute(rng.permutation(rank));
    for (int64_t d = 0; d < rank; ++d) {
      const int64_t start = rng.below(view.shape()[d]);
      if (rng.chance(0.3)) view = view.narrow(d, start, rng.between(1, view.shape()[d] - start));
      if (rng.chance(0.3)) view = view.flip(d);
    }
    const int64_t depth = rng.between(rank == STREW_MAX_RANK ? 1 : 0, rank);
    const int64_t count = rng.log_uniform(20);
    const Tensor indices(kI64, {count, depth});
    for (int64_t d = 0; d < depth; ++d) {
      fill_indices(rng, indices.narrow(1, d, 1), view.shape()[d], IndexPattern::kUniform, STREW_INDEX_ERROR);
    }
    const Tensor updates(base.dtype(),
                         concatenate({count}, {view.shape().begin() + depth, view.shape().end()}));
    fill_bits(rng, updates);
    result_of(in_place(scatter_nd(view, indices, updates)));
  });
}

TEST(ScatterNd, RefusesShapesThatDoNotFit) {
  const auto refused = [](const Shape& indices, const Shape& updates, const char* argument) {
    expect_refused(scatter_nd(counting({3, 4}), zeros(indices, kI64), zeros(updates)), STREW_INVALID_ARGUMENT,
                   {argument});
  };
  refused({}, {}, "indices");
  refused({2, 3}, {2}, "indices");
  for (const Shape& updates : std::vector<Shape>{{2}, {4}, {2, 3}, {3, 4}, {1, 4}, {2, 4, 1}})
    refused({2, 1}, updates, "updates");
}

}  // namespace
}  // namespace strew::test
