// Small amounts of memory that strides present as vast tensors, and calls that are far larger than their
// tensors.
#include <gtest/gtest.h>

#include "cpu/check_with.h"
#include "cpu/checked_allocator.h"
#include "harness/calls.h"

namespace strew::test {
namespace {

constexpr int64_t kVast = int64_t{1} << 55;

void expect_values(const Call& call, const std::vector<double>& values) {
  const Context context = make_context(3);
  CheckedAllocator allocator(context.get());
  allocator.limit = 1 << 20;
  ASSERT_EQ(call.run(context.get()), STREW_OK) << strew_last_error();
  EXPECT_EQ(call.out.values(), values) << call.describe();
}

TEST(Extremes, GatherAlongAVastRepeatedDimCostsItsIndices) {
  const Tensor self = counting({2, 1}).expand({2, kVast});
  const auto pick = [&](const Shape& indices, strew_index_mode mode) {
    return gather(self, 1, integers(kI64, {2, 2}, indices), mode);
  };
  expect_values(pick({0, kVast - 1, kVast / 2, 5}, STREW_INDEX_ERROR), {1, 1, 2, 2});
  expect_values(pick({-kVast, -1, kVast - 1, 0}, STREW_INDEX_WRAP), {1, 1, 2, 2});
  expect_values(pick({kVast, kVast - 1, 1, -1}, STREW_INDEX_SKIP), {0, 1, 2, 0});
  EXPECT_EQ(pick({0, 0, 0, kVast}, STREW_INDEX_ERROR).run(nullptr), STREW_INDEX_OUT_OF_RANGE);

  const Tensor rows = integers(kI64, {2, 1}, {kVast - 1, kVast}).expand({2, 3});
  expect_values(gather(counting({1, 3}).expand({kVast, 3}), 0, rows, STREW_INDEX_SKIP), {1, 2, 3, 0, 0, 0});
}

TEST(Extremes, ASlidingWindowThatOverlapsOutCostsItsMemory) {
  const Tensor line = counting({3000});
  const Tensor source = line.view({1000, 1000, 1000}, {1, 1, -1}, 999);
  const Call call = masked_scatter(zeros({3}), vector_of(kBool, {1, 1, 1}), source);
  expect_values(writing_to(line.narrow(0, 997, 3), call), {1000, 999, 998});
}

TEST(Extremes, SelectingFromAVastBroadcastFailsAtOnce) {
  const Call call = masked_select(counting({1}).expand({kVast, 2}), vector_of(kBool, {0, 1}), 10);
  EXPECT_EQ(call.run(make_context(1).get()), STREW_OUTPUT_TOO_SMALL);
  EXPECT_EQ(call.count.values()[0], static_cast<double>(kVast));
}

// The positions of such an index are too many to count in bytes.
TEST(Extremes, AVastRepeatedIndexThatIsBadFailsAtOnce) {
  const Tensor index = integers(kI64, {1}, {5000}).expand({int64_t{1} << 57});
  const Call call = scatter(zeros({5000}), 0, index, scalar(kF32, 1));
  EXPECT_EQ(call.run(make_context(1).get()), STREW_INDEX_OUT_OF_RANGE) << strew_last_error();
}

// The sums are past 2^53, where a double no longer tells these means from the integer above them.
TEST(Extremes, AnIntegerMeanOfMillionsStillFloors) {
  const Tensor index = zeros({1}, kI64).expand({9'000'001});
  for (const double value : {double{INT32_MAX}, double{INT32_MIN + 1}, -2'000'000'001.0}) {
    for (const double own : {value - 1, value}) {
      expect_values(
          scatter(vector_of(kI32, {own}), 0, index, scalar(kI32, value), reducing(STREW_REDUCE_MEAN)), {own});
    }
  }
}

TEST(Extremes, SmallTensorsThatBroadcastToManyPositionsAllocateNothing) {
  const Tensor mask = zeros({4096}, kBool);
  *mask.at(7) = std::byte{1};
  const Tensor self = counting({4096, 1});
  const Call call = masked_select(self, mask, 4096);
  const Context context = make_context(3);
  const CheckedAllocator allocator(context.get());
  ASSERT_EQ(call.run(context.get()), STREW_OK) << strew_last_error();
  EXPECT_EQ(call.out.values(), self.values());
  EXPECT_EQ(allocator.requests, 0);
}

}  // namespace
}  // namespace strew::test
