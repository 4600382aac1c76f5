// strew inside an app: its contexts, streams, status word and graphs. These run on a real GPU too.
#include <gtest/gtest.h>

#include <thread>

#include "app_fixture.h"
#include "harness/calls.h"
#include "harness/families.h"

namespace strew::test {
namespace {

TEST_F(App, WaitsOnItsStreamForATrueStatus) {
  for (const Call& call : sample_calls()) expect_right(call, context.get());
  for (const Call& call : failing_calls()) expect_right(call, context.get());
}

TEST_F(App, WorksWithNoContextCurrent) {
  for (const Call& call : sample_calls()) {
    const Expectation expectation = expect(call);
    const Mirror mirror(call, stream.get());
    strew_status status = STREW_DEVICE_ERROR;
    std::thread([&] {
      status = mirror.run(context.get());
      EXPECT_EQ(current_context(), nullptr);
    }).join();
    mirror.download();
    expect_no_fault(expectation, status, call, "no context current");
  }
}

TEST_F(App, WorksInAContextOfTheAppsOwn) {
  // Twice, since nothing that strew keeps may die with a context.
  for (int round = 0; round < 2; ++round) {
    cuda::Context* own = nullptr;
    require_ok(cuda::cuCtxCreate_v2(&own, 0, 0));
    for (const Call& call : sample_calls()) {
      expect_right(call, nullptr, nullptr);
      EXPECT_EQ(current_context(), own);
    }
    require_ok(cuda::cuStreamSynchronize(nullptr));
    require_ok(cuda::cuCtxDestroy_v2(own));
  }
}

TEST_F(App, ThreadsShareAContext) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      const InContext current;
      for (const Call& call : sample_calls()) expect_right(call, context.get());
      for (const Call& call : failing_calls()) expect_right(call, context.get());
    });
  }
}

TEST_F(App, StatusWordKeepsAFailureAndLaterCallsWork) {
  StatusWord word(context.get(), stream.get());
  for (const Call& call : failing_calls()) {
    const strew_status failure = expect(call).status();
    ASSERT_NE(failure, STREW_OK);
    word.clear();
    EXPECT_EQ(Mirror(call, stream.get()).run(context.get()), STREW_OK);
    EXPECT_EQ(word.read(), failure) << call.describe();
    expect_right(example(call.op), context.get());
    EXPECT_EQ(word.read(), failure) << call.describe();
  }
}

// The graph is captured on garbage, which planning must not have looked at, and each replay gets other data.
TEST_F(App, GraphReplaysOnNewData) {
  StatusWord word(context.get(), stream.get());
  const Arena arena(context.get(), 4 << 20, stream.get());
  for_each_case(kOpCount * 8, [&](Rng& rng, int64_t i) {
    Problem problem = sample_problem(rng, kOps[i % kOpCount], 2, 6000);
    problem.edge_share = 0;
    const Call call = make_call(rng, problem);
    const Snapshot good(call.tensors());
    const auto scramble = [&] {
      for (const Tensor& input : call.inputs) {
        if (problem.options.reduce == STREW_REDUCE_NONE || input.get() == call.inputs[1].get())
          fill_bits(rng, input);
      }
    };
    scramble();
    Mirror mirror(call, stream.get());
    CapturedGraph graph(stream.get(),
                        [&] { EXPECT_EQ(mirror.run(context.get()), STREW_OK) << strew_last_error(); });

    for (int replay = 0; replay < 4; ++replay) {
      replay % 2 == 0 ? scramble() : good.restore();
      const Expectation expectation = expect(call);
      mirror.upload();
      word.clear();
      graph.launch();
      ASSERT_EQ(word.read(), expectation.status()) << call.describe();
      mirror.download();
      if (expectation.status() == STREW_OK) expect_no_fault(expectation, STREW_OK, call, "a replay");
    }
  });
}

// Only scalars may stay behind.
TEST_F(App, RefusesTensorsOnAnotherDevice) {
  const DeviceMemory memory(4096, stream.get());
  for (const Op op : kOps) {
    for (size_t stray = 0; stray < argument_names(op).size(); ++stray) {
      for (const DLDevice elsewhere : {DLDevice{kDLCPU, 0}, {kDLCUDA, 1}}) {
        Call call = example(op);
        if (argument_names(op)[stray] == "value" && elsewhere.device_type == kDLCPU) continue;
        for (const Tensor& tensor : call.tensors()) {
          if (tensor.get() == call.tensor(stray).get()) continue;
          tensor.get()->data = memory.data();
          tensor.get()->device = {kDLCUDA, 0};
        }
        call.tensor(stray).get()->device = elsewhere;
        EXPECT_EQ(call.run(context.get()), STREW_INVALID_ARGUMENT) << call.describe();
        expect_message(name_of(op), {argument_names(op)[stray]});
      }
    }
  }
}

}  // namespace
}  // namespace strew::test
