// The stand-in's objects, and the frame that each of its entry points runs in.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "driver_api.h"

namespace strew::cuda {

using Work = std::function<void()>;

struct Graph {
  std::vector<Work> work;
};

struct Stream {
  Context* context;
  std::vector<Work> waiting{};
  std::unique_ptr<Graph> capture{};
};

struct Context {
  int device;
  Stream default_stream{this};
};

}  // namespace strew::cuda

namespace strew::standin {

inline constexpr int kDevices = 2;

struct Misuse : std::runtime_error {
  Misuse(cuda::Result result, const std::string& what) : std::runtime_error(what), result(result) {}
  cuda::Result result;
};

inline void require(bool condition, const std::string& otherwise, cuda::Result result = cuda::kInvalidValue) {
  if (!condition) throw Misuse(result, otherwise);
}

// Runs `body` under the lock, records the call, and turns a Misuse into its result.
cuda::Result enter(const char* name, const std::function<void()>& body);
// The same for a call on a stream, which must belong to the current context. Null is the default stream.
cuda::Result enter(const char* name, cuda::Stream* stream, const std::function<void(cuda::Stream&)>& body);

std::vector<cuda::Context*>& context_stack();
void enqueue(cuda::Stream& stream, cuda::Work work);
// Refuses the call if any stream is being captured.
void require_no_capture();

}  // namespace strew::standin
