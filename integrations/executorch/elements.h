// ExecuTorch's ten dtypes, and its conversions between them.
#pragma once

#include <dlpack/dlpack.h>
#include <strew/executorch.h>

namespace strew::et {

using executorch::aten::ScalarType;

// Has no bits for a dtype that is not one of the ten.
DLDataType to_dlpack(ScalarType type);

// The stock masked_fill casts its value, where the other stock kernels refuse one that overflows.
enum class Overflow { refuse, cast };

// Stores `value` as one element of `type`, or returns false.
bool store(const Scalar& value, ScalarType type, Overflow overflow, void* element);

// Converts the elements of `tensor` to `type`, keeping their order in memory.
void convert(const Tensor& tensor, ScalarType type, void* elements);

}  // namespace strew::et
