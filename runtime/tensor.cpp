#include "runtime/tensor.h"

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

}  // namespace

char* Tensor::at(int64_t position) const {
  char* element = data;
  for (int i = rank - 1; i >= 0; position /= extent[i--]) element += position % extent[i] * stride[i];
  return element;
}

bool Tensor::overlaps(const Tensor& other) const {
  const auto byte = [](const Tensor& tensor, int64_t offset) {
    return reinterpret_cast<uintptr_t>(tensor.data) + offset;
  };
  return size > 0 && other.size > 0 && byte(*this, low) < byte(other, other.high) &&
         byte(other, other.low) < byte(*this, high);
}

bool Tensor::same_view(const Tensor& other) const {
  if (data != other.data || width != other.width || !(Shape::operator==(other))) return false;
  for (int i = 0; i < rank; ++i) {
    if (stride[i] != other.stride[i]) return false;
  }
  return true;
}

void Tensor::measure() {
  size = 1;
  low = 0;
  high = width;
  for (int i = 0; i < rank; ++i) {
    size *= extent[i];
    if (extent[i] <= 1) stride[i] = 0;
    (stride[i] < 0 ? low : high) += stride[i] * (extent[i] - 1);
  }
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

void Tensor::ensure_rank() {
  if (rank > 0) return;
  rank = 1;
  extent[0] = 1;
  stride[0] = 0;
}

void Tensor::drop_repeats() {
  for (int i = 0; i < rank; ++i) {
    if (stride[i] == 0) extent[i] = std::min<int64_t>(extent[i], 1);
  }
  measure();
}

strew_status read_shape(const char* op, const char* name, const DLTensor* given, Tensor& tensor) {
  if (given == nullptr) return fail(op, STREW_INVALID_ARGUMENT, "%s is NULL", name);
  if (given->ndim < 0 || given->ndim > STREW_MAX_RANK) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s has rank %d, outside 0 to %d", name, given->ndim,
                STREW_MAX_RANK);
  }
  if (given->ndim > 0 && given->shape == nullptr) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s has rank %d, but its shape is NULL", name, given->ndim);
  }
  tensor.name = name;
  tensor.rank = given->ndim;
  tensor.dtype = given->dtype;
  tensor.device = given->device;
  for (int i = 0; i < tensor.rank; ++i) tensor.extent[i] = given->shape[i];
  STREW_TRY(check_size(op, name, tensor));
  tensor.size = 1;
  for (int i = 0; i < tensor.rank; ++i) tensor.size *= tensor.extent[i];
  return STREW_OK;
}

strew_status read_tensor(const char* op, const char* name, const DLTensor* given, Tensor& tensor) {
  STREW_TRY(read_shape(op, name, given, tensor));
  const unsigned bits = unsigned{given->dtype.bits} * given->dtype.lanes;
  if (bits < 8 || bits > 128 || (bits & (bits - 1)) != 0) {
    return fail(op, STREW_UNSUPPORTED, "%s has dtype %s, but elements must be 1, 2, 4, 8 or 16 bytes wide",
                name, Text(given->dtype).c_str());
  }
  tensor.width = static_cast<int>(bits / 8);
  const int alignment = std::max(1, given->dtype.bits / (given->dtype.code == kDLComplex ? 16 : 8));
  tensor.unit = std::min(tensor.width, 8);
  tensor.alignment = alignment;
  const uintptr_t address = reinterpret_cast<uintptr_t>(given->data) + given->byte_offset;
  tensor.data = std::bit_cast<char*>(address);
  tensor.low = 0;
  tensor.high = tensor.width;

  int64_t dense = 1;
  for (int i = tensor.rank - 1; i >= 0; dense *= tensor.extent[i--]) {
    tensor.stride[i] = 0;
    if (tensor.extent[i] == 1 || tensor.size == 0) continue;
    int64_t reach = 0;
    const bool fits =
        multiply_within_span(given->strides ? given->strides[i] : dense, tensor.width, tensor.stride[i]) &&
        multiply_within_span(tensor.stride[i], tensor.extent[i] - 1, reach);
    if (fits) (reach < 0 ? tensor.low : tensor.high) += reach;
    if (!fits || tensor.high - tensor.low >= Tensor::kMaxSpan) {
      return fail(op, STREW_INVALID_ARGUMENT, "%s, with shape %s and strides %s, spans more than 2^58 bytes",
                  name, tensor.text().c_str(),
                  Text(given->strides, given->strides ? tensor.rank : 0).c_str());
    }
  }
  if (tensor.size == 0) return STREW_OK;

  if (given->data == nullptr) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s has %lld elements, but its data is NULL", name,
                lld(tensor.size));
  }
  if ((address & (alignment - 1)) != 0) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s starts at %p, which is not aligned to %d bytes as %s needs",
                name, static_cast<void*>(tensor.data), alignment, Text(given->dtype).c_str());
  }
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

strew_status broadcast_with(const char* op, const Tensor& tensor, const char* whose, Shape& shape) {
  const int shared = std::min(shape.rank, tensor.rank);
  for (int i = 1; i <= shared; ++i) {
    const int64_t have = shape.extent[shape.rank - i], want = tensor.extent[tensor.rank - i];
    if (have != want && have != 1 && want != 1) {
      return fail(op, STREW_INVALID_ARGUMENT,
                  "%s has shape %s, which does not broadcast with the shape %s of %s", tensor.name,
                  tensor.text().c_str(), shape.text().c_str(), whose);
    }
  }
  const int rank = std::max(shape.rank, tensor.rank);
  for (int i = 1; i <= rank; ++i) {
    const int64_t have = i <= shape.rank ? shape.extent[shape.rank - i] : 1;
    shape.extent[rank - i] = have == 1 && i <= tensor.rank ? tensor.extent[tensor.rank - i] : have;
  }
  shape.rank = rank;
  return check_size(op, "the result", shape);
}

}  // namespace strew
