// However out overlaps an input, the result is as if the inputs had been read first.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/families.h"

namespace strew::test {
namespace {

TEST(Overlap, SourceIsSelf) {
  const Tensor self = counting({4});
  expect_result(in_place(masked_scatter(self, vector_of(kBool, {0, 1, 1, 1}), self)), {1, 1, 2, 3});
}

TEST(Overlap, SrcIsSelf) {
  const Tensor self = counting({3});
  expect_result(in_place(scatter(self, 0, vector_of(kI64, {1, 2, 0}), self)), {3, 1, 2});
}

TEST(Overlap, IndexIsSelf) {
  const Tensor self = vector_of(kI64, {1, 2, 0});
  expect_result(in_place(scatter(self, 0, self, vector_of(kI64, {70, 80, 90}))), {90, 70, 80});
}

TEST(Overlap, ScalarIsAnElementOfOut) {
  const Tensor self = counting({3});
  const Tensor first = self.view({}, {});
  expect_result(in_place(scatter(self, 0, vector_of(kI64, {0, 0, 2}), first, reducing(STREW_REDUCE_SUM))),
                {3, 2, 4});
}

TEST(Overlap, OutIsSelfTransposed) {
  const Tensor self = counting({2, 2});
  result_of(writing_to(self.permute({1, 0}), broadcast(self, {2, 2})));
  expect_same_bits(self, vector_of(kF32, {1, 3, 2, 4}));
}

TEST(Overlap, SelfIsOneRowOfOut) {
  const Tensor out = counting({2, 2});
  const Tensor mask = Tensor::of(kBool, {2, 2}, {1, 0, 0, 0});
  expect_result(writing_to(out, masked_scatter(out.narrow(0, 0, 1), mask, scalar(kF32, 9))), {9, 2, 1, 2});
}

TEST(Overlap, OutIsInterleavedWithSelf) {
  const Tensor pairs = counting({3, 2});
  const Call call = scatter(pairs.narrow(1, 0, 1), 0, zeros({1, 1}, kI64), scalar(kF32, 9));
  result_of(writing_to(pairs.narrow(1, 1, 1), call));
  expect_same_bits(pairs, vector_of(kF32, {1, 9, 3, 3, 5, 5}));
}

TEST(Overlap, CountIsAnElementOfSelf) {
  const Tensor self = vector_of(kI64, {7, 8, 9});
  Call call = masked_select(self, vector_of(kBool, {1, 0, 1}), 2);
  call.count = self.view({}, {});
  expect_result(call, {7, 9});
}

// Moves `out` and one input into one storage: to the same address, an element apart, barely meeting, or
// anyhow.
void overlap_with_out(Rng& rng, Call& call, size_t moved) {
  const Tensor input = call.inputs[moved];
  const Tensor out = call.out;
  const int64_t unit = std::max(width_of(input.dtype()), width_of(out.dtype()));
  const int64_t lowest = -std::max<int64_t>(input.span() - 1, 0) / unit;
  const int64_t highest = std::max<int64_t>(out.span() - 1, 0) / unit;
  const int64_t shift =
      unit * rng.pick<int64_t>({0, 0, 1, -1, lowest, highest, rng.between(lowest, highest)});
  const auto storage = std::make_shared<Storage>(std::abs(shift) + std::max(input.span(), out.span()));

  call.out = out.copy_into(storage, std::max<int64_t>(-shift, 0));
  for (Tensor& other : call.inputs) {
    if (other.storage() == out.storage()) other = call.out;
  }
  call.inputs[moved] = input.copy_into(storage, std::max<int64_t>(shift, 0));
}

TEST(Overlap, AnyInputOfAnyOp) {
  for_each_case(kOpCount * 120, [](Rng& rng, int64_t i) {
    const Op op = kOps[i % kOpCount];
    Problem problem =
        rng.chance(0.06) ? sample_problem(rng, op, 30000, 130000) : sample_problem(rng, op, 1, 10000);
    problem.faulty = rng.chance(0.1);
    // Another input's bytes would not be the 0 or 1 that a bool reduction needs.
    if (problem.dtype.code == kDLBool) problem.dtype = kU8;
    Call call = make_checkable_call(rng, problem);
    overlap_with_out(rng, call, rng.below(std::ssize(call.inputs)));
    check(call);
  });
}

TEST(Overlap, OutIsSelfFlipped) {
  for_each_case(kOpCount * 20, [](Rng& rng, int64_t i) {
    Problem problem = sample_problem(rng, kOps[i % kOpCount], 2, 50000);
    problem.in_place = true;
    Call call = make_checkable_call(rng, problem);
    if (call.out.size() > 1) call.out = call.out.flip(rng.below(std::ssize(call.out.shape())));
    check(call);
  });
}

}  // namespace
}  // namespace strew::test
