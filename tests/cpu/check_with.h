#pragma once

#include <string>

#include "harness/check.h"
#include "harness/families.h"

namespace strew::test {

// Like check, but on the CPU with this context, which `how` describes.
inline void check_with(strew_context* context, const Call& call, const std::string& how) {
  const Expectation expectation(call);
  expect_no_fault(expectation, call.run(context), call, how);
}

inline std::string with_threads(int32_t threads) { return "threads " + std::to_string(threads); }

// Large enough for threads and scratch.
inline Call large_call(Rng& rng, Op op) { return make_call(rng, sample_problem(rng, op, 30000, 300000)); }

}  // namespace strew::test
