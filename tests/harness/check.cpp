#include "harness/check.h"

#include <gtest/gtest.h>

#include <cmath>

#include "harness/device.h"

namespace strew::test {

void expect_no_fault(const Expectation& expectation, strew_status status, const Call& call,
                     const std::string& how) {
  const std::string fault = expectation.find_fault(status);
  if (!fault.empty()) ADD_FAILURE() << fault << "\n" << how << ": " << call.describe();
}

strew_status check(const Call& call) {
  const Expectation expectation(call, device().tolerance(call.out.dtype()));
  // Small calls never leave the caller's thread, so one variant is enough for each.
  const int64_t size = call.size();
  const int variants = device().variants();
  const int runs = size <= 4096 ? 1 : variants;
  for (int run = 0; run < runs; ++run) {
    const auto variant = static_cast<int>((size + run) % variants);
    if (run > 0) expectation.reset();
    expect_no_fault(expectation, device().run(call, variant), call, device().describe(variant));
    if (testing::Test::HasFailure()) break;
  }
  return expectation.status();
}

Call make_checkable_call(Rng& rng, Problem problem) {
  // Once sums and products may round in another order, no tolerance covers overflow and cancellation.
  if (device().tolerance(problem.dtype) > 0 && problem.options.reduce < STREW_REDUCE_MAX)
    problem.edge_share = 0;
  return make_call(rng, problem);
}

strew_status check(Rng& rng, const Problem& problem) { return check(make_checkable_call(rng, problem)); }

Tensor result_of(const Call& call) {
  EXPECT_EQ(check(call), STREW_OK) << call.describe();
  return call.out;
}

void expect_result(const Call& call, const std::vector<double>& values) {
  const std::vector<double> actual = result_of(call).values();
  const std::vector<double> expected = values.size() == 1 ? std::vector(actual.size(), values[0]) : values;
  const auto same = [](double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  };
  EXPECT_TRUE(std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), same))
      << "out is " << testing::PrintToString(actual) << ", not " << testing::PrintToString(expected) << "\n"
      << call.describe();
}

void expect_same_bits(const Tensor& actual, const Tensor& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  const Bytes a = pack(*actual);
  const Bytes b = pack(*expected);
  const int64_t same = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  EXPECT_TRUE(a == b) << "element " << same / width_of(actual.dtype()) << " differs in " << actual.describe();
}

void expect_message(const std::string& op, const std::vector<std::string>& parts) {
  const std::string message = strew_last_error();
  EXPECT_TRUE(message.starts_with(op + ": ")) << '"' << message << "\" should start with " << op;
  for (const std::string& part : parts) {
    EXPECT_NE(message.find(part, op.size()), std::string::npos)
        << '"' << message << "\" should hold " << part;
  }
}

void expect_refused(const Call& call, strew_status status, const std::vector<std::string>& parts) {
  SCOPED_TRACE(call.describe());
  const Snapshot inputs(call.inputs);
  ASSERT_EQ(device().run(call, 0), status) << strew_last_error();
  expect_message(name_of(call.op), parts);
  EXPECT_TRUE(inputs.matches()) << "an input changed";
}

}  // namespace strew::test
