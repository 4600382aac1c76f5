#pragma once

#include <dlpack/dlpack.h>

#include "integrations/python/argument.h"

namespace strew::python {

// Room for one element of any dtype.
struct Element {
  alignas(16) char bytes[16];
};

// Whether `object` is a Python or NumPy number.
bool is_number(nb::handle object);

// Integers are stored exactly and floats rounded once, to nearest. What does not fit is refused.
Element to_element(const Argument& number, DLDataType dtype);

}  // namespace strew::python
