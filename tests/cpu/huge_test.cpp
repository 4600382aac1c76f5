// Each op over more than 2^31 elements and 4 GiB. These take minutes, and mask_scan 19 GiB of memory.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

// Even the true positions number more than 2^31.
constexpr int64_t kPeriod = 61;
constexpr int64_t kRow = kPeriod * 17;
constexpr int64_t kRows = ((int64_t{1} << 31) + (1 << 26)) / kRow;
constexpr int64_t kSize = kRows * kRow;
constexpr int64_t kTrues = kSize - kSize / kPeriod;
constexpr uint16_t kFill = 7;

// Depends on the high bits, so that a position that wrapped shows.
uint16_t value_at(int64_t i) {
  return static_cast<uint16_t>(static_cast<uint64_t>(i) * 0x9E3779B97F4A7C15 >> 48);
}
bool flag_at(int64_t i) { return i % kPeriod != 0; }
int64_t trues_through(int64_t i) { return i - i / kPeriod; }

template <typename T, typename Function>
Tensor tabulate(DLDataType dtype, const Shape& shape, Function function) {
  Tensor tensor = zeros(shape, dtype);
  auto* data = static_cast<T*>(tensor.get()->data);
  for (int64_t i = 0, size = tensor.size(); i < size; ++i) data[i] = static_cast<T>(function(i));
  return tensor;
}

Tensor values(const Shape& shape) { return tabulate<uint16_t>(kI16, shape, value_at); }
Tensor flags() { return tabulate<uint8_t>(kBool, {kSize}, flag_at); }
Tensor reversed_rows() {
  return tabulate<int32_t>(kI32, {kRows, 1}, [](int64_t row) { return kRows - 1 - row; });
}
uint16_t value_in_reversed_rows(int64_t i) { return value_at((kRows - 1 - i / kRow) * kRow + i % kRow); }

template <typename T = uint16_t, typename Function>
void expect_elements(const Call& call, Function expected) {
  ASSERT_EQ(call.run(nullptr), STREW_OK) << strew_last_error();
  const auto* data = static_cast<const T*>(call.out.get()->data);
  const int64_t size = call.out.size();
  int64_t right = 0;
  while (right < size && data[right] == static_cast<T>(expected(right))) ++right;
  EXPECT_EQ(right, size) << "is the first wrong position in " << call.describe();
}

class Huge : public testing::Test {
  void SetUp() override {
    if (environment_number("STREW_TEST_HUGE", 0) == 0) GTEST_SKIP() << "set STREW_TEST_HUGE=1 to run it";
  }
};

TEST_F(Huge, MaskedScatter) {
  expect_elements(in_place(masked_scatter(values({kSize}), flags(), values({kTrues}))),
                  [](int64_t i) { return value_at(flag_at(i) ? trues_through(i) - 1 : i); });
}

TEST_F(Huge, MaskedSelect) {
  const Call call = masked_select(values({kSize}), flags(), kTrues);
  expect_elements(call, [](int64_t i) { return value_at(i + i / (kPeriod - 1) + 1); });
  EXPECT_EQ(load_integer(kI64, call.count.at(0)), kTrues);
}

TEST_F(Huge, MaskScan) { expect_elements<int64_t>(mask_scan(flags()), trues_through); }

TEST_F(Huge, Where) {
  expect_elements(where(flags(), values({kSize}), scalar(kI16, kFill)),
                  [](int64_t i) { return flag_at(i) ? value_at(i) : kFill; });
}

TEST_F(Huge, Broadcast) {
  expect_elements(broadcast(values({kSize}).flip(0), {kSize}),
                  [](int64_t i) { return value_at(kSize - 1 - i); });
  expect_elements(broadcast(values({kRows, 1}), {kRows, kRow}), [](int64_t i) { return value_at(i / kRow); });
}

TEST_F(Huge, ConstantPad) {
  expect_elements(constant_pad(values({kSize}), {-2, 5}, scalar(kI16, kFill)),
                  [](int64_t i) { return i + 2 < kSize ? value_at(i + 2) : kFill; });
}

TEST_F(Huge, ScatterRows) {
  const Shape shape{kRows, kRow};
  const Call call =
      scatter(values(shape), 0, reversed_rows().expand(shape), values(shape), reducing(STREW_REDUCE_SUM));
  expect_elements(in_place(call), [](int64_t i) { return value_at(i) + value_in_reversed_rows(i); });
}

TEST_F(Huge, ScatterElements) {
  const Shape shape{kRows, kRow};
  const Tensor index = tabulate<int64_t>(kI64, {kRow}, [](int64_t i) { return kRow - 1 - i; }).expand(shape);
  expect_elements(scatter(zeros(shape, kI16), 1, index, values(shape)),
                  [](int64_t i) { return value_at(i / kRow * kRow + kRow - 1 - i % kRow); });
}

TEST_F(Huge, MeanCountsPast32Bits) {
  const Shape shape{(int64_t{1} << 32) + 5};
  const Call call = scatter(zeros({1}, kI16), 0, scalar(kI64, 0).expand(shape), scalar(kI16, kFill),
                            reducing(STREW_REDUCE_MEAN, true));
  expect_elements(call, [](int64_t /*i*/) { return kFill; });
}

TEST_F(Huge, ScatterNd) {
  expect_elements(scatter_nd(zeros({kRows, kRow}, kI16), reversed_rows(), values({kRows, kRow})),
                  value_in_reversed_rows);
}

TEST_F(Huge, Gather) {
  expect_elements(gather(values({kRows, kRow}), 0, reversed_rows().expand({kRows, kRow})),
                  value_in_reversed_rows);
}

}  // namespace
}  // namespace strew::test
