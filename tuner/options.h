#pragma once

#include <string>
#include <vector>

#include "tuner/files.h"

namespace strew::tuner {

// Paths are absolute, or empty where none was given.
struct Options {
  std::vector<std::string> ops;  // none means all
  Path workloads;
  std::string isa;  // empty means the best that the machine runs
  std::vector<int> threads{1, 0};
  Path from;
  Path out;
  bool resume = false;
  Path compare;
  bool autoscheduler = false;
  double minutes = 10;
  double margin = 0.03;
  unsigned timeout = 20;
  Path work;
  Path toolchain;
  std::vector<std::string> cmake_options;
  std::string run;
};

// Ends the program after --help, or a mistake.
Options parse_options(int argc, char** argv);

}  // namespace strew::tuner
