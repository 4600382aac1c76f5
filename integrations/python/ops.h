// The module's functions. strew/_strew.pyi has their Python signatures.
#pragma once

#include <vector>

#include "integrations/python/argument.h"

namespace strew::python {

using nb::handle;
using Integers = std::vector<int64_t>;

nb::object masked_scatter(handle self, handle mask, handle source, handle out);
nb::object masked_select(handle self, handle mask, handle out);
nb::object masked_fill(handle self, handle mask, handle value, handle out);
nb::object mask_scan(handle mask, handle out);

nb::object where(handle condition, handle self, handle other, handle out);
nb::object broadcast(handle self, const Integers& size, handle out);
nb::object constant_pad(handle self, const Integers& pad, handle value, handle out);

nb::object scatter(handle self, int32_t dim, handle index, handle src, handle out, handle value,
                   handle reduce, handle index_mode);
nb::object scatter_add(handle self, int32_t dim, handle index, handle src, handle out, handle index_mode);
nb::object scatter_reduce(handle self, int32_t dim, handle index, handle src, handle reduce, handle out,
                          bool include_self, handle index_mode);
nb::object scatter_nd(handle self, handle indices, handle updates, handle out, handle reduce,
                      bool include_self, handle index_mode);
nb::object gather(handle self, int32_t dim, handle index, handle out, handle index_mode);

}  // namespace strew::python
