#include "runtime/tensor.h"

namespace strew {

char* Tensor::at(int64_t position) const {
  char* element = data;
  for (int i = rank - 1; i >= 0; position /= extent[i--]) element += position % extent[i] * stride[i];
  return element;
}

bool Tensor::same_layout(const Tensor& other) const {
  if (width != other.width || !(Shape::operator==(other))) return false;
  for (int i = 0; i < rank; ++i) {
    if (stride[i] != other.stride[i]) return false;
  }
  return true;
}

void Tensor::measure() {
  int64_t count = 1, below = 0, above = 0, gaps = 0;
  for (int i = rank - 1; i >= 0; count *= extent[i--]) {
    if (extent[i] <= 1) {
      stride[i] = 0;
      continue;
    }
    gaps |= stride[i] ^ (count * width);
    (stride[i] < 0 ? below : above) += stride[i] * (extent[i] - 1);
  }
  size = count;
  low = below;
  high = above + width;
  is_dense = gaps == 0;
}

void Tensor::narrow(int dim, int64_t first, int64_t count) {
  if (size > 0 && count > 0) data += first * stride[dim];
  extent[dim] = count;
  measure();
}

void Tensor::make_dense(void* memory) {
  data = static_cast<char*>(memory);
  int64_t step = width;
  for (int i = rank - 1; i >= 0; step *= extent[i--]) stride[i] = step;
  measure();
}

void Tensor::drop_repeats() {
  for (int i = 0; i < rank; ++i) {
    if (stride[i] == 0) extent[i] = std::min<int64_t>(extent[i], 1);
  }
  measure();
}

}  // namespace strew
