#include "runtime/arguments.h"

#include <bit>
#include <cstdlib>

namespace strew {
namespace {

bool multiply_within_span(int64_t a, int64_t b, int64_t& product) {
  return !__builtin_mul_overflow(a, b, &product) && product < Tensor::kMaxSpan && product > -Tensor::kMaxSpan;
}

struct Axis {
  int64_t last, stride, reach;  // `reach` is how far this axis and the finer ones can move an address
};

// Whether steps along the first `count` axes, forwards or back, can add up to `distance`. Unless `moved`,
// some step must be taken. `budget` bounds a search that is exponential for contrived strides.
bool reachable(const Axis* axes, int count, int64_t distance, bool moved, int64_t& budget) {
  if (count == 0) return moved && distance == 0;
  const Axis& axis = axes[count - 1];
  const int64_t finer = count > 1 ? axes[count - 2].reach : 0;
  const int64_t first = std::max(moved ? -axis.last : 0, (distance - finer) / axis.stride);
  const int64_t last = std::min(axis.last, (distance + finer) / axis.stride);
  for (int64_t steps = first; steps <= last && --budget > 0; ++steps) {
    if (reachable(axes, count - 1, distance - steps * axis.stride, moved || steps != 0, budget)) return true;
  }
  return false;
}

// Extents, sizes and strides below this cannot take a tensor past Tensor::kMaxSpan.
constexpr uint64_t kPlainlySafe = uint64_t{1} << 24;

bool has_shape(const DLTensor* given) {
  return given != nullptr && static_cast<uint32_t>(given->ndim) <= STREW_MAX_RANK &&
         (given->shape != nullptr || given->ndim == 0);
}

// The messages are built out of line, which keeps their buffers and registers off every call's path.

[[gnu::noinline]] strew_status fail_without_shape(const char* op, const char* name, const DLTensor* given) {
  if (given == nullptr) return fail(op, STREW_INVALID_ARGUMENT, "%s is NULL", name);
  if (given->ndim < 0 || given->ndim > STREW_MAX_RANK) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s has rank %d, outside 0 to %d", name, given->ndim,
                STREW_MAX_RANK);
  }
  return fail(op, STREW_INVALID_ARGUMENT, "%s has rank %d, but its shape is NULL", name, given->ndim);
}

[[gnu::noinline]] strew_status fail_width(const char* op, const char* name, DLDataType dtype) {
  return fail(op, STREW_UNSUPPORTED, "%s has dtype %s, but elements must be 1, 2, 4, 8 or 16 bytes wide",
              name, Text(dtype).c_str());
}

bool spans_too_much(const DLTensor& given, const Tensor& tensor) {
  int64_t span = tensor.width, dense = 1;
  for (int i = tensor.rank - 1; i >= 0; dense *= tensor.extent[i--]) {
    int64_t stride = 0, reach = 0;
    if (tensor.extent[i] == 1) continue;
    if (!multiply_within_span(given.strides ? given.strides[i] : dense, tensor.width, stride) ||
        !multiply_within_span(stride, tensor.extent[i] - 1, reach)) {
      return true;
    }
    span += std::abs(reach);
    if (span >= Tensor::kMaxSpan) return true;
  }
  return false;
}

bool is_aligned(const Tensor& tensor) {
  return (reinterpret_cast<uintptr_t>(tensor.data) & (tensor.alignment - 1)) == 0;
}

// The exact checks, for a tensor that is empty, large, reversed or wrong.
[[gnu::noinline]] strew_status check_unusual(const char* op, const DLTensor& given, Tensor& tensor) {
  const char* name = tensor.name;
  STREW_TRY(check_size(op, name, tensor));
  if (std::count(tensor.extent, tensor.extent + tensor.rank, 0) > 0) {
    std::fill_n(tensor.stride, tensor.rank, 0);
    tensor.measure();
    return STREW_OK;
  }
  if (spans_too_much(given, tensor)) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s, with shape %s and strides %s, spans more than 2^58 bytes",
                name, tensor.text().c_str(), Text(given.strides, given.strides ? tensor.rank : 0).c_str());
  }
  tensor.measure();
  if (given.data == nullptr) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s has %lld elements, but its data is NULL", name,
                lld(tensor.size));
  }
  if (is_aligned(tensor)) return STREW_OK;
  return fail(op, STREW_INVALID_ARGUMENT, "%s starts at %p, which is not aligned to %d bytes as %s needs",
              name, static_cast<void*>(tensor.data), tensor.alignment, Text(given.dtype).c_str());
}

}  // namespace

strew_status read_shape(const char* op, const char* name, const DLTensor* given, Shape& shape) {
  if (!has_shape(given)) return fail_without_shape(op, name, given);
  shape.rank = given->ndim;
  std::copy_n(given->shape, shape.rank, shape.extent);
  return check_size(op, name, shape);
}

