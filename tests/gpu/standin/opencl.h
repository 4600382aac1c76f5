// Buffers and kernels on the first OpenCL device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstddef>

#include <string>

#include "support/tensor.h"

namespace strew::standin {

// Starts as garbage. Its memory ends at a guard page, and starts at one if its size is in whole pages.
class Buffer {
 public:
  explicit Buffer(size_t size);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  size_t size() const { return size_; }
  cl_mem handle() const { return handle_; }
  void write(size_t offset, const void* from, size_t bytes);
  void read(size_t offset, void* to, size_t bytes) const;

 private:
  size_t size_;
  test::Storage storage_;
  cl_mem handle_;
};

using Extents = std::array<size_t, 3>;

class Program {
 public:
  Program(const std::string& source, const char* kernel);

  // These set the arguments of the next run, in order.
  void push(const void* value, size_t bytes);
  void push(const Buffer* buffer);
  void push_local(size_t bytes) { push(nullptr, bytes); }
  void run(const Extents& grid, const Extents& block);

 private:
  cl_kernel kernel_;
  cl_uint pushed_ = 0;
};

}  // namespace strew::standin
