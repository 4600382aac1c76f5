#include <gtest/gtest.h>

#include <optional>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

// Reduces `values` into one cell that starts as `start`, or with exclude_self if there is none.
void expect_reduction(strew_reduce reduce, DLDataType dtype, std::optional<double> start,
                      const std::vector<double>& values, double expected) {
  const Tensor index = zeros({std::ssize(values)}, kI64);
  const Tensor self = vector_of(dtype, {start.value_or(1)});
  expect_result(scatter(self, 0, index, vector_of(dtype, values), reducing(reduce, !start)), {expected});
}

TEST(Reduction, SumsRowsOfAnExpandedIndex) {
  const Tensor index = Tensor::of(kI64, {3, 1}, {1, 0, 1}).expand({3, 2});
  expect_result(scatter(zeros({2, 2}), 0, index, counting({3, 2}), reducing(STREW_REDUCE_SUM)), {3, 4, 6, 8});
}

TEST(Reduction, LosesNoDuplicateWithinAVector) {
  for (int count = 1; count <= 65; ++count)
    expect_reduction(STREW_REDUCE_SUM, kF32, 0, std::vector<double>(count, 1), count);
}

TEST(Reduction, HalvesAccumulateInF32) {
  expect_reduction(STREW_REDUCE_SUM, kBf16, 0, std::vector<double>(512, 1), 512);
  expect_reduction(STREW_REDUCE_SUM, kF16, 0, std::vector<double>(4096, 1), 4096);
  expect_reduction(STREW_REDUCE_PROD, kF16, 1024, {1024, 0x1p-10}, 1024);
  expect_reduction(STREW_REDUCE_MEAN, kF16, 60000, {60000, 60000}, 60000);
}

TEST(Reduction, MaxAndMinPropagateNan) {
  const Tensor index = vector_of(kI64, {0, 0, 1});
  expect_result(scatter(zeros({2}), 0, index, vector_of(kF32, {kNan, 5, 3}), reducing(STREW_REDUCE_MAX)),
                {kNan, 3});
  for (const DLDataType dtype : {kF16, kBf16, kF32, kF64}) {
    for (const strew_reduce reduce : {STREW_REDUCE_MAX, STREW_REDUCE_MIN}) {
      expect_reduction(reduce, dtype, kNan, {1, -1}, kNan);
      expect_reduction(reduce, dtype, 0, {kInfinity, -kInfinity, kNan}, kNan);
      expect_reduction(reduce, dtype, {}, {-kNan, 2}, kNan);
    }
  }
}

TEST(Reduction, ZerosKeepTheirSign) {
  for (const DLDataType dtype : {kF16, kBf16, kF32, kF64}) {
    for (const double zero : {0.0, -0.0}) {
      expect_reduction(STREW_REDUCE_MAX, dtype, zero, {-zero}, 0.0);
      expect_reduction(STREW_REDUCE_MIN, dtype, zero, {-zero}, -0.0);
    }
    expect_reduction(STREW_REDUCE_SUM, dtype, -0.0, {-0.0}, -0.0);
    expect_reduction(STREW_REDUCE_SUM, dtype, {}, {-0.0}, 0.0);
  }
}

TEST(Reduction, ExcludeSelfResetsOnlyTheCellsThatAreHit) {
  expect_result(scatter(vector_of(kF32, {7, 7, 7}), 0, vector_of(kI64, {0, 1, 0}),
                        vector_of(kF32, {-1, -2, -3}), reducing(STREW_REDUCE_MAX, true)),
                {-1, -2, 7});
  expect_reduction(STREW_REDUCE_MAX, kF32, {}, {-kInfinity}, -kInfinity);
  expect_reduction(STREW_REDUCE_MIN, kU8, {}, {255}, 255);
}

TEST(Reduction, IntegersWrap) {
  expect_reduction(STREW_REDUCE_SUM, kI8, 127, {1}, -128);
  expect_reduction(STREW_REDUCE_SUM, kI32, INT32_MAX, {1}, INT32_MIN);
  expect_reduction(STREW_REDUCE_PROD, kU8, 16, {17}, 16);
  expect_reduction(STREW_REDUCE_PROD, kI64, 0x1p62, {2}, -0x1p63);
}

TEST(Reduction, IntegerMeanIsWideAndFloors) {
  expect_reduction(STREW_REDUCE_MEAN, kI32, {}, {-3, -4}, -4);
  expect_reduction(STREW_REDUCE_MEAN, kI32, 1, {3, 4}, 2);
  expect_reduction(STREW_REDUCE_MEAN, kI32, INT32_MAX, {INT32_MAX}, INT32_MAX);
  expect_reduction(STREW_REDUCE_MEAN, kU8, 200, std::vector<double>(70000, 200), 200);
  expect_reduction(STREW_REDUCE_MEAN, kI64, 0x1p62, {0x1p62}, -0x1p62);
}

