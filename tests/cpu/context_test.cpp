#include <gtest/gtest.h>

#include <cstdio>

#include "cpu/check_with.h"
#include "harness/calls.h"
#include "harness/check.h"
#include "harness/context.h"

namespace strew::test {
namespace {

TEST(Context, RefusesBadSettings) {
  EXPECT_EQ(strew_context_create(nullptr), STREW_INVALID_ARGUMENT);
  EXPECT_EQ(strew_context_set_threads(nullptr, 1), STREW_INVALID_ARGUMENT);
  EXPECT_EQ(strew_context_set_parallel_for(nullptr, nullptr, nullptr), STREW_INVALID_ARGUMENT);
  EXPECT_EQ(strew_context_set_allocator(nullptr, nullptr, nullptr, nullptr), STREW_INVALID_ARGUMENT);
  EXPECT_EQ(strew_context_set_threads(make_context(1).get(), -1), STREW_INVALID_ARGUMENT);
  EXPECT_NE(std::string(strew_last_error()).find("-1"), std::string::npos);
  strew_context_destroy(nullptr);
}

TEST(Context, TakesAnyThreadLimit) {
  for_each_case(kOpCount * 2, [](Rng& rng, int64_t i) {
    const int32_t threads = i < 9 ? 0 : INT32_MAX;
    check_with(make_context(threads).get(), large_call(rng, kOps[i % kOpCount]), with_threads(threads));
  });
}

TEST(Version, HasThreeNumbers) {
  unsigned part = 0;
  char extra = 0;
  EXPECT_EQ(std::sscanf(strew_version(), "%u.%u.%u%c", &part, &part, &part, &extra), 3) << strew_version();
}

TEST(Devices, OtherTypesAreUnsupported) {
  for (const Op op : kOps) {
    const Call call = example(op);
    for (const Tensor& tensor : call.tensors()) tensor.get()->device = {kDLVulkan, 0};
    expect_refused(call, STREW_UNSUPPORTED, {});
  }
}

TEST(Devices, MustAgree) {
  for (const Op op : kOps) {
    const std::vector<std::string> names = argument_names(op);
    for (size_t i = 0; i < names.size(); ++i) {
      Call call = example(op);
      call.tensor(i).get()->device = {kDLCUDA, 0};
      expect_refused(call, STREW_INVALID_ARGUMENT, {names[i]});
    }
  }
}

}  // namespace
}  // namespace strew::test
