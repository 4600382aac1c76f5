#include <gtest/gtest.h>

#include "cpu/check_with.h"
#include "cpu/checked_allocator.h"
#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

// Runs the call with its first allocation failing, then its second, and so on. Returns how many it makes.
int64_t fail_each_allocation(const Call& call, int32_t threads) {
  SCOPED_TRACE(with_threads(threads) + ": " + call.describe());
  const Context context = make_context(threads);
  const Expectation expectation(call);
  const Snapshot inputs(call.inputs);
  for (int64_t failing = 0; !testing::Test::HasFailure(); ++failing) {
    SCOPED_TRACE("allocation " + std::to_string(failing) + " fails");
    CheckedAllocator allocator(context.get());
    allocator.failing_request = failing;
    expectation.reset();
    const strew_status status = call.run(context.get());
    if (status == STREW_OUT_OF_MEMORY && allocator.requests > failing) {
      expect_message(name_of(call.op), {});
      EXPECT_TRUE(inputs.matches()) << "an input changed";
    } else {
      // A call may also make do without the memory.
      EXPECT_EQ(expectation.find_fault(status), "");
    }
    if (allocator.requests <= failing) return failing;
  }
  return 0;
}

TEST(Allocator, EachFailureLosesNothing) {
  for_each_case(kOpCount * 16, [](Rng& rng, int64_t i) {
    const Op op =
        i % 2 == 0 ? kOps[i / 2 % kOpCount] : rng.pick({Op::kScatter, Op::kScatterNd, Op::kMaskedScatter});
    Problem problem = sample_problem(rng, op, 5000, 130000);
    problem.in_place = rng.chance(0.7);
    Call call = make_call(rng, problem);
    if (rng.chance(0.2) && call.out.size() > 1) call.out = call.out.flip(0);
    fail_each_allocation(call, rng.pick({1, 3}));
  });
}

TEST(Allocator, FailsBeforeAScatterWritesOverItsSrc) {
  const Tensor src = counting({300, 300}, kI32);
  const auto onto_src = [&](const Shape& index_shape, strew_reduce reduce) {
    return writing_to(src,
                      scatter(zeros({300, 300}, kI32), 0, zeros(index_shape, kI64), src, reducing(reduce)));
  };
  EXPECT_EQ(fail_each_allocation(onto_src({300, 299}, STREW_REDUCE_MEAN), 1), 2);

  const Tensor line = counting({200000}, kI32);
  const Call histogram =
      scatter(zeros({8}, kI32), 0, zeros({200000}, kI32), line, {STREW_REDUCE_SUM, STREW_INDEX_SKIP, 0, {}});
  EXPECT_EQ(fail_each_allocation(writing_to(line.narrow(0, 0, 8), histogram), 3), 2);
}

TEST(Allocator, IsWhereScratchComesFrom) {
  const Tensor self = counting({300, 300});
  const Call reversal =
      in_place(gather(self, 0, counting({300, 1}, kI64).flip(0).expand({300, 300}), STREW_INDEX_SKIP));
  EXPECT_GT(fail_each_allocation(reversal, 2), 0);
}

TEST(Allocator, MayBeAnArenaWithNoRelease) {
  struct Arena {
    void* next;
    size_t left;
  };
  const strew_allocate bump = [](void* user, size_t bytes, size_t alignment) {
    auto& arena = *static_cast<Arena*>(user);
    void* block = std::align(alignment, bytes, arena.next, arena.left);
    if (block == nullptr) return block;
    arena = {static_cast<std::byte*>(block) + bytes, arena.left - bytes};
    return block;
  };
  const Storage memory(size_t{1} << 28);
  for_each_case(kOpCount * 3, [&](Rng& rng, int64_t i) {
    Arena arena{memory.bytes().data() + 1, memory.bytes().size() - 1};
    const Context context = make_context(3);
    require_ok(strew_context_set_allocator(context.get(), bump, nullptr, &arena));
    check_with(context.get(), large_call(rng, kOps[i % kOpCount]), "an arena, threads 3");
  });
}

TEST(Allocator, NullRestoresTheHeap) {
  const Context context = make_context(2);
  const CheckedAllocator allocator(context.get());
  require_ok(strew_context_set_allocator(context.get(), nullptr, nullptr, nullptr));
  const Tensor self = counting({300, 300});
  check_with(context.get(), writing_to(self.permute({1, 0}), broadcast(self, self.shape())), with_threads(2));
  EXPECT_EQ(allocator.requests, 0);
}

