// Makes the OpenCL C that Halide writes take its arguments, and fault, as a CUDA kernel does.
#pragma once

#include <string>
#include <vector>

namespace strew::standin {

struct Parameter {
  std::string name;
  std::string type;  // of the element, for a pointer
  size_t bytes;
  bool is_pointer;
};

inline constexpr const char* kAdaptedKernel = "adapted";

// The adapted kernel takes a word that it sets on a misaligned vector access, then each scalar as it is and
// each pointer as a buffer and a byte offset, and last the shared memory.
struct Adapted {
  std::string source;
  std::vector<Parameter> parameters;
};

Adapted adapt(const std::string& source, const std::string& kernel);

}  // namespace strew::standin
