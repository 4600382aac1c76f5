// The reference for the ops that take no index.
#include <algorithm>

#include "support/cursor.h"
#include "support/dtype.h"
#include "support/reference.h"

namespace strew::reference {

using namespace test;

namespace {

bool next_is_true(Cursor& mask) { return *mask.next() != std::byte{0}; }

// `base` broadcast to `out`, with the element from `replace(mask is true)` wherever that is not null.
template <typename Replace>
Bytes overlay(const DLTensor& base, const DLTensor& mask, const DLTensor& out, Replace replace) {
  const int64_t width = width_of(out.dtype);
  Bytes result = pack(base, shape_of(out));
  Cursor flags(mask, shape_of(out));
  for (size_t at = 0; at < result.size(); at += width) {
    if (const std::byte* element = replace(next_is_true(flags))) copy_element(&result[at], element, width);
  }
  return result;
}

}  // namespace

strew_status masked_scatter(const DLTensor* self, const DLTensor* mask, const DLTensor* source,
                            DLTensor* out) {
  Cursor elements(*source);
  int64_t left = element_count(shape_of(*source));
  const Bytes result =
      overlay(*self, *mask, *out, [&](bool flag) { return flag && --left >= 0 ? elements.next() : nullptr; });
  if (left < 0) return STREW_SOURCE_TOO_SHORT;
  unpack(result, *out);
  return STREW_OK;
}

strew_status masked_select(const DLTensor* self, const DLTensor* mask, DLTensor* out, DLTensor* count) {
  const Shape shape = broadcast_shapes(shape_of(*self), shape_of(*mask));
  const int64_t width = width_of(self->dtype);
  Bytes result = pack(*self, shape);
  Cursor flags(*mask, shape);
  int64_t kept = 0;
  for (size_t at = 0; at < result.size(); at += width) {
    if (!next_is_true(flags)) continue;
    std::byte* to = &result[kept++ * width];
    if (to != &result[at]) copy_element(to, &result[at], width);
  }
  store_integer(kI64, origin_of(*count), kept);
  if (kept > out->shape[0]) return STREW_OUTPUT_TOO_SMALL;
  result.resize(kept * width);
  unpack(result, *out);
  return STREW_OK;
}

strew_status mask_scan(const DLTensor* mask, DLTensor* out) {
  Cursor counts(*out);
  int64_t count = 0;
  for (const std::byte flag : pack(*mask)) {
    count += flag != std::byte{0} ? 1 : 0;
    store_integer(out->dtype, counts.next(), count);
  }
  return STREW_OK;
}

strew_status where(const DLTensor* mask, const DLTensor* if_true, const DLTensor* if_false, DLTensor* out) {
  Cursor elements(*if_true, shape_of(*out));
  const auto replace = [&](bool flag) {
    const std::byte* element = elements.next();
    return flag ? element : nullptr;
  };
  unpack(overlay(*if_false, *mask, *out, replace), *out);
  return STREW_OK;
}

strew_status broadcast(const DLTensor* self, DLTensor* out) {
  unpack(pack(*self, shape_of(*out)), *out);
  return STREW_OK;
}

strew_status constant_pad(const DLTensor* self, const int64_t* pads, int32_t pad_count, const DLTensor* value,
                          DLTensor* out) {
  const Shape self_strides = strides_of(*self);
  const Shape result_strides = row_major_strides(shape_of(*out));
  Shape kept = shape_of(*self);
  int64_t from = 0;
  int64_t to = 0;
  for (int32_t pair = 0; pair < pad_count / 2; ++pair) {
    const int d = self->ndim - 1 - pair;
    const int64_t before = pads[2 * pair];
    kept[d] += std::min<int64_t>(before, 0) + std::min<int64_t>(pads[2 * pair + 1], 0);
    from += std::max<int64_t>(-before, 0) * self_strides[d];
    to += std::max<int64_t>(before, 0) * result_strides[d];
  }

  const int64_t width = width_of(out->dtype);
  Bytes result = pack(*value, shape_of(*out));
  Odometer reads(kept, self_strides);
  Odometer writes(kept, result_strides);
  for (int64_t left = element_count(kept); left > 0; --left) {
    copy_element(&result[(to + writes.next()) * width], origin_of(*self) + (from + reads.next()) * width,
                 width);
  }
  unpack(result, *out);
  return STREW_OK;
}

}  // namespace strew::reference
