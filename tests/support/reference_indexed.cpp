// The reference for the ops that take indices.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "support/cursor.h"
#include "support/dtype.h"
#include "support/reference.h"

namespace strew::reference {

using namespace test;

namespace {

// Reads a tensor of indices in row-major order, under an index mode.
class IndexReader {
 public:
  static constexpr int64_t kOutside = -1;

  IndexReader(const DLTensor& index, int32_t mode) : cursor_(index), dtype_(index.dtype), mode_(mode) {}

  int64_t next(int64_t extent) {
    int64_t value = load_integer(dtype_, cursor_.next());
    if (mode_ == STREW_INDEX_WRAP && value < 0) value += extent;
    if (value >= 0 && value < extent) return value;
    failed_ = failed_ || mode_ != STREW_INDEX_SKIP;
    return kOutside;
  }

  // Writes the op's result, unless an index was out of range.
  strew_status commit(const Bytes& result, const DLTensor& out) const {
    if (failed_) return STREW_INDEX_OUT_OF_RANGE;
    unpack(result, out);
    return STREW_OK;
  }

 private:
  Cursor cursor_;
  DLDataType dtype_;
  int32_t mode_;
  bool failed_ = false;
};

// A dense copy of `self` that takes updates one at a time.
class Cells {
 public:
  Cells(const DLTensor& self, const strew_scatter_options& options)
      : dtype_(self.dtype),
        reduce_(options.reduce),
        exclude_self_(options.exclude_self != 0),
        bytes_(pack(self)),
        totals_(reduce_ == STREW_REDUCE_NONE ? 0 : element_count(shape_of(self))) {}

  void update(int64_t cell, const std::byte* value) {
    if (reduce_ == STREW_REDUCE_NONE) return copy_element(element(cell), value, width_of(dtype_));
    Total& total = totals_[cell];
    if (total.terms == 0 && !exclude_self_) add_term(total, element(cell));
    add_term(total, value);
  }

  const Bytes& finish() {
    for (int64_t cell = 0; cell < std::ssize(totals_); ++cell) {
      const Total& total = totals_[cell];
      if (total.terms == 0) continue;
      const int64_t divisor = reduce_ == STREW_REDUCE_MEAN ? total.terms : 1;
      if (is_float(dtype_)) {
        store_number(dtype_, element(cell), round(total.real / round(static_cast<double>(divisor))));
      } else {
        store_integer(dtype_, element(cell), total.integer / divisor - (total.integer % divisor < 0 ? 1 : 0));
      }
    }
    return bytes_;
  }

 private:
  struct Total {
    union {
      int64_t integer;
      double real;
    };
    int64_t terms;
  };

  std::byte* element(int64_t cell) { return &bytes_[cell * width_of(dtype_)]; }

  // One f32 operation done in f64 and then rounded gives exactly the f32 result.
  double round(double value) const { return dtype_.bits == 64 ? value : static_cast<float>(value); }

  void add_term(Total& total, const std::byte* element) const {
    const bool first = total.terms++ == 0;
    if (is_float(dtype_)) {
      const double value = load_number(dtype_, element);
      // A sum's identity is +0, which turns -0 into +0. The other identities change no value.
      const bool from_zero = exclude_self_ && (reduce_ == STREW_REDUCE_SUM || reduce_ == STREW_REDUCE_MEAN);
      total.real = first && !from_zero ? value : combine(first ? 0.0 : total.real, value);
    } else {
      const int64_t value = load_integer(dtype_, element);
      total.integer = first ? value : combine(total.integer, value);
    }
  }

  double combine(double a, double b) const {
    if (reduce_ == STREW_REDUCE_PROD) return round(a * b);
    if (reduce_ == STREW_REDUCE_SUM || reduce_ == STREW_REDUCE_MEAN) return round(a + b);
    if (std::isnan(a) || std::isnan(b)) return std::numeric_limits<double>::quiet_NaN();
    const bool a_is_lower = a == b ? std::signbit(a) : a < b;
    return a_is_lower == (reduce_ == STREW_REDUCE_MIN) ? a : b;
  }

