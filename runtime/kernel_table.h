// Dispatch tables over the generated kernels, and the buffers that kernels take.
#pragma once

#include <HalideRuntime.h>

#include <initializer_list>

#include "runtime/dtypes.h"
#include "runtime/nest.h"

namespace strew {

using BufferArg = halide_buffer_t*;

// The variants of one kernel, by tier, element type and (with kReduces > 1) reduction. A tier that has no
// variant of its own takes that of the next one. Variants that were not built are null.
template <class Tier, int kTiers, int kReduces, class... Arguments>
class KernelTable {
 public:
  using Kernel = int (*)(Arguments...);
  struct Entry {
    Tier tier;
    Element element;
    Reduce reduce;
    Kernel kernel;
  };

  constexpr KernelTable() = default;
  // A variant's entries come best tier first.
  constexpr KernelTable(std::initializer_list<Entry> entries) {
    for (const Entry* entry = entries.end(); entry != entries.begin();) {
      --entry;
      for (int tier = 0; tier <= static_cast<int>(entry->tier); ++tier) {
        kernels_[tier][static_cast<int>(entry->element)][static_cast<int>(entry->reduce)] = entry->kernel;
      }
    }
  }

  Kernel find(int tier, Element element, Reduce reduce) const {
    return kernels_[tier][static_cast<int>(element)][static_cast<int>(reduce)];
  }

 private:
  Kernel kernels_[kTiers][kElementCount][kReduces] = {};
};

// A halide_buffer_t for the length of a kernel call. The kernels check nothing, and read only these fields.
template <int kDims>
class Buffer {
 public:
  explicit Buffer(const void* data) {
    raw_.host = static_cast<uint8_t*>(const_cast<void*>(data));
    raw_.dim = dims_;
  }
  Buffer(const void* data, int64_t extent, int64_t stride = 1) : Buffer(data) { set(0, extent, stride); }
  // The innermost loops of a nest, as the buffer's last `loops` dims.
  Buffer(const Nest& nest, int operand, int width, int loops = kDims) : Buffer(nest.data[operand]) {
    for (int i = 0; i < loops; ++i) {
      set(kDims - loops + i, nest.loops[i].extent, nest.loops[i].stride[operand] >> log2_width(width));
    }
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  Buffer& set(int dim, int64_t extent, int64_t stride) {
    dims_[dim] = {0, static_cast<int32_t>(extent), static_cast<int32_t>(stride)};
    return *this;
  }
  operator BufferArg() { return &raw_; }

 private:
  halide_buffer_t raw_;
  halide_dimension_t dims_[std::max(kDims, 1)];
};

}  // namespace strew
