#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/errors.h"

namespace strew {

struct Shape {
  int rank;
  int64_t extent[STREW_MAX_RANK];

  bool operator==(const Shape& other) const {
    if (rank != other.rank) return false;
    for (int i = 0; i < rank; ++i) {
      if (extent[i] != other.extent[i]) return false;
    }
    return true;
  }
  int64_t elements() const {
    int64_t count = 1;
    for (int i = 0; i < rank; ++i) count *= extent[i];
    return count;
  }
  bool broadcasts_to(const Shape& other) const {
    if (rank > other.rank) return false;
    for (int i = 0; i < rank; ++i) {
      if (extent[i] != other.extent[other.rank - rank + i] && extent[i] != 1) return false;
    }
    return true;
  }
  Text text() const { return {extent, rank}; }
};

// A DLTensor that has been checked: its size and its span in bytes are below kMaxSpan.
struct Tensor : Shape {
  static constexpr int64_t kMaxSpan = int64_t{1} << 58;

  const char* name;
  char* data;                      // the first element
  int64_t stride[STREW_MAX_RANK];  // in bytes, and zero where the extent is 1
  int64_t size;                    // in elements
  int64_t low, high;               // the bytes that it spans, from `data`
  DLDataType dtype;
  DLDevice device;
  int width, alignment;
  bool is_dense;  // row-major, with no gaps

  // What a kernel moves at once: at most 8 bytes, and on a GPU no more than the alignment. A wider element is
  // a short innermost loop of these.
  int unit;

  // The element at a row-major position.
  char* at(int64_t position) const;
  bool overlaps(const Tensor& other) const {
    const auto first = reinterpret_cast<uintptr_t>(data),
               other_first = reinterpret_cast<uintptr_t>(other.data);
    return first + low < other_first + other.high && other_first + other.low < first + high && size > 0 &&
           other.size > 0;
  }
  bool same_view(const Tensor& other) const { return data == other.data && same_layout(other); }
  bool same_layout(const Tensor& other) const;

  // Recomputes the size and span after the extents or strides have been edited.
  void measure();
  // Keeps `count` positions of a dim, from `first`.
  void narrow(int dim, int64_t first, int64_t count);
  // Points at `memory`, with row-major strides.
  void make_dense(void* memory);
  // Gives a 0-d tensor the shape [1].
  void ensure_rank() {
    if (rank > 0) return;
    rank = 1;
    extent[0] = 1;
    stride[0] = 0;
  }
  // Cuts each dim that only repeats its data down to an extent of 1.
  void drop_repeats();
};

}  // namespace strew