strew_status read_tensor(const char* op, const char* name, const DLTensor* given, Tensor& tensor) {
  if (!has_shape(given)) return fail_without_shape(op, name, given);
  const DLDataType dtype = given->dtype;
  const unsigned bits = unsigned{dtype.bits} * dtype.lanes;
  if (bits < 8 || bits > 128 || (bits & (bits - 1)) != 0) return fail_width(op, name, dtype);
  const uint64_t width = bits / 8;
  tensor.name = name;
  tensor.rank = given->ndim;
  tensor.dtype = dtype;
  tensor.device = given->device;
  tensor.width = static_cast<int>(width);
  tensor.unit = std::min(tensor.width, 8);
  tensor.alignment = std::max(1, dtype.bits >> (dtype.code == kDLComplex ? 4 : 3));
  tensor.data = std::bit_cast<char*>(reinterpret_cast<uintptr_t>(given->data) + given->byte_offset);

  // The arithmetic may wrap, but then `largest` shows it.
  uint64_t size = 1, largest = 0, gaps = 0;
  const int64_t *extents = given->shape, *steps = given->strides;
  for (int64_t i = given->ndim - 1; i >= 0; --i) {
    const uint64_t extent = tensor.extent[i] = extents[i];
    tensor.stride[i] = 0;
    if (extent == 1) continue;
    const uint64_t step = steps != nullptr ? steps[i] : size;
    tensor.stride[i] = static_cast<int64_t>(step * width);
    gaps |= step ^ size;
    size *= extent;
    largest |= (extent - 1) | step | size;
  }
  if (largest >= kPlainlySafe || given->data == nullptr || !is_aligned(tensor))
    return check_unusual(op, *given, tensor);
  tensor.size = static_cast<int64_t>(size);
  tensor.low = 0;
  tensor.high = static_cast<int64_t>(size * width);
  tensor.is_dense = true;
  if (gaps != 0) tensor.measure();
  return STREW_OK;
}

strew_status check_distinct_elements(const char* op, const Tensor& tensor) {
  if (tensor.size == 0) return STREW_OK;
  Axis axes[STREW_MAX_RANK];
  int count = 0;
  for (int i = tensor.rank - 1; i >= 0; --i) {
    if (tensor.extent[i] == 1) continue;
    const Axis axis{tensor.extent[i] - 1, std::abs(tensor.stride[i]), 0};
    int at = count++;
    for (; at > 0 && axes[at - 1].stride > axis.stride; --at) axes[at] = axes[at - 1];
    axes[at] = axis;
  }
  bool nested = true;
  int64_t reach = 0;
  for (int i = 0; i < count; ++i) {
    nested = nested && axes[i].stride > reach;
    axes[i].reach = reach += axes[i].stride * axes[i].last;
  }
  if (nested) return STREW_OK;

  int64_t budget = int64_t{1} << 24;
  const bool shared = axes[0].stride == 0 || tensor.size > reach / tensor.width + 1 ||
                      reachable(axes, count, 0, false, budget);
  if (!shared && budget > 0) return STREW_OK;
  int64_t strides[STREW_MAX_RANK];
  for (int i = 0; i < tensor.rank; ++i) strides[i] = tensor.stride[i] / tensor.width;
  return fail(op, shared ? STREW_INVALID_ARGUMENT : STREW_UNSUPPORTED, "%s, with shape %s and strides %s, %s",
              tensor.name, tensor.text().c_str(), Text(strides, tensor.rank).c_str(),
              shared ? "overlaps itself" : "interleaves its dims too intricately to rule out overlap");
}

strew_status check_size(const char* op, const char* name, const Shape& shape) {
  int64_t without_zeros = 1;
  for (int i = 0; i < shape.rank; ++i) {
    const int64_t extent = shape.extent[i];
    if (extent >= 0 && multiply_within_span(without_zeros, std::max<int64_t>(extent, 1), without_zeros))
      continue;
    return fail(op, STREW_INVALID_ARGUMENT, "%s has shape %s, %s", name, shape.text().c_str(),
                extent < 0 ? "with a negative extent" : "which is too large: the limit is 2^58 elements");
  }
  return STREW_OK;
}

strew_status broadcast_with(const char* op, const char* name, const Shape& added, const char* whose,
                            Shape& shape) {
  const int shared = std::min(shape.rank, added.rank);
  for (int i = 1; i <= shared; ++i) {
    const int64_t have = shape.extent[shape.rank - i], want = added.extent[added.rank - i];
    if (have != want && have != 1 && want != 1) {
      return fail(op, STREW_INVALID_ARGUMENT,
                  "%s has shape %s, which does not broadcast with the shape %s of %s", name,
                  added.text().c_str(), shape.text().c_str(), whose);
    }
  }
  const int rank = std::max(shape.rank, added.rank);
  for (int i = 1; i <= rank; ++i) {
    const int64_t have = i <= shape.rank ? shape.extent[shape.rank - i] : 1;
    shape.extent[rank - i] = have == 1 && i <= added.rank ? added.extent[added.rank - i] : have;
  }
  shape.rank = rank;
  return check_size(op, "the result", shape);
}

}  // namespace strew
