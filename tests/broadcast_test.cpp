#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

TEST(Broadcast, StretchesRowsColumnsAndScalars) {
  expect_result(broadcast(counting({3}), {2, 3}), {1, 2, 3, 1, 2, 3});
  expect_result(broadcast(counting({2, 1}), {2, 3}), {1, 1, 1, 2, 2, 2});
  expect_result(broadcast(scalar(kF32, -0.0), {2, 2}), {-0.0});
}

TEST(Broadcast, MakesAViewContiguous) {
  expect_result(broadcast(counting({2, 3}).permute({1, 0}).flip(0), {3, 2}), {3, 6, 2, 5, 1, 4});
}

TEST(Broadcast, StretchesOneToZero) { EXPECT_EQ(check(broadcast(counting({1, 3}), {0, 3})), STREW_OK); }

TEST(Broadcast, TransposesAroundEveryTileSize) {
  for_each_case(200, [](Rng& rng, int64_t i) {
    const auto extent = [&] {
      const int64_t tile = 2 << rng.below(8);
      return tile + rng.between(-1, 1);
    };
    const Shape shape{extent(), extent()};
    const Tensor self(random_dtype(rng, kWidths[i % 5]), shape);
    fill_bits(rng, self);
    const Tensor transposed = self.permute({1, 0});
    result_of(broadcast(transposed, transposed.shape()));
  });
}

}  // namespace
}  // namespace strew::test
