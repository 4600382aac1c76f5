// The check that the rest of the suite rests on must see each kind of wrong run.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

// The fault found after a right run, followed by flipping the low bit at `damaged`.
std::string fault_after(const Call& call, std::byte* damaged) {
  const Expectation expectation(call);
  const strew_status status = call.run_reference();
  *damaged ^= std::byte{1};
  std::string fault = expectation.find_fault(status);
  expectation.reset();
  return fault;
}

TEST(Expectation, SeesWrongElementsGapsAndInputs) {
  const Tensor wider = counting({3, 5});
  const Call call = writing_to(wider.narrow(1, 0, 4), example(Op::kWhere));
  EXPECT_TRUE(fault_after(call, call.out.at(6)).starts_with("out[1, 2] is"));
  EXPECT_TRUE(fault_after(call, call.inputs[0].at(0)).starts_with("mask[0, 0] is"));
  EXPECT_TRUE(fault_after(call, wider.at(4)).starts_with("a byte outside"));
  EXPECT_TRUE(Expectation(call).find_fault(STREW_UNSUPPORTED).starts_with("the status"));
}

TEST(Expectation, AllowsAnotherNanOnlyInCellsThatAreHit) {
  const Call call =
      scatter(vector_of(kF32, {kNan, kNan}), 0, zeros({1}, kI64), counting({1}), reducing(STREW_REDUCE_SUM));
  EXPECT_EQ(fault_after(call, call.out.at(0)), "");
  EXPECT_NE(fault_after(call, call.out.at(1)), "");
}

TEST(Expectation, AllowsAnythingOnlyPastTheCount) {
  const Call call = masked_select(counting({2}), vector_of(kBool, {0, 1}), 2);
  EXPECT_NE(fault_after(call, call.out.at(0)), "");
  EXPECT_NE(fault_after(call, call.count.at(0)), "");
  EXPECT_EQ(fault_after(call, call.out.at(1)), "");
}

}  // namespace
}  // namespace strew::test
