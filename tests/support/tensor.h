// Strided tensors that own their memory, which lies between two guard pages.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/cursor.h"
#include "support/dtype.h"

namespace strew::test {

// Whole pages between two inaccessible ones. Pages that are never touched cost no memory.
class Storage {
 public:
  explicit Storage(size_t size);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

struct Layout {
  Shape strides{};             // in elements; empty means row-major
  bool null_pointers = false;  // describe row-major strides, no dims and no data by NULL
  bool flush_to_end = true;    // else the first byte follows a guard page
  int64_t margin = 0;          // bytes between the tensor and that guard page
  uint64_t byte_offset = 0;
  bool poison = true;  // off for tensors too large to touch in full, which then start as zeros
};

// A handle: copies share one descriptor, and views share the storage. The default stands for NULL.
class Tensor {
 public:
  Tensor() = default;
  Tensor(DLDataType dtype, const Shape& shape, const Layout& layout = {});
  // A row-major tensor of a reducible type. One value fills it.
  static Tensor of(DLDataType dtype, const Shape& shape, const std::vector<double>& values);

  DLTensor* get() const { return state_ ? &state_->descriptor : nullptr; }
  const DLTensor& operator*() const { return state_->descriptor; }
  Storage* storage() const { return state_ ? state_->storage.get() : nullptr; }
  DLDataType dtype() const { return state_->descriptor.dtype; }
  const Shape& shape() const { return state_->shape; }
  const Shape& strides() const { return state_->strides; }
  int64_t size() const { return element_count(shape()); }
  // Bytes from the lowest element to the end of the highest.
  int64_t span() const;
  // The element at a row-major position.
  std::byte* at(int64_t position) const;
  std::vector<double> values() const;
  std::string describe() const;

  // `shift` moves the origin, in elements.
  Tensor view(const Shape& shape, const Shape& strides, int64_t shift = 0) const;
  Tensor expand(const Shape& shape) const;
  Tensor permute(const Shape& order) const;
  Tensor narrow(size_t dim, int64_t start, int64_t length) const;
  Tensor flip(size_t dim) const;
  // Copies the elements into `target`, which they are broadcast to, and returns it.
  Tensor copy_to(const Tensor& target) const;
  Tensor clone() const { return copy_to(Tensor(dtype(), shape())); }
  // A copy with the same strides, whose lowest byte is `offset` bytes into `storage`.
  Tensor copy_into(const std::shared_ptr<Storage>& storage, int64_t offset) const;

 private:
  struct State {
    std::shared_ptr<Storage> storage;
    Shape shape, strides;
    DLTensor descriptor;
  };

  Tensor(std::shared_ptr<Storage> storage, std::byte* origin, DLDataType dtype, const Shape& shape,
         const Shape& strides);

  std::shared_ptr<State> state_;
};

}  // namespace strew::test
