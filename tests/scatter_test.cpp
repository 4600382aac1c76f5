#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/families.h"

namespace strew::test {
namespace {

TEST(Scatter, LastDuplicateWins) {
  expect_result(
      scatter(zeros({3}), 0, vector_of(kI64, {0, 1, 1, 1, 2}), vector_of(kF32, {11, 12, 13, 14, 15})),
      {11, 14, 15});
}

TEST(Scatter, ChecksIndicesAtFullWidth) {
  for (const int64_t value : {int64_t{4}, (int64_t{1} << 32) + 1, int64_t{-1}}) {
    EXPECT_EQ(check(scatter(zeros({4}), 0, integers(kI64, {1}, {value}), counting({1}))),
              STREW_INDEX_OUT_OF_RANGE);
  }
}

TEST(Scatter, MessageGivesTheFirstBadIndexAndTheRange) {
  const Tensor index = Tensor::of(kI32, {3, 4}, {0, 1, 2, 3, 0, 1, 2, 17, -9, 1, 2, 3});
  EXPECT_EQ(check(scatter(zeros({4, 4}), 0, index, counting({3, 4}))), STREW_INDEX_OUT_OF_RANGE);
  EXPECT_STREQ(strew_last_error(), "scatter: index[1, 3] is 17, outside the valid range [0, 4)");
  EXPECT_EQ(check(scatter(zeros({4, 4}), 0, index, counting({3, 4}), indexing(STREW_INDEX_WRAP))),
            STREW_INDEX_OUT_OF_RANGE);
  EXPECT_STREQ(strew_last_error(), "scatter: index[1, 3] is 17, outside the valid range [-4, 4)");
}

TEST(Scatter, NarrowIndexTouchesOnlyItsColumns) {
  std::vector<double> expected(8 * 32);
  expected[2 * 32] = expected[4 * 32] = 1;
  expect_result(scatter(zeros({8, 32}), 0, Tensor::of(kI64, {2, 1}, {2, 4}), scalar(kF32, 1)), expected);
}

TEST(Scatter, ExpandedIndexMayBeNarrowerThanSelf) {
  std::vector<double> expected(2 * 20);
  std::fill_n(expected.begin() + 20, 16, 1);
  const Tensor index = scalar(kI64, 1).expand({1, 16});
  expect_result(scatter(zeros({2, 20}), 0, index, Tensor::of(kF32, {1, 16}, {1}), reducing(STREW_REDUCE_SUM)),
                expected);
}

TEST(Scatter, ReadsOnlyTheCornerOfALargerSrc) {
  expect_result(scatter(zeros({2, 2}), -1, Tensor::of(kI64, {2, 1}, {1, 0}), counting({3, 3})), {0, 1, 4, 0});
}

TEST(Scatter, WrapsOrSkips) {
  const Tensor src = vector_of(kF32, {7, 8, 9});
  expect_result(scatter(counting({3}), 0, vector_of(kI64, {-1, -3, 2}), src, indexing(STREW_INDEX_WRAP)),
                {8, 2, 9});
  expect_result(scatter(counting({3}), 0, vector_of(kI64, {-1, 1, 3}), src, indexing(STREW_INDEX_SKIP)),
                {1, 8, 3});
}

TEST(Scatter, EmptyIndexCopiesSelf) {
  expect_result(scatter(counting({3}), 0, zeros({0}, kI64), zeros({0}), reducing(STREW_REDUCE_MEAN, true)),
                {1, 2, 3});
}

TEST(Scatter, NoIndexFitsAnEmptyDim) {
  const Tensor index = zeros({2, 3}, kI64);
  EXPECT_EQ(check(scatter(zeros({0, 3}), 0, index, counting({2, 3}))), STREW_INDEX_OUT_OF_RANGE);
  EXPECT_EQ(check(scatter(zeros({0, 3}), 0, index, counting({2, 3}), indexing(STREW_INDEX_SKIP))), STREW_OK);
}

TEST(Scatter, ZeroDimsCountAsOneElement) {
  expect_result(scatter(scalar(kF32, 1), -1, scalar(kI64, 0), scalar(kF32, 5)), {5});
  expect_result(scatter(scalar(kF32, 1), 0, zeros({3}, kI64), counting({3})), {3});
  expect_result(scatter(zeros({2}), 0, scalar(kI64, 1), counting({2})), {0, 1});
}

TEST(Scatter, LateBadIndexLeavesSelfUnchanged) {
  int64_t cases = 0, failures = 0;
  for_each_case(240, [&](Rng& rng, int64_t i) {
    const Op op = i % 3 == 0 ? Op::kScatterNd : Op::kScatter;
    Problem problem = sample_problem(rng, op, i % 10 == 0 ? 80000 : 1, i % 40 == 0 ? 1 << 21 : 130000);
    problem.in_place = problem.faulty = true;
    problem.options.index_mode = rng.pick({STREW_INDEX_ERROR, STREW_INDEX_WRAP});
    ++cases;
    failures += check(make_checkable_call(rng, problem)) == STREW_INDEX_OUT_OF_RANGE;
  });
  EXPECT_GE(failures, cases / 2);
}

TEST(Scatter, RefusesShapesThatDoNotFit) {
  const Tensor self = counting({3, 4});
  const auto refused = [&](const Shape& index, const Shape& src, const char* argument) {
    expect_refused(scatter(self, 0, zeros(index, kI64), zeros(src)), STREW_INVALID_ARGUMENT, {argument});
  };
  refused({4}, {3, 4}, "index");
  refused({1, 3, 4}, {1, 3, 4}, "index");
  refused({3, 5}, {3, 5}, "index");
  refused({3, 4}, {2, 4}, "src");
  refused({3, 4}, {3, 1}, "src");
  refused({3, 4}, {12}, "src");
}

}  // namespace
}  // namespace strew::test
