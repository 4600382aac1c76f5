#include "support/tensor.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace strew::test {
namespace {

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

// Bytes below the origin, and bytes in all.
struct Reach {
  int64_t below = 0, span = 0;
};

Reach reach_of(DLDataType dtype, const Shape& shape, const Shape& strides) {
  if (element_count(shape) == 0) return {};
  Reach reach{0, width_of(dtype)};
  for (size_t d = 0; d < shape.size(); ++d) {
    const int64_t distance = (shape[d] - 1) * strides[d] * width_of(dtype);
    reach.below += std::max<int64_t>(-distance, 0);
    reach.span += std::abs(distance);
  }
  return reach;
}

// Depends on the address, so that a gap copied from another tensor shows as a change.
void poison(std::span<std::byte> bytes) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
    const uint64_t word = reinterpret_cast<uintptr_t>(&bytes[at]) * 0x9E3779B97F4A7C15 | 0x8181818181818181;
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

}  // namespace

Storage::Storage(size_t size) {
  const size_t page = page_size();
  size = (size + page - 1) / page * page;
  void* mapping =
      mmap(nullptr, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  bytes_ = {static_cast<std::byte*>(mapping) + page, size};
  if (size != 0 && mprotect(bytes_.data(), size, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(), "mprotect");
  }
}

Storage::~Storage() { munmap(bytes_.data() - page_size(), bytes_.size() + 2 * page_size()); }

Tensor::Tensor(std::shared_ptr<Storage> storage, std::byte* origin, DLDataType dtype, const Shape& shape,
               const Shape& strides)
    : state_(std::make_shared<State>(State{std::move(storage), shape, strides, {}})) {
  state_->descriptor = {origin, {kDLCPU, 0},          static_cast<int32_t>(shape.size()),
                        dtype,  state_->shape.data(), state_->strides.data(),
                        0};
}

Tensor::Tensor(DLDataType dtype, const Shape& shape, const Layout& layout) {
  const Shape strides = layout.strides.empty() ? row_major_strides(shape) : layout.strides;
  const Reach reach = reach_of(dtype, shape, strides);
  const auto storage = std::make_shared<Storage>(reach.span + layout.margin);
  const std::span<std::byte> bytes = storage->bytes();
  if (layout.poison) poison(bytes);
  const int64_t start = layout.flush_to_end ? std::ssize(bytes) - layout.margin - reach.span : layout.margin;
  *this = Tensor(storage, bytes.data() + start + reach.below - layout.byte_offset, dtype, shape, strides);

  get()->byte_offset = layout.byte_offset;
  if (!layout.null_pointers) return;
  if (strides == row_major_strides(shape)) get()->strides = nullptr;
  if (size() == 0) {
    get()->data = nullptr;
    get()->byte_offset = 0;
  }
}

Tensor Tensor::of(DLDataType dtype, const Shape& shape, const std::vector<double>& values) {
  Tensor tensor(dtype, shape);
  const int64_t size = tensor.size();
  if (values.size() != 1 && std::ssize(values) != size) throw std::invalid_argument("wrong number of values");
  Cursor cursor(*tensor);
  for (int64_t i = 0; i < size; ++i) store_number(dtype, cursor.next(), values[values.size() == 1 ? 0 : i]);
  return tensor;
}

int64_t Tensor::span() const { return reach_of(dtype(), shape(), strides()).span; }

std::byte* Tensor::at(int64_t position) const {
  int64_t offset = 0;
  const Shape coordinates = unravel(position, shape());
  for (size_t d = 0; d < coordinates.size(); ++d) offset += coordinates[d] * strides()[d];
  return origin_of(**this) + offset * width_of(dtype());
}

std::vector<double> Tensor::values() const {
  std::vector<double> values(size());
  Cursor cursor(**this);
  for (double& value : values) value = load_number(dtype(), cursor.next());
  return values;
}

std::string Tensor::describe() const {
  if (!state_) return "NULL";
  std::ostringstream text;
  text << name_of(dtype()) << ' ' << to_text(shape()) << ", strides "
       << (get()->strides != nullptr ? to_text(strides()) : "NULL") << ", data " << get()->data << " + "
       << get()->byte_offset;
  return text.str();
}

Tensor Tensor::view(const Shape& shape, const Shape& strides, int64_t shift) const {
  return {state_->storage, origin_of(**this) + shift * width_of(dtype()), dtype(), shape, strides};
}

Tensor Tensor::expand(const Shape& shape) const {
  return shape == this->shape() ? *this : view(shape, broadcast_strides(**this, shape.size()));
}

Tensor Tensor::permute(const Shape& order) const {
  Shape new_shape, new_strides;
  for (const int64_t d : order) {
    new_shape.push_back(shape()[d]);
    new_strides.push_back(strides()[d]);
  }
  return view(new_shape, new_strides);
}

Tensor Tensor::narrow(size_t dim, int64_t start, int64_t length) const {
  Shape new_shape = shape();
  new_shape[dim] = length;
  return view(new_shape, strides(), start * strides()[dim]);
}

Tensor Tensor::flip(size_t dim) const {
  Shape new_strides = strides();
  new_strides[dim] = -new_strides[dim];
  return view(shape(), new_strides, (shape()[dim] - 1) * strides()[dim]);
}

Tensor Tensor::copy_to(const Tensor& target) const {
  unpack(pack(**this, target.shape()), *target);
  return target;
}

Tensor Tensor::copy_into(const std::shared_ptr<Storage>& storage, int64_t offset) const {
  std::byte* origin = storage->bytes().data() + offset + reach_of(dtype(), shape(), strides()).below;
  return copy_to(Tensor(storage, origin, dtype(), shape(), strides()));
}

}  // namespace strew::test
