#include "standin/state.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

#include "standin/control.h"

namespace strew::standin {
namespace {

struct State {
  std::mutex mutex;
  bool is_initialized = false;
  std::optional<std::vector<DriverCall>> record;
  int64_t failing = -1;
  std::vector<std::string> misuses;
};

// Never destroyed, since the tests' own statics give their memory back late.
State& state = *new State;

__attribute__((destructor)) void fail_on_misuses_and_leaks() {
  if (state.misuses.empty() && live_allocations() == 0) return;
  std::fprintf(stderr, "stand-in driver: %zu misuses, and %ld allocations leaked\n", state.misuses.size(),
               live_allocations());
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

cuda::Context* current_context() { return context_stack().empty() ? nullptr : context_stack().back(); }

cuda::Result run(DriverCall call, const std::function<void()>& body) {
  const std::lock_guard lock(state.mutex);
  const std::string name = call.name;
  const bool fails = state.record && std::ssize(*state.record) == state.failing;
  if (state.record) state.record->push_back(std::move(call));
  try {
    if (!fails || name == "cuCtxPopCurrent_v2" || name == "cuMemFreeAsync") {
      state.is_initialized |= name == "cuInit";
      require(state.is_initialized, "cuInit was not called", cuda::kNotInitialized);
      body();
    }
  } catch (const Misuse& misuse) {
    state.misuses.push_back(name + ": " + misuse.what());
    std::fprintf(stderr, "stand-in driver: %s\n", state.misuses.back().c_str());
    return misuse.result;
  }
  if (!fails) return cuda::kSuccess;
  return name == "cuMemAllocFromPoolAsync" ? cuda::kOutOfMemory : cuda::kUnknown;
}

}  // namespace

cuda::Result enter(const char* name, const std::function<void()>& body) {
  return run({name, current_context(), false, nullptr}, body);
}

cuda::Result enter(const char* name, cuda::Stream* stream, const std::function<void(cuda::Stream&)>& body) {
  cuda::Context* context = current_context();
  return run({name, context, true, stream}, [&] {
    require(context != nullptr, "no context is current", cuda::kInvalidContext);
    if (stream == nullptr) require_no_capture();
    cuda::Stream& chosen = stream != nullptr ? *stream : context->default_stream;
    require(chosen.context == context, "the stream is of another context", cuda::kInvalidContext);
    body(chosen);
  });
}

std::vector<cuda::Context*>& context_stack() {
  // Never destroyed either: a thread's locals go before the statics that use them.
  thread_local auto* stack = new std::vector<cuda::Context*>;
  return *stack;
}

void record_calls(int64_t failing) {
  const std::lock_guard lock(state.mutex);
  state.record.emplace();
  state.failing = failing;
}

std::vector<DriverCall> stop_recording() {
  const std::lock_guard lock(state.mutex);
  return std::exchange(state.record, std::nullopt).value();
}

std::vector<std::string> take_misuses() {
  const std::lock_guard lock(state.mutex);
  return std::exchange(state.misuses, {});
}

}  // namespace strew::standin
