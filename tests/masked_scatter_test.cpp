#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/families.h"

namespace strew::test {
namespace {

TEST(MaskedScatter, FillsInRowMajorOrderAndIgnoresExtraElements) {
  const Tensor mask = Tensor::of(kBool, {3, 3}, {1, 0, 1, 0, 0, 1, 0, 0, 0});
  expect_result(masked_scatter(zeros({3, 3}), mask, vector_of(kF32, {2, 3, 4, 5})),
                {2, 0, 3, 0, 0, 4, 0, 0, 0});
}

TEST(MaskedScatter, BroadcastsMask) {
  const Tensor mask = Tensor::of(kBool, {1, 3, 1}, {1, 0, 1});
  expect_result(masked_scatter(zeros({1, 3, 2}), mask, counting({4})), {1, 2, 0, 0, 3, 4});
}

TEST(MaskedScatter, BroadcastsSelf) {
  const Tensor mask = Tensor::of(kBool, {2, 2}, {0, 1, 1, 0});
  expect_result(masked_scatter(vector_of(kF32, {7, 8}), mask, counting({2})), {7, 1, 2, 8});
}

TEST(MaskedScatter, OrderDoesNotFollowMemory) {
  const Tensor mask = Tensor::of(kBool, {3, 2}, {1}).permute({1, 0});
  const Call call = masked_scatter(zeros({3, 2}).permute({1, 0}), mask, counting({6}));
  expect_result(call, {1, 2, 3, 4, 5, 6});
  expect_result(in_place(call), {1, 2, 3, 4, 5, 6});
}

TEST(MaskedScatter, SourceMayBeShorterThanSelf) {
  const Tensor self = vector_of(kF32, {9, 9, 9});
  expect_result(masked_scatter(self, vector_of(kBool, {0, 1, 0}), vector_of(kF32, {5})), {9, 5, 9});
  expect_result(masked_scatter(self, vector_of(kBool, {0, 0, 0}), zeros({0})), {9, 9, 9});
}

TEST(MaskedScatter, AnyNonZeroByteIsTrue) {
  for (const DLDataType dtype : {kBool, kU8}) {
    expect_result(masked_scatter(zeros({5}), vector_of(dtype, {2, 0, 128, 255, 1}), counting({4})),
                  {1, 0, 2, 3, 4});
  }
}

TEST(MaskedScatter, SourceIsCountedAgainstTheBroadcastMask) {
  const Tensor mask = Tensor::of(kBool, {1, 5}, {0, 1, 1, 0, 0});
  EXPECT_EQ(check(in_place(masked_scatter(counting({5, 5}), mask, zeros({5})))), STREW_SOURCE_TOO_SHORT);
  expect_message("masked_scatter", {"source", "5", "10"});
}

TEST(MaskedScatter, SourceIsNeverBroadcast) {
  EXPECT_EQ(check(masked_scatter(zeros({2}), vector_of(kBool, {1, 1}), scalar(kF32, 1))),
            STREW_SOURCE_TOO_SHORT);
}

TEST(MaskedScatter, ShortSourceLeavesSelfUnchanged) {
  int64_t cases = 0, failures = 0;
  for_each_case(100, [&](Rng& rng, int64_t i) {
    Problem problem = sample_problem(rng, Op::kMaskedScatter, i % 10 == 0 ? 100000 : 1, 600000);
    problem.in_place = problem.faulty = true;
    problem.mask.density = rng.pick({0.5, 0.98});
    ++cases;
    failures += check(make_checkable_call(rng, problem)) == STREW_SOURCE_TOO_SHORT;
  });
  EXPECT_GE(failures, cases / 2);
}

TEST(MaskedScatter, EveryDensityAndWidth) {
  constexpr std::array<MaskPattern, 7> kPatterns{{{0}, {0.02}, {0.5}, {0.98}, {1}, {0.5, 100}, {0.5, 20000}}};
  for_each_case(7 * 5 * 2, [&](Rng& rng, int64_t i) {
    Choices choices(i);
    Problem problem{.op = Op::kMaskedScatter, .mask = kPatterns[choices.next(7)]};
    problem.set_width(rng, kWidths[choices.next(5)]);
    problem.in_place = choices.next(2) == 1;
    problem.mask.any_byte = rng.chance(0.5);
    problem.set_shape(rng, {rng.between(200000, 300000) / width_of(problem.dtype)});
    check(rng, problem);
  });
}

// The source then runs out long before the mask does, or is not touched until the end.
TEST(MaskedScatter, TruePositionsAllAtOneEnd) {
  for_each_case(200, [](Rng& rng, int64_t /*i*/) {
    const DLDataType dtype = random_dtype(rng, rng.pick(kWidths));
    const int64_t size = rng.log_uniform(1 << 17);
    const int64_t count = rng.log_uniform(size);
    const Tensor mask = zeros({size}, kBool);
    scalar(kBool, 1).copy_to(mask.narrow(0, rng.chance(0.5) ? 0 : size - count, count));
    const Tensor source = random_tensor(rng, dtype, {count}, Strides::kRowMajor);
    fill_bits(rng, source);
    result_of(masked_scatter(Tensor(dtype, {size}), mask, source));
  });
}

}  // namespace
}  // namespace strew::test