TEST(SmallCalls, AllocateNothingAndStayOnTheCallersThread) {
  const strew_parallel_for forbidden = [](void* /*user*/, strew_task /*task*/, void* /*closure*/,
                                          int32_t /*count*/) {
    ADD_FAILURE() << "the parallel-for was called";
  };
  for_each_case(kOpCount * 250, [&](Rng& rng, int64_t i) {
    const Op op = i % 2 == 0 ? kOps[i / 2 % kOpCount] : rng.pick({Op::kScatter, Op::kScatterNd});
    Problem problem = sample_problem(rng, op, rng.pick({1, 2048, 4096}), 4096);
    problem.faulty = rng.chance(0.1);
    const Call call = make_call(rng, problem);
    if (call.size() > 4096) return;
    SCOPED_TRACE(call.describe());
    const Context context = make_context(7);
    const CheckedAllocator allocator(context.get());
    require_ok(strew_context_set_parallel_for(context.get(), forbidden, nullptr));
    check_with(context.get(), call, with_threads(7));
    EXPECT_EQ(allocator.requests, 0);
  });
}

int64_t peak_scratch(const Call& call, int32_t threads) {
  const Context context = make_context(threads);
  const CheckedAllocator allocator(context.get());
  EXPECT_EQ(call.run(context.get()), STREW_OK) << strew_last_error();
  return allocator.peak;
}

void expect_scratch_within(const Call& call, int64_t bound) {
  for (const int32_t threads : {1, 3})
    EXPECT_LE(peak_scratch(call, threads), bound) << with_threads(threads) << ": " << call.describe();
}

// Each of these calls takes scratch, in a different way.
TEST(Scratch, GrowsNoFasterThanTheCall) {
  const auto calls = [](int64_t rows) {
    const Shape shape{rows, 64}, line{rows * 8};
    const Tensor data = zeros(shape), halves = zeros(shape, kBf16);
    const Tensor row_index = zeros({rows, 1}, kI64).expand(shape);
    const auto mean = reducing(STREW_REDUCE_MEAN);
    return std::vector<Call>{scatter(halves, 0, row_index, halves, mean),
                             scatter(zeros(line), 0, zeros(line, kI64), zeros(line), mean),
                             scatter(data, 0, zeros({rows / 8, 64}, kI32), data, mean),
                             scatter_nd(data, zeros({rows, 2}, kI64), zeros({rows})),
                             in_place(gather(data, 0, row_index)),
                             writing_to(data.flip(0), broadcast(data, shape))};
  };
  const std::vector<Call> small = calls(8192), large = calls(81920);
  for (size_t i = 0; i < small.size(); ++i) {
    const int64_t scratch = peak_scratch(small[i], 1);
    EXPECT_GT(scratch, 0) << small[i].describe();
    EXPECT_LE(peak_scratch(large[i], 1), 10 * scratch + 4096) << large[i].describe();
  }
}

TEST(Scratch, OfLargeMaskedOpsIsUnderOnePercentOfTheData) {
  constexpr std::array kMasked{Op::kMaskedScatter, Op::kMaskedSelect, Op::kMaskScan, Op::kWhere};
  const std::vector<Shape> masks{{2048, 1024}, {2048, 1}, {1, 1024}, {2048, 1024}};
  for_each_case(4 * 4, [&](Rng& rng, int64_t i) {
    Problem problem{.op = kMasked[i % 4], .shape = masks[0], .varying = masks[i / 4]};
    problem.strides = i / 4 == 3 ? Strides::kColumnMajor : Strides::kRowMajor;
    problem.in_place = rng.chance(0.5);
    expect_scratch_within(make_call(rng, problem),
                          element_count(problem.shape) * width_of(problem.dtype) / 100);
  });
}

TEST(Scratch, OfAGatherIsOneBlockAThread) {
  // Short rows share an index, and lie inside a dim that does not.
  const Shape shape{4096, 128, 4};
  const Tensor self = counting({4096, 4, 128}).permute({0, 2, 1});
  const Call call = gather(self, 0, zeros({4096, 128, 1}, kI64).expand(shape));
  EXPECT_LE(peak_scratch(call, 1), 4 << 20);
}

TEST(Scratch, OfAScatterIsFourBytesAnIndexPlusAccumulators) {
  for_each_case(30, [](Rng& rng, int64_t i) {
    Problem problem = sample_problem(rng, i % 3 == 0 ? Op::kScatterNd : Op::kScatter, 90000, 1 << 20);
    const Call call = make_call(rng, problem);
    // An accumulator and a count, of up to 8 bytes each, and a page for rounding.
    const int64_t per_cell = problem.options.reduce == STREW_REDUCE_NONE ? 0 : 16;
    expect_scratch_within(call, 4 * call.inputs[1].size() + per_cell * call.out.size() + 4096);
  });
}

}  // namespace
}  // namespace strew::test
