#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace strew::bench {

struct Options {
  std::string workloads;
  std::string peers;
  std::vector<int> threads;
  double seconds = 0.15;
  int64_t sweep = 0;
  uint64_t seed = 1;
  int64_t max_elements = int64_t{1} << 26;
  std::string save;
};

// Also gives Google Benchmark its flags. Exits after --help, or on a bad flag.
Options parse_options(int argc, char** argv);

}  // namespace strew::bench