  int64_t combine(int64_t a, int64_t b) const {
    if (reduce_ == STREW_REDUCE_MAX) return std::max(a, b);
    if (reduce_ == STREW_REDUCE_MIN) return std::min(a, b);
    if (reduce_ == STREW_REDUCE_PROD) return static_cast<int64_t>(static_cast<uint64_t>(a) * b);
    return dtype_.code == kDLBool ? a | b : static_cast<int64_t>(static_cast<uint64_t>(a) + b);
  }

  DLDataType dtype_;
  int32_t reduce_;
  bool exclude_self_;
  Bytes bytes_;
  std::vector<Total> totals_;
};

Shape at_least_1d(const Shape& shape) { return shape.empty() ? Shape{1} : shape; }

// Calls `visit(offset in self, or nothing if the index is outside)` for each index, in row-major order.
template <typename Visit>
void for_each_indexed(const DLTensor& self, const Shape& self_strides, int32_t dim, const DLTensor& index,
                      IndexReader& reader, Visit visit) {
  const Shape shape = at_least_1d(shape_of(self));
  const size_t axis = dim < 0 ? dim + shape.size() : dim;
  Shape strides = at_least_1d(self_strides);
  const int64_t step = std::exchange(strides[axis], 0);
  Odometer lines(at_least_1d(shape_of(index)), strides);
  for (int64_t left = element_count(shape_of(index)); left > 0; --left) {
    const int64_t line = lines.next();
    const int64_t at = reader.next(shape[axis]);
    visit(at == IndexReader::kOutside ? std::nullopt : std::optional(line + at * step));
  }
}

strew_scatter_options or_defaults(const strew_scatter_options* options) {
  return options != nullptr ? *options : strew_scatter_options{};
}

}  // namespace

strew_status scatter(const DLTensor* self, int32_t dim, const DLTensor* index, const DLTensor* src,
                     const strew_scatter_options* options, DLTensor* out) {
  Cells cells(*self, or_defaults(options));
  IndexReader reader(*index, or_defaults(options).index_mode);
  Cursor values(*src, shape_of(*index));
  for_each_indexed(*self, row_major_strides(shape_of(*self)), dim, *index, reader,
                   [&](std::optional<int64_t> cell) {
                     const std::byte* value = values.next();
                     if (cell) cells.update(*cell, value);
                   });
  return reader.commit(cells.finish(), *out);
}

strew_status scatter_nd(const DLTensor* self, const DLTensor* indices, const DLTensor* updates,
                        const strew_scatter_options* options, DLTensor* out) {
  const Shape batch(indices->shape, indices->shape + indices->ndim - 1);
  const int64_t depth = indices->shape[indices->ndim - 1];
  const int64_t slice_size = element_count(Shape(self->shape + depth, self->shape + self->ndim));

  Cells cells(*self, or_defaults(options));
  IndexReader reader(*indices, or_defaults(options).index_mode);
  Cursor values(*updates);
  for (int64_t left = element_count(batch); left > 0; --left) {
    int64_t slice = 0;
    bool inside = true;
    for (int64_t d = 0; d < depth; ++d) {
      const int64_t at = reader.next(self->shape[d]);
      inside = inside && at != IndexReader::kOutside;
      slice = slice * self->shape[d] + at;
    }
    for (int64_t i = 0; i < slice_size; ++i) {
      const std::byte* value = values.next();
      if (inside) cells.update(slice * slice_size + i, value);
    }
  }
  return reader.commit(cells.finish(), *out);
}

strew_status gather(const DLTensor* self, int32_t dim, const DLTensor* index, int32_t index_mode,
                    DLTensor* out) {
  const int64_t width = width_of(self->dtype);
  Bytes result(element_count(shape_of(*index)) * width);
  IndexReader reader(*index, index_mode);
  std::byte* to = result.data();
  for_each_indexed(*self, strides_of(*self), dim, *index, reader, [&](std::optional<int64_t> offset) {
    if (offset) copy_element(to, origin_of(*self) + *offset * width, width);
    to += width;
  });
  return reader.commit(result, *out);
}

}  // namespace strew::reference
