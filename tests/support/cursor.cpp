#include "support/cursor.h"

#include <algorithm>

#include "support/dtype.h"

namespace strew::test {

int64_t element_count(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

Shape row_major_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t d = shape.size(); d > 1; --d)
    strides[d - 2] = strides[d - 1] * std::max<int64_t>(shape[d - 1], 1);
  return strides;
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shapes(b, a);
  Shape shape = a;
  for (size_t d = 0; d < b.size(); ++d) {
    if (b[d] != 1) shape[a.size() - b.size() + d] = b[d];
  }
  return shape;
}

Shape concatenate(Shape front, const Shape& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Shape unravel(int64_t position, const Shape& shape) {
  Shape coordinates(shape.size());
  for (size_t d = shape.size(); d-- > 0; position /= shape[d]) coordinates[d] = position % shape[d];
  return coordinates;
}

std::string to_text(const Shape& shape) {
  std::string text = "[";
  for (size_t d = 0; d < shape.size(); ++d) text.append(d == 0 ? "" : ", ").append(std::to_string(shape[d]));
  return text + "]";
}

Shape shape_of(const DLTensor& tensor) { return {tensor.shape, tensor.shape + tensor.ndim}; }

Shape strides_of(const DLTensor& tensor) {
  if (tensor.strides == nullptr) return row_major_strides(shape_of(tensor));
  return {tensor.strides, tensor.strides + tensor.ndim};
}

Shape broadcast_strides(const DLTensor& tensor, size_t rank) {
  const Shape own = strides_of(tensor);
  Shape strides(rank, 0);
  for (size_t back = 1; back <= std::min(rank, own.size()); ++back) {
    if (tensor.shape[own.size() - back] != 1) strides[rank - back] = own[own.size() - back];
  }
  return strides;
}

std::byte* origin_of(const DLTensor& tensor) {
  return static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
}

Odometer::Odometer(const Shape& shape, const Shape& strides) : rank_(static_cast<int>(shape.size())) {
  for (int d = 0; d < rank_; ++d) wheels_.at(rank_ - 1 - d) = {0, shape[d], strides[d]};
}

Cursor::Cursor(const DLTensor& tensor, const Shape& shape)
    : origin_(origin_of(tensor)),
      width_(width_of(tensor.dtype)),
      odometer_(shape, broadcast_strides(tensor, shape.size())) {}

Bytes pack(const DLTensor& tensor) { return pack(tensor, shape_of(tensor)); }

Bytes pack(const DLTensor& tensor, const Shape& shape) {
  const int64_t width = width_of(tensor.dtype);
  Bytes packed(element_count(shape) * width);
  Cursor cursor(tensor, shape);
  for (size_t at = 0; at < packed.size(); at += width) copy_element(&packed[at], cursor.next(), width);
  return packed;
}

void unpack(const Bytes& packed, const DLTensor& tensor) {
  const int64_t width = width_of(tensor.dtype);
  Cursor cursor(tensor);
  for (size_t at = 0; at < packed.size(); at += width) copy_element(cursor.next(), &packed[at], width);
}

}  // namespace strew::test
