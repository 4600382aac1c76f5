// Short ways to write calls by hand. Each makes a separate row-major `out` of the result's shape.
#pragma once

#include <limits>
#include <vector>

#include "support/call.h"

namespace strew::test {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

Tensor vector_of(DLDataType dtype, const std::vector<double>& values);
Tensor scalar(DLDataType dtype, double value);
Tensor zeros(const Shape& shape, DLDataType dtype = kF32);
// 1, 2, 3 and so on, in row-major order.
Tensor counting(const Shape& shape, DLDataType dtype = kF32);
// Exact where a double is not.
Tensor integers(DLDataType dtype, const Shape& shape, const std::vector<int64_t>& values);

strew_scatter_options reducing(strew_reduce reduce, bool exclude_self = false);
strew_scatter_options indexing(strew_index_mode mode);

Call masked_scatter(const Tensor& self, const Tensor& mask, const Tensor& source);
Call masked_select(const Tensor& self, const Tensor& mask, int64_t capacity);
Call mask_scan(const Tensor& mask, DLDataType dtype = kI64);
Call where(const Tensor& mask, const Tensor& if_true, const Tensor& if_false);
Call broadcast(const Tensor& self, const Shape& shape);
Call constant_pad(const Tensor& self, const Shape& pads, const Tensor& value);
Call scatter(const Tensor& self, int32_t dim, const Tensor& index, const Tensor& src,
             const strew_scatter_options& options = {});
Call scatter_nd(const Tensor& self, const Tensor& indices, const Tensor& updates,
                const strew_scatter_options& options = {});
Call gather(const Tensor& self, int32_t dim, const Tensor& index, strew_index_mode mode = STREW_INDEX_ERROR);

Call writing_to(const Tensor& out, Call call);
// Writes to the first input.
Call in_place(const Call& call);

// A small valid call, with no scalars broadcast and 2-d operands of shape [3, 4] where the op allows.
Call example(Op op);

}  // namespace strew::test
