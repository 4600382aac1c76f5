// Strides, offsets and indices past 32 bits, in mappings of which only a few pages are ever touched.
#include <gtest/gtest.h>

#include "cpu/check_with.h"
#include "cpu/checked_allocator.h"
#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

constexpr int64_t k2Gi = int64_t{1} << 31;

// Fails, and does not exhaust the machine, if the call wants scratch for a whole mapping.
strew_status run_with_little_scratch(const Call& call) {
  const Context context = make_context(3);
  CheckedAllocator allocator(context.get());
  allocator.limit = 1 << 24;
  return call.run(context.get());
}

// A copy in which the elements along one short dim lie more than 2^31 or 2^32 apart.
Tensor spread(Rng& rng, const Tensor& tensor) {
  Shape strides = row_major_strides(tensor.shape());
  for (const int64_t d : rng.permutation(std::ssize(strides))) {
    if (tensor.shape()[d] < 2 || tensor.shape()[d] > 4) continue;
    strides[d] = rng.pick({k2Gi, 2 * k2Gi, -2 * k2Gi});
    strides[d] += rng.pick<int64_t>({0, 1, tensor.size()});
    break;
  }
  const Layout layout{.strides = strides, .byte_offset = rng.pick<uint64_t>({0, 4 * k2Gi}), .poison = false};
  return tensor.copy_to(Tensor(tensor.dtype(), tensor.shape(), layout));
}

TEST(Far, StridesOfEveryOperand) {
  for_each_case(kOpCount * 40, [](Rng& rng, int64_t i) {
    Problem problem = random_problem(rng, kOps[i % kOpCount], 1);
    const Shape shape{rng.between(2, 3), rng.log_uniform(3000), rng.between(2, 3)};
    const int64_t first = rng.below(2);
    problem.set_shape(rng, {shape.begin() + first, shape.begin() + first + 2});
    if (rng.chance(0.3)) problem.repeat_along(rng, 1, 2);
    if (problem.dtype.bits > 64) problem.dtype = kC64;
    problem.faulty = false;
    problem.edge_share = 0;
    const Call near = make_call(rng, problem);

    Call far = near;
    far.out = spread(rng, near.out);
    for (Tensor& input : far.inputs) {
      if (input.storage() == near.out.storage()) {
        input = far.out;
      } else if (rng.chance(0.6)) {
        input = spread(rng, input);
      }
    }
    SCOPED_TRACE(far.describe());
    const Expectation expectation(near);
    const strew_status status = run_with_little_scratch(far);
    far.out.copy_to(near.out);
    EXPECT_EQ(expectation.find_fault(status), "");
  });
}

// The same updates go to a few cells of a vast tensor and of a small one. Both must end up alike, and the
// vast one at the cost of the updates.
TEST(Far, IndicesInPlace) {
  for_each_case(6 * 2 * 2 * 3 * 2, [](Rng& rng, int64_t i) {
    Choices choices(i);
    const auto reduce = static_cast<strew_reduce>(choices.next(6));
    const strew_scatter_options options{reduce, STREW_INDEX_WRAP, static_cast<int32_t>(choices.next(2)), {}};
    const bool coordinates = choices.next(2) == 1;
    const DLDataType dtype = std::array{kU8, kBf16, kF32}[choices.next(3)];
    // An i32 index reaches past 2^31 elements only through the stride of its rows.
    const bool rows = choices.next(2) == 1;
    const int64_t length = rows ? 20 : 1;
    const int64_t extent = rows ? k2Gi / 8 : 2 * k2Gi + 9;
    const Shape cells{1, extent / 2 + 1, extent - 8, extent - 1};

    const Tensor src(dtype, {6, length});
    fill_numbers(rng, src, reduce, 0);
    const auto update = [&](const Tensor& self, const Shape& positions) {
      const Tensor index = integers(rows ? kI32 : kI64, {6, 1}, positions);
      return in_place(coordinates ? scatter_nd(self, index, src, options)
                                  : scatter(self, 0, index.expand(src.shape()), src, options));
    };
    const Tensor small = counting({4, length}, dtype);
    const Tensor vast = zeros({extent, length}, dtype);
    for (int64_t cell = 0; cell < 4; ++cell) small.narrow(0, cell, 1).copy_to(vast.narrow(0, cells[cell], 1));

    const Call call = update(vast, {cells[2], cells[0], cells[1], -1, cells[2], cells[1] - extent});
    SCOPED_TRACE(call.describe());
    ASSERT_EQ(run_with_little_scratch(call), STREW_OK) << strew_last_error();
    ASSERT_EQ(update(small, {2, 0, 1, 3, 2, 1}).run_reference(), STREW_OK);
    for (int64_t cell = 0; cell < 4; ++cell)
      expect_same_bits(vast.narrow(0, cells[cell], 1), small.narrow(0, cell, 1));

    const Call read = gather(vast, 0, integers(kI64, {4, 1}, cells).expand(small.shape()));
    ASSERT_EQ(run_with_little_scratch(read), STREW_OK) << strew_last_error();
    expect_same_bits(read.out, small);
  });
}

TEST(Far, RowMaskInPlace) {
  constexpr int64_t kRows = (1 << 20) + 3;
  const Tensor self = zeros({kRows, 4096}, kI16);
  const Tensor mask = zeros({kRows, 1}, kBool);
  const Shape rows{1, kRows / 2 + 1, kRows - 1};
  for (const int64_t row : rows) *mask.at(row) = std::byte{1};
  const Tensor source = counting({3, 4096}, kI16);

  ASSERT_EQ(run_with_little_scratch(in_place(masked_scatter(self, mask, source))), STREW_OK)
      << strew_last_error();
  for (int64_t i = 0; i < 3; ++i) expect_same_bits(self.narrow(0, rows[i], 1), source.narrow(0, i, 1));
}

TEST(Far, CropsPast32Bits) {
  const Tensor self = zeros({2 * k2Gi + 3});
  counting({3}).copy_to(self.narrow(0, 2 * k2Gi, 3));
  const Call call = constant_pad(self, {-2 * k2Gi, 1}, scalar(kF32, 9));
  ASSERT_EQ(run_with_little_scratch(call), STREW_OK) << strew_last_error();
  expect_same_bits(call.out, vector_of(kF32, {1, 2, 3, 9}));
}

TEST(Far, MaskScanRefusesI32From2To31Elements) {
  expect_refused(mask_scan(scalar(kBool, 1).expand({k2Gi}), kI32), STREW_INVALID_ARGUMENT, {"out"});
}

}  // namespace
}  // namespace strew::test
