// Seeded loops over cases. In the environment:
// - STREW_TEST_EFFORT is a percentage (default 100) that scales the cases, and below 100 the large sizes.
// - STREW_TEST_SEED draws other cases (default 0).
// - STREW_TEST_CASE runs only the case with that number, as a failure prints it.
#pragma once

#include <cstdint>
#include <functional>

#include "support/rng.h"

namespace strew::test {

int64_t environment_number(const char* name, int64_t otherwise);

// `size` at full effort, and less at a lower one, though still enough for threads to start.
int64_t scaled(int64_t size);

// Calls `body(rng, i)` for each i in [0, count): for a sample of them at a lower effort, and repeatedly at a
// higher one. Stops at the first failure.
void for_each_case(int64_t count, const std::function<void(Rng&, int64_t)>& body);

// Splits a case number into one choice from each of several lists, so that the cases cover their product.
class Choices {
 public:
  explicit Choices(int64_t number) : number_(number) {}

  int64_t next(int64_t count) {
    const int64_t choice = number_ % count;
    number_ /= count;
    return choice;
  }

 private:
  int64_t number_;
};

}  // namespace strew::test
