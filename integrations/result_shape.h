// The shapes of outputs, which the adapters must make or resize before they call an op.
#pragma once

#include <strew/strew.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <numeric>
#include <span>

namespace strew {

// Keeps a value that is too large for the C API's int32_t invalid, where a cast could make it valid.
inline int32_t saturate(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

// Arguments that have no result give rank 0. The op then refuses them, in a sentence that names them.
class ResultShape {
 public:
  // What `tensors` broadcast to.
  explicit ResultShape(std::initializer_list<const DLTensor*> tensors)
      : exists_(strew_broadcast_shape(tensors.begin(), saturate(std::ssize(tensors)), extents_, &rank_) ==
                STREW_OK) {}

  // `self` with its pads.
  ResultShape(const DLTensor* self, std::span<const int64_t> pads)
      : rank_(self->ndim),
        exists_(strew_constant_pad_shape(self, pads.data(), saturate(std::ssize(pads)), extents_) ==
                STREW_OK) {}

  bool exists() const { return exists_; }
  std::span<const int64_t> extents() const { return {extents_, static_cast<size_t>(exists_ ? rank_ : 0)}; }

 private:
  int64_t extents_[STREW_MAX_RANK];
  int32_t rank_ = 0;
  bool exists_;
};

// The shape of masked_select's result.
class Selection {
 public:
  Selection() = default;
  Selection(const Selection&) = delete;

  // Selects into a buffer, which is empty unless the tensors are small. If that fails for lack of room, it
  // still counts the true positions.
  strew_status count(strew_context* context, const DLTensor* self, const DLTensor* mask) {
    dtype_ = self->dtype;
    int64_t capacity = is_small(*self) && is_small(*mask) ? kSmall : 0;
    DLTensor buffer{packed_, {kDLCPU, 0}, 1, dtype_, &capacity, nullptr, 0};
    const strew_status status = strew_masked_select(context, self, mask, &buffer, &counter_);
    is_packed_ = status == STREW_OK;
    return status == STREW_OUTPUT_TOO_SMALL ? STREW_OK : status;
  }

  // Fills a dense `out` of extents() from that buffer. Returns false if the op must run again instead.
  bool deliver(const DLTensor& out) const {
    if (!is_packed_ || out.data == nullptr || std::memcmp(&out.dtype, &dtype_, sizeof dtype_) != 0)
      return false;
    std::memcpy(static_cast<char*>(out.data) + out.byte_offset, packed_,
                count_ * dtype_.bits * dtype_.lanes / 8);
    return true;
  }

  // masked_select's `count`, which sets extents().
  DLTensor* counter() { return &counter_; }
  std::span<const int64_t> extents() const { return {&count_, 1}; }

 private:
  static constexpr int64_t kSmall = 1024, kWidestElement = 16;

  static bool is_small(const DLTensor& tensor) {
    return std::accumulate(tensor.shape, tensor.shape + tensor.ndim, 1.0, [](double size, int64_t extent) {
             return size * static_cast<double>(extent);
           }) <= kSmall;
  }

  alignas(64) char packed_[kSmall * kWidestElement];
  DLDataType dtype_{};
  bool is_packed_ = false;
  int64_t count_ = 0;
  DLTensor counter_{&count_, {kDLCPU, 0}, 0, {kDLInt, 64, 1}, nullptr, nullptr, 0};
};

}  // namespace strew
