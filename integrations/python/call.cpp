#include "integrations/python/call.h"

#include <map>

namespace strew::python {
namespace {

// Guarded by the GIL.
int32_t current_threads = 0;
strew_context* current_context = nullptr;

PyObject* exception_for(strew_status status) {
  switch (status) {
    case STREW_INDEX_OUT_OF_RANGE:
      return PyExc_IndexError;
    case STREW_UNSUPPORTED:
      return PyExc_NotImplementedError;
    case STREW_OUT_OF_MEMORY:
      return PyExc_MemoryError;
    default:
      return PyExc_ValueError;
  }
}

}  // namespace

void check(strew_status status) {
  if (status == STREW_OK) return;
  PyErr_SetString(exception_for(status), strew_last_error());
  throw nb::python_error();
}

// Other threads may be inside a call, so each count has its own context, which is never changed or freed.
void set_num_threads(int32_t threads) {
  if (threads < 0) {
    Argument{"set_num_threads", "threads", {}}.refuse(PyExc_ValueError, "is %d, but must be 0 or more",
                                                      threads);
  }
  static auto& contexts = *new std::map<int32_t, strew_context*>;
  strew_context*& context = contexts[threads];
  if (context == nullptr) {
    check(strew_context_create(&context));
    check(strew_context_set_threads(context, threads));
  }
  current_threads = threads;
  current_context = context;
}

int32_t get_num_threads() { return current_threads; }

strew_context* internal::context() { return current_context; }

Array::Array(const Argument& array, Access access)
    : object_(nb::borrow(array.object)), framework_(numpy_framework(array.object)) {
  if (framework_ == nullptr) framework_ = torch_framework(array.object);
  if (framework_ == nullptr) {
    array.refuse(PyExc_TypeError, "is a %s, but must be a NumPy array or a torch tensor", array.type_name());
  }
  keep_alive_ = framework_->describe(array, access, tensor_);
}

Array::Array(const Argument& number, DLDataType dtype) : element_(to_element(number, dtype)) {
  tensor_.data = element_.bytes;
  tensor_.device = {kDLCPU, 0};
  tensor_.dtype = dtype;
}

}  // namespace strew::python
