#include "integrations/python/framework.h"

namespace strew::python {
namespace {

class NumPy final : public Framework {
 public:
  bool owns(nb::handle object) const { return has_type(object, ndarray_); }
  bool owns_number(nb::handle object) const {
    return has_type(object, bool_) || (has_type(object, number_) && !has_type(object, timedelta_));
  }

  nb::object describe(const Argument& array, Access access, DLTensor& tensor) const override {
    if (!array.object.type().is(ndarray_) &&
        has_type(array.object, nb::module_::import_("numpy.ma").attr("MaskedArray"))) {
      array.refuse(PyExc_TypeError, "is a masked array, whose mask would be lost: pass .filled() or .data");
    }
    PyObject* arguments[] = {array.object.ptr(), version_.ptr()};
    nb::object capsule = nb::steal(PyObject_Vectorcall(dlpack_.ptr(), arguments, 1, keywords_.ptr()));
    if (!capsule.is_valid()) explain(array, nb::python_error());
    const auto* managed =
        static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
    if (managed == nullptr) throw nb::python_error();
    if (access == Access::write && (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) {
      array.refuse(PyExc_ValueError, "is read-only");
    }
    tensor = managed->dl_tensor;
    return capsule;
  }

  nb::object empty(nb::handle like, Shape shape) const override {
    return empty_(to_tuple(shape), nb::getattr(like, dtype_));
  }
  nb::object empty_like(nb::handle like) const override { return empty_like_(like, nb::none(), "K", false); }
  nb::object empty_i64(Shape shape) const override { return empty_(to_tuple(shape), int64_); }

 private:
  [[noreturn]] static void explain(const Argument& array, const nb::python_error& error) {
    const nb::object dtype = array.object.attr("dtype");
    if (!nb::cast<bool>(dtype.attr("isnative"))) {
      array.refuse(PyExc_TypeError, "has the byte-swapped dtype %S: convert it with .astype()", dtype.ptr());
    }
    array.refuse(PyExc_TypeError, "(dtype %S) cannot be shared by NumPy: %S", dtype.ptr(),
                 error.value().ptr());
  }

  nb::handle numpy_ = keep(nb::module_::import_("numpy"));
  nb::handle ndarray_ = keep(numpy_.attr("ndarray"));
  nb::handle bool_ = keep(numpy_.attr("bool"));
  nb::handle number_ = keep(numpy_.attr("number"));
  nb::handle timedelta_ = keep(numpy_.attr("timedelta64"));
  nb::handle empty_ = keep(numpy_.attr("empty"));
  nb::handle empty_like_ = keep(numpy_.attr("empty_like"));
  nb::handle int64_ = keep(numpy_.attr("dtype")("int64"));
  nb::handle dlpack_ = keep(ndarray_.attr("__dlpack__"));
  nb::handle keywords_ = keep(nb::make_tuple(interned("max_version")));
  nb::handle version_ = keep(nb::make_tuple(DLPACK_MAJOR_VERSION, 0));
  nb::handle dtype_ = interned("dtype");
};

// An import may release the GIL, so a guarded static could deadlock.
const NumPy& numpy() {
  static const NumPy* instance = nullptr;
  if (instance == nullptr) instance = new NumPy;
  return *instance;
}

}  // namespace

const Framework* numpy_framework(nb::handle object) { return numpy().owns(object) ? &numpy() : nullptr; }

bool is_numpy_number(nb::handle object) { return numpy().owns_number(object); }

}  // namespace strew::python
