// Reads and checks the tensors that a caller describes.
#pragma once

#include "runtime/tensor.h"

namespace strew {

strew_status read_shape(const char* op, const char* name, const DLTensor* given, Shape& shape);
strew_status read_tensor(const char* op, const char* name, const DLTensor* given, Tensor& tensor);

// Refuses a tensor that two positions of share an element.
strew_status check_distinct_elements(const char* op, const Tensor& tensor);

// Widens `shape`, which is that of `whose`, so that `added` broadcasts to it.
strew_status broadcast_with(const char* op, const char* name, const Shape& added, const char* whose,
                            Shape& shape);

// Refuses a shape that is past the limit on elements.
strew_status check_size(const char* op, const char* name, const Shape& shape);

}  // namespace strew
