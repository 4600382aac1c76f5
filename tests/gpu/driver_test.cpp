// How the library uses the driver, seen through the stand-in.
#include <gtest/gtest.h>

#include <thread>

#include "app_fixture.h"
#include "harness/calls.h"
#include "standin/control.h"

namespace strew::test {
namespace {

using standin::DriverCall;

struct Outcome {
  strew_status status;
  std::string message;
  std::vector<DriverCall> calls;
  bool leaked;

  int64_t count(const std::string& name) const {
    return std::count_if(calls.begin(), calls.end(),
                         [&](const DriverCall& call) { return call.name == name; });
  }
};

class Driver : public App {
 protected:
  Outcome watch(const Mirror& mirror, int64_t failing = -1) {
    const int64_t allocations = standin::live_allocations();
    cuda::Context* before = current_context();
    standin::record_calls(failing);
    const strew_status status = mirror.run(context.get());
    Outcome outcome{status, strew_last_error(), standin::stop_recording(),
                    standin::live_allocations() != allocations};
    EXPECT_EQ(current_context(), before);
    return outcome;
  }

  Outcome watch(const Call& call) { return watch(Mirror(call, stream.get())); }

  static std::vector<Call> all_calls() {
    std::vector<Call> calls = sample_calls();
    for (const Call& call : failing_calls()) calls.push_back(call);
    return calls;
  }

  // Fails each of the driver's calls in turn, until a run is too short to reach the failure.
  void fail_each_call(const Call& call) {
    const strew_status right = expect(call).status();
    for (int64_t failing = 0; !HasFailure(); ++failing) {
      const Mirror mirror(call, stream.get());
      Outcome outcome;
      // With no context current, so that the push and the pop are among the calls.
      std::thread([&] { outcome = watch(mirror, failing); }).join();
      require_ok(cuda::cuStreamSynchronize(stream.get()));
      EXPECT_FALSE(outcome.leaked);
      if (failing >= std::ssize(outcome.calls)) {
        EXPECT_EQ(outcome.status, right) << outcome.message;
        break;
      }
      const std::string& name = outcome.calls[failing].name;
      SCOPED_TRACE(name + " failed in " + call.describe());
      // The result stands if only the tidying failed.
      if (outcome.status == right && (name == "cuMemFreeAsync" || name == "cuCtxPopCurrent_v2")) continue;
      EXPECT_EQ(outcome.status, name == "cuMemAllocFromPoolAsync" ? STREW_OUT_OF_MEMORY : STREW_DEVICE_ERROR);
      EXPECT_TRUE(outcome.message.starts_with(name_of(call.op) + ": ")) << outcome.message;
    }
    expect_right(call, context.get());
  }
};

// CTest gives each of the next two a new process, in which nothing has started or been loaded yet.
using FreshDriver = Driver;

TEST_F(FreshDriver, AFailureToStartIsReported) {
  const Outcome outcome = watch(Mirror(example(Op::kWhere), stream.get()), 0);
  EXPECT_EQ(outcome.count("cuInit"), 1);
  EXPECT_EQ(outcome.status, STREW_DEVICE_ERROR);
  expect_message("where", {"did not start"});
  EXPECT_EQ(example(Op::kWhere).run(context.get()), STREW_OK);
}

TEST_F(FreshDriver, AFailureOfEachCallIsReportedAndSurvived) {
  ASSERT_EQ(watch(example(Op::kBroadcast)).count("cuInit"), 1);
  for (const Call& call : all_calls()) {
    // The first round has the calls that are made only once, which shift the positions of the others.
    fail_each_call(call);
    fail_each_call(call);
  }
}

TEST_F(Driver, AllWorkIsOnTheCallersStreamAndContext) {
  for (const Call& call : all_calls()) {
    const Outcome outcome = watch(call);
    EXPECT_GT(outcome.count("cuLaunchKernel"), 0);
    EXPECT_EQ(outcome.count("cuCtxPushCurrent_v2"), 0);
    EXPECT_FALSE(outcome.leaked);
    for (const DriverCall& made : outcome.calls) {
      EXPECT_EQ(made.context, primary_context()) << made.name;
      EXPECT_TRUE(!made.is_on_stream || made.stream == stream.get()) << made.name;
    }
  }
}

TEST_F(Driver, OnlyOpsThatCanFailOnTheirDataWait) {
  for (const Op op : {Op::kMaskScan, Op::kWhere, Op::kBroadcast, Op::kConstantPad})
    EXPECT_EQ(watch(example(op)).count("cuStreamSynchronize"), 0) << name_of(op);
  for (const Op op : {Op::kScatter, Op::kScatterNd, Op::kGather}) {
    Call call = example(op);
    EXPECT_EQ(watch(call).count("cuStreamSynchronize"), 1) << name_of(op);
    call.options.index_mode = STREW_INDEX_SKIP;
    EXPECT_EQ(watch(call).count("cuStreamSynchronize"), 0) << name_of(op);
  }
}

TEST_F(Driver, WithAStatusWordNothingWaitsOrIsReadBack) {
  const StatusWord word(context.get(), stream.get());
  for (const Call& call : all_calls()) {
    const Outcome outcome = watch(call);
    EXPECT_EQ(outcome.status, STREW_OK);
    EXPECT_EQ(outcome.count("cuStreamSynchronize") + outcome.count("cuMemcpyDtoHAsync_v2"), 0)
        << call.describe();
  }
}

TEST_F(Driver, AnAllocatorReplacesThePool) {
  const Arena arena(context.get(), 1 << 20, stream.get());
  for (const Call& call : all_calls()) {
    EXPECT_EQ(watch(call).count("cuMemAllocFromPoolAsync"), 0) << call.describe();
    EXPECT_TRUE(arena.is_empty());
  }
}

TEST_F(Driver, KernelsLoadOnce) {
  for (const Call& call : all_calls()) {
    watch(call);
    const Outcome again = watch(call);
    EXPECT_EQ(again.count("cuLibraryLoadData") + again.count("cuMemPoolCreate"), 0);
  }
}

TEST_F(Driver, EachDeviceHasItsOwnScratch) {
  const InContext second(primary_context(1));
  for (const Call& call : all_calls()) expect_right(call, nullptr, nullptr);
}

TEST_F(Driver, RefusesAContextOfAnotherDevice) {
  const Mirror mirror(example(Op::kWhere), stream.get());
  const InContext second(primary_context(1));
  const Outcome outcome = watch(mirror);
  EXPECT_EQ(outcome.status, STREW_INVALID_ARGUMENT);
  EXPECT_EQ(outcome.count("cuLaunchKernel"), 0);
  expect_message("where", {"context", "cuda:1"});
}

}  // namespace
}  // namespace strew::test
