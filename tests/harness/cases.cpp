#include "harness/cases.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace strew::test {
namespace {

int64_t effort() { return environment_number("STREW_TEST_EFFORT", 100); }

// The running test's own, so that a filter does not change its cases.
uint64_t test_seed(int64_t seed) {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  uint64_t hash = Rng(seed).bits();
  for (const char letter : std::string(test->test_suite_name()) + test->name())
    hash = Rng(hash + letter).bits();
  return hash;
}

}  // namespace

int64_t environment_number(const char* name, int64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : otherwise;
}

int64_t scaled(int64_t size) { return std::min(size, std::max<int64_t>(size * effort() / 100, 1 << 17)); }

void for_each_case(int64_t count, const std::function<void(Rng&, int64_t)>& body) {
  const int64_t seed = environment_number("STREW_TEST_SEED", 0);
  const int64_t only = environment_number("STREW_TEST_CASE", -1);
  const int64_t runs = std::max<int64_t>(count * effort() / 100, 1);
  const uint64_t base = test_seed(seed);
  for (int64_t run = 0; run < runs && !testing::Test::HasFailure(); ++run) {
    if (only >= 0 && run != only) continue;
    SCOPED_TRACE(testing::Message() << "STREW_TEST_SEED=" << seed << " STREW_TEST_EFFORT=" << effort()
                                    << " STREW_TEST_CASE=" << run);
    Rng rng(Rng(base + run).bits());
    body(rng, runs < count ? rng.below(count) : run % count);
  }
}

}  // namespace strew::test
