#include "fuzz/claims.h"

#include <algorithm>
#include <bit>
#include <span>

namespace strew::test {
namespace {

long double product(std::span<const int64_t> extents) {
  long double size = 1;
  for (const int64_t extent : extents) size *= extent;
  return size;
}

}  // namespace

Claim claim_of(const Tensor& tensor) {
  constexpr long double kLimit = 0x1p58;
  const Shape& shape = tensor.shape();
  const unsigned bits = tensor.dtype().bits * tensor.dtype().lanes;
  if (shape.size() > STREW_MAX_RANK || (!shape.empty() && tensor.get()->shape == nullptr) || bits < 8 ||
      bits > 128 || !std::has_single_bit(bits)) {
    return Claim::kInvalid;
  }
  long double without_zeros = 1, low = 0, high = 1;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (shape[d] < 0) return Claim::kInvalid;
    without_zeros *= std::max<int64_t>(shape[d], 1);
    (tensor.strides()[d] < 0 ? low : high) += static_cast<long double>(tensor.strides()[d]) * (shape[d] - 1);
  }
  if (without_zeros >= kLimit) return Claim::kInvalid;
  if (product(shape) == 0) return Claim::kInside;
  const int64_t width = width_of(tensor.dtype());
  if ((high - low) * width >= kLimit || tensor.get()->data == nullptr) return Claim::kInvalid;

  const std::span<std::byte> bytes = tensor.storage()->bytes();
  const auto origin = static_cast<int64_t>(reinterpret_cast<uintptr_t>(origin_of(*tensor)) -
                                           reinterpret_cast<uintptr_t>(bytes.data()));
  return origin + low * width >= 0 && origin + high * width <= bytes.size() ? Claim::kInside
                                                                            : Claim::kOutside;
}

long double steps_of(const Call& call) {
  long double steps = is_indexed(call.op) ? product(call.inputs[1].shape()) : 0;
  if (call.op == Op::kMaskedSelect)
    steps = product(broadcast_shapes(call.inputs[0].shape(), call.inputs[1].shape()));
  if (call.op == Op::kScatterNd && !call.inputs[1].shape().empty()) {
    const std::span self(call.inputs[0].shape()), indices(call.inputs[1].shape());
    const long double slice = product(self.subspan(std::min<size_t>(indices.back(), self.size())));
    steps = std::max(steps, product(indices.first(indices.size() - 1)) * std::max(slice, 1.0L));
  }
  return std::max(steps, product(call.out.shape()));
}

bool overlaps_itself(const Tensor& tensor) {
  const std::span<std::byte> bytes = tensor.storage()->bytes();
  Bytes seen(bytes.size());
  std::byte* const marks = seen.data();
  const std::byte* const start = bytes.data();
  Cursor cursor(*tensor);
  for (int64_t left = tensor.size(); left > 0; --left) {
    std::byte& mark = marks[cursor.next() - start];
    if (mark != std::byte{0}) return true;
    mark = std::byte{1};
  }
  return false;
}

}  // namespace strew::test
