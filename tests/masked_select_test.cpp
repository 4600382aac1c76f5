#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

Call four_of_six(int64_t capacity) {
  return masked_select(counting({2, 3}), vector_of(kBool, {1, 0, 7}), capacity);
}

TEST(MaskedSelect, PacksInRowMajorOrder) {
  const Call call = four_of_six(4);
  expect_result(call, {1, 3, 4, 6});
  EXPECT_EQ(call.count.values()[0], 4);
}

TEST(MaskedSelect, BroadcastsSelf) {
  expect_result(masked_select(vector_of(kF32, {7, 8}), Tensor::of(kU8, {2, 2}, {0, 1, 1, 1}), 3), {8, 7, 8});
}

TEST(MaskedSelect, CapacityMayExceedTheInput) {
  const Call call = four_of_six(100);
  expect_same_bits(result_of(call).narrow(0, 0, 4), vector_of(kF32, {1, 3, 4, 6}));
  EXPECT_EQ(call.count.values()[0], 4);
}

TEST(MaskedSelect, SmallCapacityStillGivesTheCount) {
  for (const int64_t capacity : {0, 3}) {
    const Call call = four_of_six(capacity);
    EXPECT_EQ(check(call), STREW_OUTPUT_TOO_SMALL);
    expect_message("masked_select", {"out", "4", std::to_string(capacity)});
    EXPECT_EQ(call.count.values()[0], 4);
  }
}

TEST(MaskedSelect, CompactsInPlace) {
  const Tensor self = counting({5});
  result_of(in_place(masked_select(self, vector_of(kBool, {0, 1, 0, 1, 1}), 5)));
  expect_same_bits(self.narrow(0, 0, 3), vector_of(kF32, {2, 4, 5}));
}

TEST(MaskedSelect, UndoesMaskedScatter) {
  for_each_case(100, [](Rng& rng, int64_t /*i*/) {
    Problem problem = random_problem(rng, Op::kMaskedScatter, 50000);
    problem.faulty = false;
    const Call call = make_call(rng, problem);
    const Tensor& mask = call.inputs[1];
    const int64_t count = count_true(mask, problem.shape);
    const Tensor source = call.inputs[2].clone().view({count}, {1});
    expect_same_bits(result_of(masked_select(result_of(call), mask, count)), source);
  });
}

}  // namespace
}  // namespace strew::test
