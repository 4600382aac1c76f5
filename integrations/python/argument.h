#pragma once

#include <nanobind/nanobind.h>

namespace strew::python {

namespace nb = nanobind;

// A Python argument, with the names that its errors need.
struct Argument {
  const char* op;
  const char* name;
  nb::handle object;

  // Raises "op: name ...". The format is that of PyUnicode_FromFormat.
  template <typename... Values>
  [[noreturn]] void refuse(PyObject* exception, const char* format, Values... values) const {
    const nb::object rest = nb::steal(PyUnicode_FromFormat(format, values...));
    if (rest.is_valid()) PyErr_Format(exception, "%s: %s %U", op, name, rest.ptr());
    throw nb::python_error();
  }

  const char* type_name() const { return Py_TYPE(object.ptr())->tp_name; }
};

}  // namespace strew::python
