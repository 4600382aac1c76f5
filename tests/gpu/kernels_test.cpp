// Cases aimed at the GPU's kernels: the wide forms, each reduction, tile edges and offsets past 32 bits.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/device.h"

namespace strew::test {
namespace {

Problem plain_problem(Rng& rng, Op op, const Shape& shape) {
  Problem problem = random_problem(rng, op, 1);
  problem.set_shape(rng, shape);
  problem.strides = Strides::kRowMajor;
  problem.irregular = false;
  return problem;
}

// The same call with each tensor at the start of a page.
Call aligned(const Call& call) {
  Call moved = call;
  for (size_t i = 0; i < call.tensors().size(); ++i) {
    const Tensor tensor = call.tensors()[i];
    const bool is_out = tensor.storage() == call.out.storage();
    if (is_out && moved.out.storage() != call.out.storage()) {
      moved.tensor(i) = moved.out;
      continue;
    }
    moved.tensor(i) = tensor.copy_into(std::make_shared<Storage>(tensor.span()), 0);
    if (is_out) moved.out = moved.tensor(i);
  }
  return moved;
}

// Aligned, and also as drawn, which is often misaligned in only one tensor.
void check_wide(Rng& rng, const Problem& problem) {
  const Call call = make_checkable_call(rng, problem);
  check(aligned(call));
  check(call);
}

TEST(Kernels, EveryOpAndWidth) {
  for_each_case(kOpCount * 5 * 3 * 2 * 2, [](Rng& rng, int64_t i) {
    Choices choices(i);
    const Op op = kOps[choices.next(9)];
    const int64_t width = kWidths[choices.next(5)];
    const int64_t repeated = choices.next(3);
    const int64_t length = 16 * rng.log_uniform(32) + choices.next(2);
    Problem problem = plain_problem(rng, op, {1 + rng.log_uniform(4000 / length), length});
    problem.set_width(rng, width);
    problem.index_dtype = choices.next(2) == 0 ? kI32 : kI64;
    problem.repeat = Repeat::kStrideZero;
    if (repeated < 2) problem.repeat_along(rng, repeated, repeated + 1);
    check_wide(rng, problem);
  });
}

// Few long lines are combined atomically, and many short ones in order.
TEST(Kernels, EveryReduction) {
  for_each_case(10 * 5 * 3, [](Rng& rng, int64_t i) {
    Choices choices(i);
    const DLDataType dtype = kReducibleTypes[choices.next(10)];
    const auto reduce = static_cast<int32_t>(STREW_REDUCE_SUM + choices.next(5));
    if (dtype.code == kDLBool && reduce == STREW_REDUCE_MEAN) return;
    const int64_t form = choices.next(3);
    Problem problem =
        plain_problem(rng, Op::kScatter, std::array<Shape, 3>{{{700}, {20, 32}, {3, 1024}}}[form]);
    problem.set_dim(rng, 0);
    if (form == 1) problem.repeat_along(rng, 1, 2);
    problem.repeat = Repeat::kStrideZero;
    problem.dtype = dtype;
    problem.options.reduce = reduce;
    problem.faulty = false;
    check_wide(rng, problem);
  });
}

// Around the size at which the tiles' counts no longer fit one block.
TEST(LargeKernels, TwoLevelsOfCounts) {
  for_each_case(3 * 4, [](Rng& rng, int64_t i) {
    const int64_t beyond = std::array{0, 1, 16, 2048 * 1024 + 2064}[i / 3];
    Problem problem = plain_problem(rng, kOps[i % 3], {2048 * 1024 + beyond});
    problem.set_width(rng, 1);
    problem.mask.density = 0.5;
    check(aligned(make_call(rng, problem)));
  });
}

// One operand at a time has its first two rows 2^31 bytes apart, in either direction.
TEST(LargeKernels, OffsetsPast32Bits) {
  for_each_case(kOpCount * 4 * 2 * 2, [](Rng& rng, int64_t i) {
    Choices choices(i);
    Problem problem = plain_problem(rng, kOps[choices.next(9)], {2, 48});
    problem.set_dim(rng, rng.below(2));
    problem.cells = problem.shape[problem.dim];
    problem.dtype = kU8;
    problem.in_place = problem.faulty = false;
    const Call near = make_call(rng, problem);
    Call far = near;
    Tensor& moved = far.tensor(choices.next(4) % near.tensors().size());
    if (moved.shape().empty() || moved.shape()[0] != 2) return;

    Shape strides = row_major_strides(moved.shape());
    const int64_t distance = ((int64_t{1} << 31) + 4096) / width_of(moved.dtype()) + choices.next(2);
    strides[0] = choices.next(2) == 0 ? distance : -distance;
    moved = moved.copy_to(Tensor(moved.dtype(), moved.shape(), {.strides = strides, .poison = false}));
    const Expectation expectation(near);
    const strew_status status = device().run(far, 0);
    far.out.copy_to(near.out);
    expect_no_fault(expectation, status, far, "far apart");
  });
}

}  // namespace
}  // namespace strew::test
