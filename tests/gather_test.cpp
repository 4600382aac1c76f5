#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(Gather, ReadsAlongEitherDim) {
  const Tensor index = Tensor::of(kI64, {2, 2}, {1, 0, 0, 0});
  expect_result(gather(counting({2, 3}), 0, index), {4, 2, 1, 2});
  expect_result(gather(counting({2, 3}), -1, index), {2, 1, 4, 4});
}

TEST(Gather, WrapsOrGivesZero) {
  expect_result(gather(counting({3}), 0, vector_of(kI32, {-1, -3, 1}), STREW_INDEX_WRAP), {3, 1, 2});
  expect_result(gather(counting({3}), 0, vector_of(kI32, {-1, 3, 1}), STREW_INDEX_SKIP), {0, 0, 2});
}

TEST(Gather, ChecksIndicesAtFullWidth) {
  const Tensor index = integers(kI64, {2}, {0, (int64_t{1} << 32) + 1});
  EXPECT_EQ(check(gather(counting({4}), 0, index)), STREW_INDEX_OUT_OF_RANGE);
  EXPECT_STREQ(strew_last_error(), "gather: index[1] is 4294967297, outside the valid range [0, 4)");
}

TEST(Gather, NoIndexFitsAnEmptyDim) {
  const Tensor self(kF32, {0, 3}, {.null_pointers = true});
  EXPECT_EQ(check(gather(self, 0, zeros({2, 3}, kI64))), STREW_INDEX_OUT_OF_RANGE);
  expect_result(gather(self, 0, zeros({2, 3}, kI64), STREW_INDEX_SKIP), {0});
}

TEST(Gather, ZeroDimsCountAsOneElement) {
  expect_result(gather(scalar(kF32, 5), 0, zeros({3}, kI64)), {5, 5, 5});
  expect_result(gather(counting({3}), -1, scalar(kI64, 2)), {3});
}

TEST(Gather, PermutesInPlace) {
  expect_result(in_place(gather(counting({3}), 0, vector_of(kI64, {2, 0, 1}))), {3, 1, 2});
}

TEST(Gather, RefusesShapesThatDoNotFit) {
  for (const Shape& shape : std::vector<Shape>{{}, {4}, {3, 5}, {1, 3, 4}}) {
    expect_refused(gather(counting({3, 4}), 0, zeros(shape, kI64)), STREW_INVALID_ARGUMENT, {"index"});
  }
}

}  // namespace
}  // namespace strew::test
