// The shapes of outputs, which the adapters must make or resize before they call an op.
#pragma once

#include <strew/strew.h>

#include <algorithm>
#include <initializer_list>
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

  // Selects into an empty output, which fails if any position is true, but still counts them.
  strew_status count(strew_context* context, const DLTensor* self, const DLTensor* mask) {
    int64_t zero = 0;
    DLTensor nowhere{nullptr, {kDLCPU, 0}, 1, self->dtype, &zero, nullptr, 0};
    const strew_status status = strew_masked_select(context, self, mask, &nowhere, &counter_);
    return status == STREW_OUTPUT_TOO_SMALL ? STREW_OK : status;
  }

  // masked_select's `count`, which sets extents().
  DLTensor* counter() { return &counter_; }
  std::span<const int64_t> extents() const { return {&count_, 1}; }

 private:
  int64_t count_ = 0;
  DLTensor counter_{&count_, {kDLCPU, 0}, 0, {kDLInt, 64, 1}, nullptr, nullptr, 0};
};

}  // namespace strew
