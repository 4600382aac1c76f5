// A build of one op, or of one dtype, is right for what it holds and names the option for what it lacks.
// STREW_TEST_OP and STREW_TEST_DTYPE say what it holds, and mean all when unset.
#include <gtest/gtest.h>

#include <cstdlib>

#include "harness/cases.h"
#include "harness/families.h"
#include "support/expectation.h"

namespace strew::test {
namespace {

bool is_chosen(const char* variable, const std::string& name) {
  const char* chosen = std::getenv(variable);
  return chosen == nullptr || name == chosen;
}

std::vector<DLDataType> built_dtypes() {
  std::vector<DLDataType> built;
  for (const DLDataType dtype : kReducibleTypes) {
    if (is_chosen("STREW_TEST_DTYPE", name_of(dtype))) built.push_back(dtype);
  }
  return built;
}

void expect_left_out(Rng& rng, const Problem& problem, const std::string& option) {
  const Call call = make_call(rng, problem);
  ASSERT_EQ(call.run(nullptr), STREW_UNSUPPORTED) << call.describe();
  EXPECT_NE(std::string(strew_last_error()).find(option), std::string::npos) << strew_last_error();
}

class Reduced : public testing::TestWithParam<Op> {
 protected:
  static bool op_is_built() { return is_chosen("STREW_TEST_OP", name_of(GetParam())); }
};

TEST_P(Reduced, WhatItHoldsMatchesReference) {
  const std::vector<DLDataType> dtypes = built_dtypes();
  ASSERT_FALSE(dtypes.empty());
  if (!op_is_built()) GTEST_SKIP() << "the op is left out";
  for (const Family& family : families_of(GetParam())) {
    for_each_case(family.cases, [&](Rng& rng, int64_t i) {
      Problem problem = family.problem(rng, GetParam(), i);
      problem.dtype = rng.pick(dtypes);
      if (problem.dtype.code == kDLBool && problem.options.reduce == STREW_REDUCE_MEAN) return;
      const Call call = make_call(rng, problem);
      const Expectation expectation(call);
      EXPECT_EQ(expectation.find_fault(call.run(nullptr)), "") << call.describe();
    });
  }
}

TEST_P(Reduced, WhatItLacksNamesTheOption) {
  Rng rng(1);
  Problem problem = sample_problem(rng, GetParam(), 1, 1000);
  if (!op_is_built()) return expect_left_out(rng, problem, "STREW_OPS");

  const std::vector<DLDataType> built = built_dtypes();
  // mask_scan has no data, and broadcast has every width because the other ops copy with it.
  if (built.size() > 1 || GetParam() == Op::kMaskScan || GetParam() == Op::kBroadcast) return;
  for (const DLDataType dtype : kReducibleTypes) {
    problem.dtype = dtype;
    // Moves go by width, and reductions by dtype.
    problem.options.reduce = STREW_REDUCE_NONE;
    problem.options.exclude_self = 0;
    if (width_of(dtype) != width_of(built[0])) expect_left_out(rng, problem, "STREW_DTYPES");
    problem.options.reduce = STREW_REDUCE_MAX;
    if (is_scatter(GetParam()) && name_of(dtype) != name_of(built[0])) {
      expect_left_out(rng, problem, "STREW_DTYPES");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Reduced, testing::ValuesIn(kOps),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace strew::test
