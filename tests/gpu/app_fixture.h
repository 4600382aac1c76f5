#pragma once

#include <gtest/gtest.h>

#include "harness/check.h"
#include "harness/context.h"
#include "mirror.h"

namespace strew::test {

// Valid calls of every op, which between them take each kind of scratch.
std::vector<Call> sample_calls();
// One for each way to fail on the data.
std::vector<Call> failing_calls();

// The primary context is current, and `context` has `stream`.
class App : public testing::Test {
 protected:
  App() { require_ok(strew_context_set_cuda_stream(context.get(), stream.get())); }
  void TearDown() override { require_ok(cuda::cuStreamSynchronize(stream.get())); }

  static Expectation expect(const Call& call);
  static void expect_right(const Call& call, strew_context* with, cuda::Stream* on);
  void expect_right(const Call& call, strew_context* with) const { expect_right(call, with, stream.get()); }

  InContext current;
  Stream stream = make_stream();
  Context context = make_context(1);
};

}  // namespace strew::test
