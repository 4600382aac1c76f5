// Counts labels with a kernel that this project compiled from strew's scatter_matrix generator.
#include <HalideBuffer.h>

#include <cstdio>

#include "add_rows.h"

int main() {
  using Halide::Runtime::Buffer;
  int64_t labels[] = {2, 0, 2, 2};
  Buffer<int64_t> index(labels);
  Buffer<float> ones(1, 4), counts(1, 3);
  ones.fill(1);
  counts.fill(0);
  if (add_rows(index, ones, counts) != 0) return 1;
  std::printf("counts: %g %g %g\n", counts(0, 0), counts(0, 1), counts(0, 2));
  return counts(0, 0) == 1 && counts(0, 1) == 0 && counts(0, 2) == 3 ? 0 : 1;
}
