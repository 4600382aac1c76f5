#include <gtest/gtest.h>

#include <pthread.h>

#include <algorithm>

#include "cpu/check_with.h"
#include "harness/calls.h"
#include "harness/context.h"
#include "support/random_tensor.h"

namespace strew::test {
namespace {

constexpr int64_t kStackLimit = 256 << 10;

// Runs the call on a stack of zeros, and finds the deepest byte that it wrote.
int64_t stack_bytes(const Call& call) {
  struct Run {
    const Call& call;
    const void* top;
  } run{call, nullptr};
  const auto body = [](void* given) -> void* {
    auto& run = *static_cast<Run*>(given);
    run.top = __builtin_frame_address(0);
    EXPECT_EQ(run.call.run(make_context(1).get()), STREW_OK);
    return nullptr;
  };
  const Storage stack(2 * kStackLimit);
  const std::span<std::byte> bytes = stack.bytes();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, bytes.data(), bytes.size());
  pthread_t thread;
  if (pthread_create(&thread, &attributes, body, &run) != 0) throw std::runtime_error("no thread");
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  const auto* words = reinterpret_cast<const uint64_t*>(bytes.data());
  while (*words == 0) ++words;
  return static_cast<const std::byte*>(run.top) - reinterpret_cast<const std::byte*>(words);
}

TEST(Stack, StaysWithinItsLimit) {
  const auto measure = [](const Call& call) { EXPECT_LE(stack_bytes(call), kStackLimit) << call.describe(); };
  for_each_case(kOpCount * 20, [&](Rng& rng, int64_t i) {
    measure(make_call(rng, sample_problem(rng, kOps[i % kOpCount], 1, 20000)));
  });
  const Tensor transposed = zeros({3000, 40}).permute({1, 0}), mask(kBool, {40, 3000});
  Rng rng(1);
  fill_mask(rng, mask, {});
  measure(in_place(masked_scatter(transposed, mask, zeros({240000}).view({120000}, {2}, 0))));
  measure(masked_select(transposed, mask, 120000));
  measure(where(mask, transposed, zeros({40, 1})));
  // The longest chains: cells with gaps are copied, coordinates are linearised, and updates are widened.
  for (const DLDataType dtype : {kU8, kF16}) {
    const Tensor self = zeros({40, 41, 3}, dtype).narrow(1, 0, 40);
    const Tensor updates = zeros({3, 2000}, dtype).permute({1, 0});
    measure(in_place(scatter_nd(self, zeros({2000, 2}, kI32), updates, reducing(STREW_REDUCE_MEAN))));
    const Tensor boxes = zeros({3, 4, 30, 40}, dtype).narrow(1, 0, 3);
    const Tensor across = zeros({20, 40, 30}, dtype).permute({0, 2, 1});
    measure(in_place(scatter_nd(boxes, zeros({20, 2}, kI32), across, reducing(STREW_REDUCE_MEAN))));
  }
}

}  // namespace
}  // namespace strew::test
