// Device memory, at addresses that the host cannot follow and that are never used twice.
#include "standin/memory.h"

#include <cstring>
#include <map>
#include <utility>

#include "standin/control.h"
#include "standin/state.h"

namespace strew::cuda {
struct Pool {
  int device;
};
}  // namespace strew::cuda

namespace strew::standin {
namespace {

constexpr cuda::Address kFirstAddress = cuda::Address{1} << 60;
constexpr cuda::Address kSpacing = cuda::Address{1} << 34;

struct Allocation {
  std::shared_ptr<Buffer> buffer;
  int device;
};

auto& allocations = *new std::map<cuda::Address, Allocation>;
cuda::Address next_address = kFirstAddress;

}  // namespace

Place locate(cuda::Address address, size_t bytes, const cuda::Stream& stream) {
  const cuda::Address nearest = (address + kSpacing / 2) / kSpacing * kSpacing;
  require(nearest >= kFirstAddress && nearest < next_address, "a pointer is not to device memory");
  const auto found = allocations.find(nearest);
  require(found != allocations.end(), "a pointer is to freed memory");
  const auto& [buffer, device] = found->second;
  require(device == stream.context->device, "a pointer is to another device's memory");
  const auto offset = static_cast<int64_t>(address - nearest);
  require(bytes == 0 || (offset >= 0 && offset + bytes <= buffer->size()),
          "a range is outside its allocation");
  return {buffer, offset};
}

int64_t live_allocations() { return std::ssize(allocations); }

}  // namespace strew::standin

namespace strew::cuda {
using namespace standin;

Result cuMemPoolCreate(Pool** pool, const PoolProperties* properties) {
  return enter(__func__, [&] {
    require_no_capture();
    const PoolProperties right{.device = properties->device};
    require(std::memcmp(properties, &right, sizeof right) == 0, "the pool is not a plain one on a device");
    require(right.device >= 0 && right.device < kDevices, "no such device");
    *pool = new Pool{right.device};
  });
}

Result cuMemPoolSetAttribute(Pool* pool, int attribute, void* value) {
  return enter(__func__, [&] {
    require(pool != nullptr && attribute == kReleaseThreshold && value != nullptr, "not a release threshold");
  });
}

Result cuMemAllocFromPoolAsync(Address* address, size_t bytes, Pool* pool, Stream* stream) {
  return enter(__func__, stream, [&](Stream& /*chosen*/) {
    require_no_capture();
    require(pool != nullptr && bytes > 0 && bytes < kSpacing / 2, "no pool, or no such size");
    *address = std::exchange(next_address, next_address + kSpacing);
    allocations[*address] = {std::make_shared<Buffer>(bytes), pool->device};
  });
}

// Work that is already on a stream keeps its buffers.
Result cuMemFreeAsync(Address address, Stream* stream) {
  return enter(__func__, stream, [&](Stream& /*chosen*/) {
    require_no_capture();
    require(allocations.erase(address) == 1, "the address is not that of a live allocation");
  });
}

Result cuMemsetD32Async(Address address, unsigned value, size_t words, Stream* stream) {
  return enter(__func__, stream, [&](Stream& chosen) {
    require(address % sizeof value == 0, "the address is misaligned");
    enqueue(chosen, [=, to = locate(address, words * sizeof value, chosen)] {
      to.buffer->write(to.offset, std::vector(words, value).data(), words * sizeof value);
    });
  });
}

// As from pageable memory, which the caller may reuse at once.
Result cuMemcpyHtoDAsync_v2(Address to, const void* from, size_t bytes, Stream* stream) {
  return enter(__func__, stream, [&](Stream& chosen) {
    require_no_capture();
    enqueue(chosen,
            [place = locate(to, bytes, chosen), copy = std::string(static_cast<const char*>(from), bytes)] {
              place.buffer->write(place.offset, copy.data(), copy.size());
            });
  });
}

Result cuMemcpyDtoHAsync_v2(void* to, Address from, size_t bytes, Stream* stream) {
  return enter(__func__, stream, [&](Stream& chosen) {
    require_no_capture();
    enqueue(chosen,
            [=, place = locate(from, bytes, chosen)] { place.buffer->read(place.offset, to, bytes); });
  });
}

}  // namespace strew::cuda
