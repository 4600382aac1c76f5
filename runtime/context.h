#pragma once

#include "strew/strew.h"

namespace strew {

struct Allocation {
  char* memory;
  int64_t bytes;
};

struct Allocator {
  strew_allocate allocate = nullptr;
  strew_release release = nullptr;
  void* user = nullptr;
};

}  // namespace strew

// Zero in any field means the default.
struct strew_context {
  int32_t threads = 0;
  strew_parallel_for parallel_for = nullptr;
  void* parallel_for_user = nullptr;
  strew::Allocator allocator, cuda_allocator;
  void* cuda_stream = nullptr;
  int32_t* cuda_status = nullptr;
};
