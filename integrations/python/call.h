#pragma once

#include <strew/strew.h>

#include "integrations/python/framework.h"
#include "integrations/python/scalar.h"

namespace strew::python {

void set_num_threads(int32_t threads);
int32_t get_num_threads();

// A Python array seen as a DLTensor, or a number seen as a 0-d one.
class Array {
 public:
  Array(const Argument& array, Access access);
  Array(const Argument& number, DLDataType dtype);
  Array(const Array&) = delete;

  DLTensor* tensor() { return &tensor_; }
  const DLTensor* tensor() const { return &tensor_; }
  Shape shape() const { return {tensor_.shape, static_cast<size_t>(tensor_.ndim)}; }
  DLDataType dtype() const { return tensor_.dtype; }
  const nb::object& object() const { return object_; }
  const Framework& framework() const { return *framework_; }  // not for a number

 private:
  nb::object object_, keep_alive_;
  const Framework* framework_ = nullptr;
  DLTensor tensor_{};
  Element element_;
};

// One call of an op: reads its arguments, and runs it.
class Call {
 public:
  explicit Call(const char* op) : op_(op) {}

  Argument argument(const char* name, nb::handle object) const { return {op_, name, object}; }

  Array input(const char* name, nb::handle array) const { return {argument(name, array), Access::read}; }

  // An array, or a number to be given the dtype of `data`.
  Array value(const char* name, nb::handle object, const Array& data) const {
    return is_number(object) ? Array(argument(name, object), data.dtype()) : input(name, object);
  }

  Array output(nb::handle array) const { return {argument("out", array), Access::write}; }
  Array new_output(nb::handle array) const { return {argument("out", array), Access::fill}; }

  // `out`, or for None a new array of the kind and dtype of `like`.
  Array output(nb::handle out, const Array& like, Shape shape) const {
    return out.is_none() ? new_output(like.framework().empty(like.object(), shape)) : output(out);
  }

 private:
  const char* op_;
};

// Raises the C API's sentence, unless `status` is STREW_OK.
void check(strew_status status);

namespace internal {

strew_context* context();

inline bool is_large(const Array& array) {
  constexpr double kSmall = 4096;
  double size = 1;
  for (const int64_t extent : array.shape()) size *= static_cast<double>(extent);
  return size > kSmall;
}
inline const DLTensor* to_c(const Array& array) { return array.tensor(); }
inline DLTensor* to_c(Array& array) { return array.tensor(); }

template <typename T>
concept PlainValue = std::is_scalar_v<T>;
bool is_large(PlainValue auto) { return false; }
auto to_c(PlainValue auto value) { return value; }

}  // namespace internal

// Calls one of the C API's ops. A small call keeps the GIL: winning it back can take a thousand times longer.
template <typename Op, typename... Arguments>
strew_status run(Op op, Arguments&&... arguments) {
  strew_context* context = internal::context();
  if (!(internal::is_large(arguments) || ...)) return op(context, internal::to_c(arguments)...);
  const nb::gil_scoped_release released;
  return op(context, internal::to_c(arguments)...);
}

}  // namespace strew::python