TEST(Reduction, BoolsAreOrAndAnd) {
  expect_reduction(STREW_REDUCE_SUM, kBool, 0, std::vector<double>(256, 1), 1);
  expect_reduction(STREW_REDUCE_MAX, kBool, {}, {0, 0}, 0);
  expect_reduction(STREW_REDUCE_PROD, kBool, 1, {1, 0, 1}, 0);
  expect_reduction(STREW_REDUCE_MIN, kBool, {}, {1, 1}, 1);
}

TEST(Reduction, RefusesOtherTypes) {
  const auto refused = [](DLDataType dtype, strew_reduce reduce) {
    const Tensor data = zeros({2}, dtype);
    expect_refused(scatter(data, 0, zeros({2}, kI64), data, reducing(reduce)), STREW_UNSUPPORTED, {});
    expect_refused(scatter_nd(data, zeros({2, 1}, kI64), data, reducing(reduce)), STREW_UNSUPPORTED, {});
  };
  refused(kBool, STREW_REDUCE_MEAN);
  for (const DLDataType dtype : {kU16, kU32, kU64, kF8, kC64, kC128, kU8x4}) {
    for (const strew_reduce reduce : {STREW_REDUCE_SUM, STREW_REDUCE_MAX}) refused(dtype, reduce);
  }
}

constexpr int64_t kCombiners = 6 * 10 * 2;

// Takes a reduction, a dtype and exclude_self from `choices`.
Problem combiner_problem(Rng& rng, Op op, Choices& choices) {
  Problem problem = random_problem(rng, op, 1);
  problem.options.reduce = static_cast<int32_t>(choices.next(6));
  problem.dtype = kReducibleTypes[choices.next(10)];
  problem.options.exclude_self = static_cast<int32_t>(choices.next(2));
  if (problem.dtype.code == kDLBool && problem.options.reduce == STREW_REDUCE_MEAN) problem.dtype = kU8;
  problem.faulty = false;
  return problem;
}

// Form 0 is per element along the inner dim, 1 along an outer dim, and 2 whole rows.
void set_form(Problem& problem, Rng& rng, int64_t form, int64_t size) {
  const int64_t length = rng.between(2, 150);
  problem.set_shape(rng, {size / length + 2, length});
  problem.set_dim(rng, form == 0 ? 1 : 0);
  if (form == 2) problem.repeat_along(rng, 1, 2);
}

TEST(Reduction, EveryCombinerIndexModeAndForm) {
  for_each_case(kCombiners * 3 * 2 * 3 * 2, [](Rng& rng, int64_t i) {
    Choices choices(i);
    const Op op = choices.next(2) == 0 ? Op::kScatter : Op::kScatterNd;
    Problem problem = combiner_problem(rng, op, choices);
    problem.options.index_mode = static_cast<int32_t>(choices.next(3));
    problem.index_dtype = choices.next(2) == 0 ? kI32 : kI64;
    set_form(problem, rng, choices.next(3), rng.log_uniform(6000));
    check(rng, problem);
  });
}

TEST(Reduction, EveryCombinerAndFormOnThreads) {
  for_each_case(kCombiners * 3, [](Rng& rng, int64_t i) {
    Choices choices(i);
    Problem problem = combiner_problem(rng, Op::kScatter, choices);
    set_form(problem, rng, choices.next(3), 20000 + 100000 / width_of(problem.dtype));
    check(rng, problem);
  });
}

// The commonest calls, at sizes that leave the cache, are not left to chance.
TEST(Reduction, LargePlainCallsOfEachForm) {
  constexpr std::array kReductions{STREW_REDUCE_NONE, STREW_REDUCE_SUM, STREW_REDUCE_MEAN, STREW_REDUCE_MAX};
  for_each_case(4 * 2 * 6, [&](Rng& rng, int64_t i) {
    Choices choices(i);
    Problem problem{.op = Op::kScatter, .options = reducing(kReductions[choices.next(4)])};
    problem.in_place = choices.next(2) == 1;
    const int64_t form = choices.next(6);
    const int64_t size = scaled(1 << 19);
    if (form < 2) {
      problem.set_shape(rng, {size / 1024, 1024});
      problem.dim = static_cast<int32_t>(form);
      problem.cells = problem.shape[form];
    } else if (form < 4) {
      problem.set_shape(rng, {size});
      problem.cells = form == 2 ? 1024 : size;
    } else {
      problem.set_shape(rng, {size / 64, 128});
      problem.repeat_along(rng, 1, 2);
      problem.cells = size / rng.pick({128, 512});
      problem.repeat = form == 4 ? Repeat::kStrideZero : Repeat::kStored;
      problem.dtype = rng.pick({kF32, kF32, kBf16});
    }
    check(rng, problem);
  });
}

TEST(Reduction, EveryCombinerAlongOneLongLine) {
  for_each_case(kCombiners, [](Rng& rng, int64_t i) {
    Choices choices(i);
    Problem problem = combiner_problem(rng, Op::kScatter, choices);
    problem.set_shape(rng, {rng.between(50000, 100000)});
    check(rng, problem);
  });
}

}  // namespace
}  // namespace strew::test
