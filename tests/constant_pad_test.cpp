#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(ConstantPad, PadsBools) {
  std::vector<double> flags(129);
  for (size_t i = 0; i < flags.size(); i += 3) flags[i] = 1;
  for (const double value : {0, 1}) {
    std::vector<double> expected(134, value);
    std::copy(flags.begin(), flags.end(), expected.begin() + 2);
    expect_result(constant_pad(vector_of(kBool, flags), {2, 3}, scalar(kBool, value)), expected);
  }
}

TEST(ConstantPad, NegativePadsCrop) {
  expect_result(constant_pad(counting({4}), {-1, 2}, scalar(kF32, 9)), {2, 3, 4, 9, 9});
}

TEST(ConstantPad, CropsBeforeItPads) {
  expect_result(constant_pad(counting({4}), {-4, 2}, scalar(kF32, 9)), {9, 9});
  expect_result(constant_pad(counting({4}), {-1, -3}, scalar(kF32, 9)), {});
}

TEST(ConstantPad, PairsStartAtTheLastDim) {
  expect_result(constant_pad(counting({2, 2}), {1, 0, 0, 1}, scalar(kF32, 9)), {9, 1, 2, 9, 3, 4, 9, 9, 9});
}

TEST(ConstantPad, KeepsAValueThatNoDoubleHolds) {
  constexpr int64_t kValue = (int64_t{1} << 53) + 1;
  const Call call = constant_pad(counting({1}, kI64), {1, 1}, integers(kI64, {}, {kValue}));
  expect_same_bits(result_of(call), integers(kI64, {3}, {kValue, 1, kValue}));
}

TEST(ConstantPad, PadsAnEmptyTensor) {
  expect_result(constant_pad(zeros({2, 0}), {1, 2}, scalar(kF32, 9)), {9});
}

TEST(ConstantPad, CopiesWithNoPads) {
  expect_result(constant_pad(counting({3}), {}, scalar(kF32, 9)), {1, 2, 3});
  expect_result(constant_pad(scalar(kF32, 5), {}, scalar(kF32, 9)), {5});
}

TEST(ConstantPad, ShiftsInPlace) {
  expect_result(in_place(constant_pad(counting({4}), {1, -1}, scalar(kF32, 9))), {9, 1, 2, 3});
  expect_result(in_place(constant_pad(counting({4}), {-1, 1}, scalar(kF32, 9))), {2, 3, 4, 9});
}

TEST(ConstantPad, PadsMayDwarfTheInput) {
  for_each_case(10, [](Rng& rng, int64_t i) {
    const DLDataType dtype = random_dtype(rng, kWidths[i % 5]);
    const Shape pads = i < 5 ? Shape{70000, 3, 1, 0} : Shape{1, 2, 9000, 20000};
    result_of(constant_pad(Tensor(dtype, {2, 3}), pads, Tensor(dtype, {})));
  });
}

TEST(ConstantPad, RefusesBadPads) {
  const int64_t most = INT64_MAX;
  for (const Shape& pads : std::vector<Shape>{
           {1}, {1, 2, 0}, {1, 2, 0, 0, 0, 0}, {-5, 8}, {8, -5}, {most, 1}, {most, most}, {-most - 1, 3}}) {
    Call call = example(Op::kConstantPad);
    call.pads = pads;
    expect_refused(call, STREW_INVALID_ARGUMENT, {"pad"});
  }
}

}  // namespace
}  // namespace strew::test
