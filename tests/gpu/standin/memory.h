#pragma once

#include <memory>

#include "driver_api.h"
#include "standin/opencl.h"

namespace strew::standin {

struct Place {
  std::shared_ptr<Buffer> buffer;
  int64_t offset = 0;
};

// Where `bytes` at a device address lie. They must be inside one live allocation of the stream's device.
// With no bytes it may be just outside: a kernel can be given a pointer that its guard keeps it from
// following.
Place locate(cuda::Address address, size_t bytes, const cuda::Stream& stream);

}  // namespace strew::standin
