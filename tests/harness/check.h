// Assertions about calls, which run on device().
#pragma once

#include <string>
#include <vector>

#include "harness/cases.h"
#include "support/expectation.h"
#include "support/problem.h"

namespace strew::test {

// The call does what the reference does: its status, its message and every byte. Returns the right status.
strew_status check(const Call& call);
// The same for a call drawn from `problem`.
strew_status check(Rng& rng, const Problem& problem);
// Draws a call, without values whose result depends on an order that the device leaves open.
Call make_checkable_call(Rng& rng, Problem problem);
// The call succeeds as the reference does. Returns its `out`.
Tensor result_of(const Call& call);
// The library and the reference both give these values. One value stands for all.
void expect_result(const Call& call, const std::vector<double>& values);
void expect_same_bits(const Tensor& actual, const Tensor& expected);

// The last error starts with `op` and holds each of `parts`.
void expect_message(const std::string& op, const std::vector<std::string>& parts);
// A malformed call gives `status` and a message that holds each of `parts`, and changes no input.
void expect_refused(const Call& call, strew_status status, const std::vector<std::string>& parts);

// Fails the test with the fault, if there is one.
void expect_no_fault(const Expectation& expectation, strew_status status, const Call& call,
                     const std::string& how);

}  // namespace strew::test
