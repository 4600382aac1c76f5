// Kinds of problem, each aimed at the paths that a planner might give it.
#pragma once

#include <vector>

#include "support/problem.h"

namespace strew::test {

struct Family {
  const char* name;
  int64_t cases;
  // Narrows a random problem to case `i` of the family.
  void (*narrow)(Problem& problem, Rng& rng, int64_t i);

  Problem problem(Rng& rng, Op op, int64_t i) const;
};

std::vector<Family> families_of(Op op);

// A case from any of the op's families, with `min_size` to `max_size` elements and no fault.
Problem sample_problem(Rng& rng, Op op, int64_t min_size, int64_t max_size);

}  // namespace strew::test
