#include <gtest/gtest.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <thread>

#include "cpu/check_with.h"
#include "harness/calls.h"
#include "harness/check.h"
#include "harness/context.h"

namespace strew::test {
namespace {

// An app's parallel-for that takes the tasks in a random order, on the caller's thread and `helpers` others.
struct ShuffledLoop {
  Rng rng;
  int helpers;
  int64_t calls = 0;

  static void run(void* user, strew_task task, void* closure, int32_t count) {
    auto& self = *static_cast<ShuffledLoop*>(user);
    ++self.calls;
    const Shape order = self.rng.permutation(count);
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < order.size(); i = next++) task(closure, static_cast<int32_t>(order[i]));
    };
    std::vector<std::thread> threads(self.helpers);
    for (std::thread& thread : threads) thread = std::thread(work);
    work();
    for (std::thread& thread : threads) thread.join();
  }
};

Call threaded_call() {
  Rng rng(1);
  return make_call(rng, {.op = Op::kMaskedScatter, .shape = {1 << 20}, .varying = {1 << 20}});
}

int64_t threads_in_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Whether `body` returns true in a child process.
bool passes_in_child(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);  // turns a deadlock into a failure
    _exit(body() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

TEST(ParallelFor, MayRunTasksInAnyOrder) {
  for_each_case(kOpCount * 12, [](Rng& rng, int64_t i) {
    const int32_t threads = rng.pick({2, 3, 7, 64});
    const Context context = make_context(threads);
    ShuffledLoop loop{Rng(rng.bits()), rng.pick({0, 0, 2})};
    require_ok(strew_context_set_parallel_for(context.get(), ShuffledLoop::run, &loop));
    check_with(context.get(), large_call(rng, kOps[i % kOpCount]),
               "shuffled tasks, " + with_threads(threads));
  });
}

TEST(ParallelFor, IsUsedUntilItIsUnset) {
  const Call call = threaded_call();
  const Context context = make_context(4);
  ShuffledLoop loop{Rng(1), 0};
  require_ok(strew_context_set_parallel_for(context.get(), ShuffledLoop::run, &loop));
  check_with(context.get(), call, "the app's loop");
  EXPECT_GT(loop.calls, 0);

  loop.calls = 0;
  require_ok(strew_context_set_parallel_for(context.get(), nullptr, nullptr));
  check_with(context.get(), call, "the default pool");
  EXPECT_EQ(loop.calls, 0);
}

TEST(Threads, ManyMayCallAtOnce) {
  const Context shared = make_context(3);
  for_each_case(3, [&](Rng& rng, int64_t /*i*/) {
    std::vector<std::thread> callers(12);
    std::atomic<size_t> ready = 0;
    for (size_t i = 0; i < callers.size(); ++i) {
      strew_context* context = i % 2 == 0 ? shared.get() : nullptr;
      callers[i] = std::thread([&, context, call = large_call(rng, kOps[i % kOpCount])] {
        const Expectation expectation(call);
        for (++ready; ready < callers.size();) std::this_thread::yield();
        for (int round = 0; round < 10; ++round) {
          expectation.reset();
          expect_no_fault(expectation, call.run(context), call,
                          context != nullptr ? "shared context" : "NULL context");
        }
      });
    }
    for (std::thread& caller : callers) caller.join();
  });
}

TEST(Threads, EachHasItsOwnLastError) {
  const auto fail = [](Op op) {
    EXPECT_EQ(writing_to({}, example(op)).run(nullptr), STREW_INVALID_ARGUMENT);
  };
  fail(Op::kWhere);
  std::thread([&] {
    fail(Op::kGather);
    expect_message("gather", {});
  }).join();
  EXPECT_EQ(example(Op::kScatter).run(nullptr), STREW_OK);
  expect_message("where", {});
}

// The same holds for flushing subnormals, which has no portable switch.
TEST(Threads, TakeTheCallersRoundingMode) {
  const Shape shape{512, 512};
  const Call call = scatter(Tensor::of(kF32, shape, {1}), 1, zeros(shape, kI64), scalar(kF32, 0x1p-30),
                            reducing(STREW_REDUCE_SUM));
  const strew_parallel_for to_nearest = [](void* ran, strew_task task, void* closure, int32_t count) {
    *static_cast<bool*>(ran) = true;
    std::thread([&] {
      std::fesetround(FE_TONEAREST);
      for (int32_t i = 0; i < count; ++i) task(closure, i);
      volatile float tiny = 0x1p-30F;
      EXPECT_EQ(1 + tiny, 1) << "a task left its mode behind";
    }).join();
  };
  const Context context = make_context(2);
  bool ran = false;
  require_ok(strew_context_set_parallel_for(context.get(), to_nearest, &ran));
  std::fesetround(FE_UPWARD);
  const strew_status status = call.run(context.get());
  std::fesetround(FE_TONEAREST);
  ASSERT_EQ(status, STREW_OK);
  ASSERT_TRUE(ran);
  EXPECT_EQ(call.out.narrow(1, 0, 1).values(), std::vector<double>(512, 1 + 512 * 0x1p-23));
}

// Crash reporters and lazily mapped memory depend on it.
TEST(Fork, WorkersLetTheAppHandleTheirFaults) {
  EXPECT_TRUE(passes_in_child([] {
    static const Call kCall = broadcast(scalar(kF32, 3), {1 << 20});
    static const std::span<std::byte> kOut = kCall.out.storage()->bytes();
    static std::atomic<int> faults = 0;
    std::signal(SIGSEGV, [](int /*signal*/) {
      for (++faults; faults < 2;) sched_yield();
      mprotect(kOut.data(), kOut.size(), PROT_READ | PROT_WRITE);
    });
    mprotect(kOut.data(), kOut.size(), PROT_NONE);
    return kCall.run(make_context(2).get()) == STREW_OK && faults == 2 &&
           kCall.out.values() == std::vector<double>(1 << 20, 3);
  }));
}

TEST(Fork, AChildMayCallWithinItsThreadLimit) {
  const Call call = threaded_call();
  check_with(make_context(7).get(), call, "before the fork");
  const Expectation expectation(call);
  for (const int32_t threads : {1, 3}) {
    const Context context = make_context(threads);
    EXPECT_TRUE(passes_in_child([&] {
      const int64_t before = threads_in_process();
      return expectation.find_fault(call.run(context.get())).empty() &&
             threads_in_process() - before < threads;
    })) << with_threads(threads);
  }
  check_with(make_context(7).get(), call, "after the fork");
}

TEST(Fork, MayInterruptAnotherThreadsCall) {
  const Context context = make_context(3);
  const Call busy = threaded_call();
  const Call call = threaded_call();
  const Expectation expectation(call);
  std::atomic<bool> done = false;
  std::thread caller([&] {
    while (!done) EXPECT_EQ(busy.run(context.get()), STREW_OK);
  });
  for_each_case(10, [&](Rng& /*rng*/, int64_t /*i*/) {
    EXPECT_TRUE(passes_in_child([&] { return expectation.find_fault(call.run(context.get())).empty(); }));
  });
  done = true;
  caller.join();
}

}  // namespace
}  // namespace strew::test
