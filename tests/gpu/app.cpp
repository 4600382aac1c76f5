#include "app.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <stdexcept>
#include <string>

#include "harness/context.h"

namespace strew::test {
using namespace cuda;

namespace {

Pool* current_pool() {
  static auto& pools = *new std::map<int, Pool*>;
  PoolProperties properties;
  require_ok(cuCtxGetDevice(&properties.device));
  Pool*& pool = pools[properties.device];
  if (pool == nullptr) {
    require_ok(cuMemPoolCreate(&pool, &properties));
    uint64_t keep_everything = UINT64_MAX;
    require_ok(cuMemPoolSetAttribute(pool, kReleaseThreshold, &keep_everything));
  }
  return pool;
}

}  // namespace

void require_ok(Result result) {
  if (result == kSuccess) return;
  const char* text = "unknown";
  cuGetErrorString(result, &text);
  throw std::runtime_error("CUDA error " + std::to_string(result) + ": " + text);
}

cuda::Context* primary_context(int device) {
  cuda::Context* context = nullptr;
  require_ok(cuInit(0));
  require_ok(cuDevicePrimaryCtxRetain(&context, device));
  return context;
}

cuda::Context* current_context() {
  cuda::Context* context = nullptr;
  require_ok(cuCtxGetCurrent(&context));
  return context;
}

InContext::InContext(cuda::Context* context) { require_ok(cuCtxPushCurrent_v2(context)); }

InContext::~InContext() {
  cuda::Context* popped = nullptr;
  cuCtxPopCurrent_v2(&popped);
}

test::Stream make_stream() {
  cuda::Stream* stream = nullptr;
  require_ok(cuStreamCreate(&stream, kNonBlockingStream));
  return {stream, cuStreamDestroy_v2};
}

DeviceMemory::DeviceMemory(size_t bytes, cuda::Stream* stream) : size_(bytes), stream_(stream) {
  require_ok(cuMemAllocFromPoolAsync(&address_, std::max<size_t>(bytes, 1), current_pool(), stream));
}

DeviceMemory::~DeviceMemory() { cuMemFreeAsync(address_, stream_); }

std::byte* DeviceMemory::data() const { return std::bit_cast<std::byte*>(address_); }

void DeviceMemory::upload(std::span<const std::byte> from, size_t offset) {
  if (!from.empty()) require_ok(cuMemcpyHtoDAsync_v2(address_ + offset, from.data(), from.size(), stream_));
}

void DeviceMemory::download(std::span<std::byte> to, size_t offset) const {
  if (!to.empty()) require_ok(cuMemcpyDtoHAsync_v2(to.data(), address_ + offset, to.size(), stream_));
  require_ok(cuStreamSynchronize(stream_));
}

StatusWord::StatusWord(strew_context* context, cuda::Stream* stream) : memory_(sizeof(int32_t), stream) {
  clear();
  require_ok(strew_context_set_cuda_status(context, reinterpret_cast<int32_t*>(memory_.data())));
}

void StatusWord::clear() { memory_.upload(std::array<std::byte, sizeof(int32_t)>{}); }

strew_status StatusWord::read() const {
  int32_t word = -1;
  memory_.download(std::as_writable_bytes(std::span(&word, 1)));
  return static_cast<strew_status>(word);
}

Arena::Arena(strew_context* context, size_t bytes, cuda::Stream* stream) : memory_(bytes, stream) {
  const auto allocate = [](void* arena, size_t wanted, size_t alignment) {
    return static_cast<Arena*>(arena)->allocate(wanted, alignment);
  };
  const auto release = [](void* arena, void* memory, size_t size, size_t /*alignment*/) {
    auto& taken = static_cast<Arena*>(arena)->taken_;
    if (!taken.empty() && taken.back().data() == memory && taken.back().size() == size) taken.pop_back();
  };
  require_ok(strew_context_set_cuda_allocator(context, allocate, release, this));
}

void* Arena::allocate(size_t bytes, size_t alignment) {
  void* start = taken_.empty() ? memory_.data() : taken_.back().data() + taken_.back().size();
  size_t left = memory_.data() + size() - static_cast<std::byte*>(start);
  if (std::align(alignment, bytes, start, left) == nullptr) return nullptr;
  return taken_.emplace_back(static_cast<std::byte*>(start), bytes).data();
}

CapturedGraph::CapturedGraph(cuda::Stream* stream, const std::function<void()>& work) : stream_(stream) {
  Graph* graph = nullptr;
  require_ok(cuStreamBeginCapture_v2(stream, kGlobalCapture));
  work();
  require_ok(cuStreamEndCapture(stream, &graph));
  require_ok(cuGraphInstantiateWithFlags(&executable_, graph, 0));
  require_ok(cuGraphDestroy(graph));
}

CapturedGraph::~CapturedGraph() { cuGraphExecDestroy(executable_); }

void CapturedGraph::launch() { require_ok(cuGraphLaunch(executable_, stream_)); }

}  // namespace strew::test
