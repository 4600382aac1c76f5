#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(MaskScan, CountsInclusivelyAcrossRows) {
  const Tensor mask = Tensor::of(kU8, {2, 3}, {1, 0, 200, 0, 2, 1});
  for (const DLDataType dtype : {kI32, kI64}) {
    expect_result(mask_scan(mask, dtype), {1, 1, 2, 2, 3, 4});
    expect_result(mask_scan(mask.permute({1, 0}), dtype), {1, 1, 1, 2, 3, 4});
  }
}

TEST(MaskScan, CountsPastWhatNarrowLanesHold) {
  const Shape shape{70000};
  for (const DLDataType dtype : {kI32, kI64}) {
    expect_same_bits(result_of(mask_scan(Tensor::of(kU8, shape, {255}), dtype)), counting(shape, dtype));
  }
}

TEST(MaskScan, TakesAScalar) { expect_result(mask_scan(scalar(kBool, 1)), {1}); }

}  // namespace
}  // namespace strew::test
