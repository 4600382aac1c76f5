// Every op against the reference, over each family of seeded cases.
#include <gtest/gtest.h>

#include "harness/check.h"
#include "harness/families.h"

namespace strew::test {
namespace {

struct OpFamily {
  Op op;
  Family family;
};

std::ostream& operator<<(std::ostream& out, const OpFamily& value) {
  return out << name_of(value.op) << '_' << value.family.name;
}

std::vector<OpFamily> op_families() {
  std::vector<OpFamily> all;
  for (const Op op : kOps) {
    for (const Family& family : families_of(op)) all.push_back({op, family});
  }
  return all;
}

class Random : public testing::TestWithParam<OpFamily> {};

TEST_P(Random, MatchesReference) {
  const Family& family = GetParam().family;
  for_each_case(family.cases,
                [&](Rng& rng, int64_t i) { check(rng, family.problem(rng, GetParam().op, i)); });
}

INSTANTIATE_TEST_SUITE_P(, Random, testing::ValuesIn(op_families()), testing::PrintToStringParamName());

}  // namespace
}  // namespace strew::test
