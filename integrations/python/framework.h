#pragma once

#include <dlpack/dlpack.h>

#include <span>

#include "integrations/python/argument.h"

namespace strew::python {

using Shape = std::span<const int64_t>;

// `fill` is a write to an array that was made for this call.
enum class Access { read, write, fill };

// An array library: how to see its arrays through DLPack, and how to make new ones.
class Framework {
 public:
  // Fills `tensor`, or refuses an array that it would misrepresent. It is valid while the result lives.
  virtual nb::object describe(const Argument& array, Access access, DLTensor& tensor) const = 0;

  // Uninitialised arrays: row-major with the dtype of `like`, with its shape and layout too, and of i64.
  virtual nb::object empty(nb::handle like, Shape shape) const = 0;
  virtual nb::object empty_like(nb::handle like) const = 0;
  virtual nb::object empty_i64(Shape shape) const = 0;

 protected:
  ~Framework() = default;
};

// Each returns NULL unless `object` is one of that library's arrays.
const Framework* numpy_framework(nb::handle object);
const Framework* torch_framework(nb::handle object);

bool is_numpy_number(nb::handle object);

// A reference that is never dropped, since statics outlive the interpreter.
inline nb::handle keep(nb::object object) { return object.release(); }

inline nb::handle interned(const char* text) { return PyUnicode_InternFromString(text); }

inline bool has_type(nb::handle object, nb::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr()));
}

// Takes over the result of a C API call, which is NULL after an exception.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

// The extents, after `first` if there is one.
inline nb::object to_tuple(Shape shape, nb::handle first = {}) {
  Py_ssize_t at = 0;
  nb::object tuple = checked(PyTuple_New(std::ssize(shape) + first.is_valid()));
  if (first.is_valid()) PyTuple_SET_ITEM(tuple.ptr(), at++, first.inc_ref().ptr());
  for (const int64_t extent : shape) {
    PyTuple_SET_ITEM(tuple.ptr(), at++, checked(PyLong_FromLongLong(extent)).release().ptr());
  }
  return tuple;
}

}  // namespace strew::python
