// Each op over more than 2^31 elements and 4 GiB. These take minutes, and up to 11 GiB of memory.
#include <gtest/gtest.h>

#include <sys/mman.h>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/context.h"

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

// Faulting in small pages would take most of the time.
void ask_for_huge_pages([[maybe_unused]] const Tensor& tensor) {
#if defined(MADV_HUGEPAGE)
  madvise(tensor.storage()->bytes().data(), tensor.storage()->bytes().size(), MADV_HUGEPAGE);
#endif
}

template <typename T, typename Function>
Tensor tabulate(DLDataType dtype, const Shape& shape, Function function) {
  Tensor tensor = zeros(shape, dtype);
  ask_for_huge_pages(tensor);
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
Tensor reversed_columns() {
  return tabulate<int64_t>(kI64, {kRow}, [](int64_t i) { return kRow - 1 - i; }).expand({kRows, kRow});
}
uint16_t value_in_reversed_columns(int64_t i) { return value_at(i / kRow * kRow + kRow - 1 - i % kRow); }

template <typename Function>
void expect_elements(const Call& call, Function expected) {
  ask_for_huge_pages(call.out);
  ASSERT_EQ(call.run(nullptr), STREW_OK) << strew_last_error();
  const auto* data = static_cast<const uint16_t*>(call.out.get()->data);
  const int64_t size = call.out.size();
  int64_t right = 0;
  while (right < size && data[right] == static_cast<uint16_t>(expected(right))) ++right;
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

// The counts take 17 GiB, so each task's are checked and dropped before the next task runs.
TEST_F(Huge, MaskScan) {
  struct Checker {
    Call call = mask_scan(flags());
    int64_t right = 0;
  } checker;
  const strew_parallel_for in_order = [](void* user, strew_task task, void* closure, int32_t count) {
    auto& [call, right] = *static_cast<Checker*>(user);
    const auto* counts = static_cast<const int64_t*>(call.out.get()->data);
    for (int32_t i = 0; i < count; ++i) {
      task(closure, i);
      while (right < kSize && counts[right] == trues_through(right)) ++right;
      madvise(call.out.storage()->bytes().data(), right * 8 >> 20 << 20, MADV_DONTNEED);
    }
  };
  const Context context = make_context(16);
  require_ok(strew_context_set_parallel_for(context.get(), in_order, &checker));
  ASSERT_EQ(checker.call.run(context.get()), STREW_OK) << strew_last_error();
  EXPECT_EQ(checker.right, kSize) << "is the first wrong position";
}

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
  expect_elements(scatter(zeros(shape, kI16), 1, reversed_columns(), values(shape)),
                  value_in_reversed_columns);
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

TEST_F(Huge, GatherElements) {
  expect_elements(gather(values({kRows, kRow}), 1, reversed_columns()), value_in_reversed_columns);
}

TEST_F(Huge, GatherRows) {
  expect_elements(gather(values({kRows, kRow}), 0, reversed_rows().expand({kRows, kRow})),
                  value_in_reversed_rows);
}

}  // namespace
}  // namespace strew::test
