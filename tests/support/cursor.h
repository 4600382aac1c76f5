// Shapes, and row-major iteration over strided tensors.
#pragma once

#include <strew/strew.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace strew::test {

using Shape = std::vector<int64_t>;
using Bytes = std::vector<std::byte>;

int64_t element_count(const Shape& shape);
Shape row_major_strides(const Shape& shape);
Shape broadcast_shapes(const Shape& a, const Shape& b);
Shape concatenate(Shape front, const Shape& back);
// The coordinates of the element at a row-major position.
Shape unravel(int64_t position, const Shape& shape);
std::string to_text(const Shape& shape);

Shape shape_of(const DLTensor& tensor);
Shape strides_of(const DLTensor& tensor);
// The strides that stretch a tensor to `rank` dims: zero where it has no dim, or one of extent 1.
Shape broadcast_strides(const DLTensor& tensor, size_t rank);
// The address of the element whose coordinates are all zero.
std::byte* origin_of(const DLTensor& tensor);

// Yields the offsets of a strided shape in row-major order, and then starts again.
class Odometer {
 public:
  Odometer(const Shape& shape, const Shape& strides);

  int64_t next() {
    const int64_t current = offset_;
    for (int d = 0; d < rank_; ++d) {
      Wheel& wheel = wheels_[d];
      if (++wheel.position < wheel.extent) {
        offset_ += wheel.stride;
        break;
      }
      offset_ -= (wheel.extent - 1) * wheel.stride;
      wheel.position = 0;
    }
    return current;
  }

 private:
  struct Wheel {
    int64_t position, extent, stride;
  };
  std::array<Wheel, STREW_MAX_RANK> wheels_{};  // innermost first
  int rank_;
  int64_t offset_ = 0;
};

// Yields the addresses of a tensor's elements in row-major order.
class Cursor {
 public:
  explicit Cursor(const DLTensor& tensor) : Cursor(tensor, shape_of(tensor)) {}
  // Walks `shape`, which may broadcast the tensor or cover only its leading corner.
  Cursor(const DLTensor& tensor, const Shape& shape);

  std::byte* next() { return origin_ + odometer_.next() * width_; }

 private:
  std::byte* origin_;
  int64_t width_;
  Odometer odometer_;
};

// A tensor's elements as dense row-major bytes, and back.
Bytes pack(const DLTensor& tensor);
Bytes pack(const DLTensor& tensor, const Shape& shape);
void unpack(const Bytes& packed, const DLTensor& tensor);

}  // namespace strew::test
