#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(Where, BroadcastsThreeWays) {
  const Tensor mask = Tensor::of(kBool, {2, 1, 1}, {2, 0});
  const Tensor if_true = Tensor::of(kF32, {2, 1}, {-1, -2});
  expect_result(where(mask, if_true, counting({2})), {-1, -1, -2, -2, 1, 2, 1, 2});
}

TEST(Where, IsMaskedFillWithAScalar) {
  expect_result(where(vector_of(kBool, {1, 0, 1}), scalar(kF32, -kInfinity), counting({3})),
                {-kInfinity, 2, -kInfinity});
}

TEST(Where, TakesTwoScalars) {
  expect_result(where(vector_of(kU8, {0, 9, 0}), scalar(kI16, 4), scalar(kI16, -5)), {-5, 4, -5});
}

TEST(Where, WritesOverEitherValue) {
  for (const size_t input : {1, 2}) {
    const Call call = where(vector_of(kBool, {1, 0, 1}), counting({3}), vector_of(kF32, {7, 8, 9}));
    expect_result(writing_to(call.inputs[input], call), {1, 8, 3});
  }
}

TEST(Where, BoolDataMayBeItsOwnMask) {
  const Tensor flags = vector_of(kBool, {1, 0, 0, 1});
  expect_result(in_place(where(flags, scalar(kBool, 0), vector_of(kBool, {1, 1, 0, 0}))), {0, 1, 0, 0});
}

}  // namespace
}  // namespace strew::test
