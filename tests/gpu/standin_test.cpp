// The checks can fail: each of these plants a fault that the stand-in, or Oclgrind under it, must find.
#include <gtest/gtest.h>

#include "app_fixture.h"
#include "standin/control.h"

namespace strew::test {
namespace {

class Standin : public App {
 protected:
  // Runs `body` as a kernel in the form that Halide writes. Gives the first error.
  cuda::Result run(const std::string& body, void* words, unsigned threads = 32) {
    const std::string source =
        "#define __address_space__words __global\n__kernel void planted(\n"
        " __address_space__words uint *restrict _words,\n __local int16* __shared)\n{\n" +
        body + "\n}\n";
    cuda::Module* module = nullptr;
    cuda::Kernel* kernel = nullptr;
    require_ok(cuda::cuLibraryLoadData(&module, source.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    require_ok(cuda::cuLibraryGetKernel(&kernel, module, "planted"));
    void* arguments[] = {&words};
    const cuda::Result launched =
        cuda::cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 256, stream.get(), arguments, nullptr);
    return launched != cuda::kSuccess ? launched : cuda::cuStreamSynchronize(stream.get());
  }

  static void expect_misuse(cuda::Result result, const std::string& part) {
    EXPECT_NE(result, cuda::kSuccess);
    const std::vector<std::string> misuses = standin::take_misuses();
    ASSERT_EQ(misuses.size(), 1);
    EXPECT_NE(misuses[0].find(part), std::string::npos) << misuses[0];
  }

  DeviceMemory memory{4096, stream.get()};
};

TEST_F(Standin, FindsMisalignedAccesses) {
  for (const char* body : {"uint4 loaded = vload4(0, (__address_space__words uint*)_words + 4);",
                           "vstore4((uint4)1,0, (__address_space__words uint*)_words + 4);",
                           "((__address_space__words uint4 *)_words)[1] = 1;"}) {
    EXPECT_EQ(run(body, memory.data() + 16), cuda::kSuccess);
    expect_misuse(run(body, memory.data() + 8), "misaligned vector");
  }
  expect_misuse(run("", memory.data() + 2), "_words is misaligned");
}

TEST_F(Standin, FindsBadLaunches) {
  int on_host = 0;
  expect_misuse(run("", &on_host), "not to device memory");
  const auto address = reinterpret_cast<cuda::Address>(memory.data());
  expect_misuse(cuda::cuMemsetD32Async(address, 0, 1025, stream.get()), "outside");
  expect_misuse(run("", memory.data(), 2048), "block");
  std::byte* freed = DeviceMemory(64, stream.get()).data();
  expect_misuse(run("", freed), "freed");
}

TEST_F(Standin, FindsAWrongContextAndAWaitInACapture) {
  const CapturedGraph graph(stream.get(),
                            [&] { expect_misuse(cuda::cuStreamSynchronize(stream.get()), "captured"); });
  const InContext second(primary_context(1));
  expect_misuse(cuda::cuStreamSynchronize(stream.get()), "another context");
}

TEST_F(Standin, FindsALeakAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(EXIT_SUCCESS), testing::ExitedWithCode(EXIT_FAILURE), "1 allocations leaked");
}

TEST_F(Standin, TrapsOnAWritePastTheEnd) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run("_words[1024] = 1;", memory.data()), "");
}

// CTest runs these under Oclgrind, and looks for its report.
using Planted = Standin;

TEST_F(Planted, Race) {
  EXPECT_EQ(
      run("__local int* s = (__local int*)__shared; s[get_local_id(0)] = 1; _words[get_local_id(0)] = s[0];",
          memory.data()),
      cuda::kSuccess);
}

TEST_F(Planted, Overrun) { EXPECT_EQ(run("_words[0] = _words[1024];", memory.data(), 1), cuda::kSuccess); }

}  // namespace
}  // namespace strew::test
