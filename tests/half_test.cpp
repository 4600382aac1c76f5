// All 65,536 values of f16 and bf16, through the conversions that reductions make.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

constexpr int64_t kValues = 1 << 16;

Tensor every_value(DLDataType dtype) {
  Tensor values(dtype, {kValues});
  unpack(pack(*counting({kValues}, kU16)), *values);
  return values;
}

// Combines each element of `self` with the same one of `src`: per element, and then as rows.
void combine(const Tensor& self, const Tensor& src, const strew_scatter_options& options) {
  const Shape order = Rng(1).permutation(kValues);
  const Tensor index = integers(kI32, {kValues}, order);
  const Tensor shuffled = result_of(gather(src.expand({kValues}), 0, index));
  result_of(scatter(self, 0, index, shuffled, options));
  const auto as_row = [](const Tensor& tensor) { return tensor.expand({1, kValues}).clone(); };
  result_of(scatter(as_row(self), 0, scalar(kI64, 0).expand({1, kValues}), as_row(src), options));
}

TEST(Half, ReferenceConvertsKnownValues) {
  struct Known {
    DLDataType dtype;
    int64_t bits;
    double value;
    double rounds_to_it;
  };
  for (const Known& known : std::vector<Known>{{kF16, 0x3C00, 1, 1 + 0x1p-11},
                                               {kF16, 0x3C02, 1 + 0x1p-9, 1 + 0x3p-11},
                                               {kF16, 0x0000, 0, 0x1p-25},
                                               {kF16, 0x8001, -0x1p-24, -0x1.1p-25},
                                               {kF16, 0x0400, 0x1p-14, 0x1p-14 - 0x1p-25},
                                               {kF16, 0x7BFF, 65504, 65519},
                                               {kF16, 0x7C00, kInfinity, 65520},
                                               {kBf16, 0xC040, -3, -3 - 0x1p-7},
                                               {kBf16, 0x0001, 0x1p-133, 0x1.7p-133},
                                               {kBf16, 0x7F80, kInfinity, 0x1.FFp127}}) {
    const Tensor bits = integers(known.dtype, {}, {known.bits});
    EXPECT_EQ(bits.values()[0], known.value);
    expect_same_bits(scalar(known.dtype, known.rounds_to_it), bits);
  }
}

TEST(Half, EveryValueSurvivesEachReduction) {
  for_each_case(2 * 5, [](Rng& /*rng*/, int64_t i) {
    const Tensor values = every_value(i % 2 == 0 ? kF16 : kBf16);
    const auto reduce = static_cast<strew_reduce>(STREW_REDUCE_SUM + i / 2);
    combine(values, values, reducing(reduce, true));
  });
}

TEST(Half, EveryValueRoundsOnce) {
  // Between them these reach ties, overflow and subnormal results.
  constexpr std::array kOperands{1.0, 1.5, -0x1.8p-9, 3072.0};
  for_each_case(2 * 3 * 4, [&](Rng& /*rng*/, int64_t i) {
    Choices choices(i);
    const DLDataType dtype = choices.next(2) == 0 ? kF16 : kBf16;
    const auto reduce = static_cast<strew_reduce>(STREW_REDUCE_SUM + choices.next(3));
    combine(every_value(dtype), scalar(dtype, kOperands[choices.next(4)]), reducing(reduce));
  });
}

TEST(Half, EveryValueMeetsARandomOne) {
  for_each_case(2 * 5, [](Rng& rng, int64_t i) {
    const Tensor others(i % 2 == 0 ? kF16 : kBf16, {kValues});
    fill_bits(rng, others);
    combine(others, every_value(others.dtype()),
            reducing(static_cast<strew_reduce>(STREW_REDUCE_SUM + i / 2)));
  });
}

TEST(Half, MovesAndMissedCellsKeepNanPayloads) {
  for (const DLDataType dtype : {kF16, kBf16}) {
    const Tensor values = every_value(dtype);
    const Tensor index = zeros({1, kValues}, kI64);
    const Tensor row = values.expand({1, kValues});
    expect_same_bits(result_of(scatter(zeros({1, kValues}, dtype), 0, index, row)), values);
    const Call sum = scatter(values.expand({2, kValues}).clone(), 0, index, row, reducing(STREW_REDUCE_SUM));
    expect_same_bits(result_of(sum).narrow(0, 1, 1), values);
  }
}

}  // namespace
}  // namespace strew::test
