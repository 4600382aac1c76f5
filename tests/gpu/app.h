// What an app brings to a CUDA call: a context, a stream, device memory and graphs. Errors throw.
#pragma once

#include <strew/strew.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "driver_api.h"

namespace strew::test {

void require_ok(cuda::Result result);

cuda::Context* primary_context(int device = 0);
cuda::Context* current_context();

// Makes a context current for a scope.
class InContext {
 public:
  explicit InContext(cuda::Context* context = primary_context());
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext();
};

// A stream of the current context, which does not wait for the default one.
using Stream = std::unique_ptr<cuda::Stream, decltype(&cuda::cuStreamDestroy_v2)>;
Stream make_stream();

// On the current context's device. Its life and its copies are ordered on `stream`.
class DeviceMemory {
 public:
  DeviceMemory(size_t bytes, cuda::Stream* stream);
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  std::byte* data() const;
  size_t size() const { return size_; }
  void upload(std::span<const std::byte> from, size_t offset = 0);
  // Waits for the stream.
  void download(std::span<std::byte> to, size_t offset = 0) const;

 private:
  size_t size_;
  cuda::Stream* stream_;
  cuda::Address address_ = 0;
};

// A word on the device, set as a context's status word.
class StatusWord {
 public:
  StatusWord(strew_context* context, cuda::Stream* stream);

  void clear();
  // Waits for the stream.
  strew_status read() const;

 private:
  DeviceMemory memory_;
};

// A context's device scratch from one block, as an app that captures graphs would give it.
class Arena {
 public:
  Arena(strew_context* context, size_t bytes, cuda::Stream* stream);

  size_t size() const { return memory_.size(); }
  // Whether everything was released, and in reverse order.
  bool is_empty() const { return taken_.empty(); }

 private:
  void* allocate(size_t bytes, size_t alignment);

  DeviceMemory memory_;
  std::vector<std::span<std::byte>> taken_;
};

// What `work` puts on the stream, under CUDA's strictest capture mode.
class CapturedGraph {
 public:
  CapturedGraph(cuda::Stream* stream, const std::function<void()>& work);
  CapturedGraph(const CapturedGraph&) = delete;
  CapturedGraph& operator=(const CapturedGraph&) = delete;
  ~CapturedGraph();

  void launch();

 private:
  cuda::Stream* stream_;
  cuda::Graph* executable_ = nullptr;
};

}  // namespace strew::test
