// PyTorch's C exchange table is far quicker than __dlpack__, but checks nothing: the checks are here.
#include "integrations/python/framework.h"

namespace strew::python {
namespace {

class Torch final : public Framework {
 public:
  explicit Torch(const nb::object& torch) : torch_(keep(torch)) {
    const nb::object table = nb::getattr(tensor_, "__dlpack_c_exchange_api__", nb::none());
    if (PyCapsule_IsValid(table.ptr(), kTableName)) {
      exchange_ = static_cast<const DLPackExchangeAPI*>(PyCapsule_GetPointer(table.ptr(), kTableName));
    }
  }

  bool owns(nb::handle object) const { return has_type(object, tensor_); }

  nb::object describe(const Argument& array, Access access, DLTensor& tensor) const override {
    if (exchange_ == nullptr || exchange_->header.version.major != DLPACK_MAJOR_VERSION) {
      array.refuse(PyExc_TypeError,
                   "comes from a PyTorch without the C exchange API of DLPack 1: upgrade it");
    }
    if (!array.object.type().is(tensor_) &&
        !array.object.type().attr("__torch_dispatch__").is(tensor_.attr("__torch_dispatch__"))) {
      explain(array);
    }
    if (exchange_->dltensor_from_py_object_no_sync(array.object.ptr(), &tensor) != 0) {
      PyErr_Clear();
      explain(array);
    }
    const DLDeviceType device = tensor.device.device_type;
    if ((device != kDLCPU && device != kDLCUDAHost) || lacks_storage(array.object, tensor)) explain(array);
    if (access != Access::read && is_tracing_().is(Py_True)) {
      array.refuse(PyExc_TypeError, "cannot be recorded by torch.jit.trace");
    }
    if (access != Access::fill) {
      check_lazy_views(array, tensor.dtype);
      check_autograd(array, tensor.dtype);
    }
    if (access == Access::write) increment_version_(nb::make_tuple(array.object));
    return nb::borrow(array.object);
  }

  // PyTorch parses separate extents faster than a tuple of them.
  nb::object empty(nb::handle like, Shape shape) const override {
    if (shape.empty()) return new_empty_(like, nb::tuple());
    return checked(PyObject_CallObject(new_empty_.ptr(), to_tuple(shape, like).ptr()));
  }
  nb::object empty_like(nb::handle like) const override { return empty_like_(like); }
  nb::object empty_i64(Shape shape) const override {
    return checked(PyObject_Call(empty_.ptr(), nb::make_tuple(to_tuple(shape)).ptr(), i64_on_cpu_.ptr()));
  }

 private:
  static constexpr const char* kTableName = "dlpack_exchange_api";

  // A tensor without memory, such as a functionalised one, exports its offset from NULL as its address.
  static bool lacks_storage(nb::handle object, const DLTensor& tensor) {
    constexpr uintptr_t kBeyondAnyOffset = uintptr_t{1} << 40;
    const auto address = reinterpret_cast<uintptr_t>(tensor.data);
    return address < kBeyondAnyOffset && nb::cast<int64_t>(object.attr("numel")()) > 0 &&
           address == nb::cast<uintptr_t>(object.attr("storage_offset")()) * (tensor.dtype.bits / 8);
  }

  void check_lazy_views(const Argument& array, DLDataType dtype) const {
    if (dtype.code != kDLBool && is_neg_(array.object).is(Py_True)) {
      array.refuse(PyExc_ValueError, "is a lazily negated view: pass .resolve_neg()");
    }
    if (dtype.code == kDLComplex && is_conj_(array.object).is(Py_True)) {
      array.refuse(PyExc_ValueError, "is a lazily conjugated view: pass .resolve_conj()");
    }
  }

  void check_autograd(const Argument& array, DLDataType dtype) const {
    if (dtype.code == kDLBool || dtype.code == kDLInt || dtype.code == kDLUInt) return;
    if (nb::getattr(array.object, requires_grad_).is(Py_True)) {
      array.refuse(PyExc_ValueError, "requires grad, but strew records no gradients: pass .detach()");
    }
    if (nb::cast<int>(nb::getattr(forward_ad_, current_level_)) >= 0 &&
        !forward_ad_.attr("unpack_dual")(array.object).attr("tangent").is_none()) {
      array.refuse(PyExc_ValueError, "has a forward-mode tangent, but strew records no gradients");
    }
  }

  // Says why a tensor is not plain memory on the CPU.
  [[noreturn]] void explain(const Argument& array) const {
    if (!array.object.attr("is_cpu").is(Py_True)) {
      array.refuse(PyExc_ValueError, "is on the device %S, but strew's Python module takes CPU tensors only",
                   array.object.attr("device").ptr());
    }
    if (array.object.attr("is_nested").is(Py_True)) array.refuse(PyExc_TypeError, "is a nested tensor");
    if (array.object.attr("is_quantized").is(Py_True)) {
      array.refuse(PyExc_TypeError, "is quantized: pass .int_repr() or .dequantize()");
    }
    const nb::object layout = array.object.attr("layout");
    if (!layout.is(torch_.attr("strided"))) {
      array.refuse(PyExc_TypeError, "has the layout %S, but must be strided: pass .to_dense()", layout.ptr());
    }
    array.refuse(PyExc_TypeError, "(%s of %S) has no plain memory that DLPack can describe",
                 array.type_name(), array.object.attr("dtype").ptr());
  }

  nb::handle torch_;
  nb::handle tensor_ = keep(torch_.attr("Tensor"));
  nb::handle empty_ = keep(torch_.attr("empty"));
  nb::handle empty_like_ = keep(torch_.attr("empty_like"));
  nb::handle i64_on_cpu_ = checked(Py_BuildValue("{sOsO}", "dtype", torch_.attr("int64").ptr(), "device",
                                                 torch_.attr("device")("cpu").ptr()))
                               .release();
  nb::handle increment_version_ = keep(torch_.attr("_C").attr("_increment_version"));
  nb::handle is_tracing_ = keep(torch_.attr("_C").attr("_is_tracing"));
  nb::handle forward_ad_ = keep(torch_.attr("autograd").attr("forward_ad"));
  nb::handle current_level_ = interned("_current_level");
  nb::handle is_conj_ = keep(tensor_.attr("is_conj"));
  nb::handle is_neg_ = keep(tensor_.attr("is_neg"));
  nb::handle new_empty_ = keep(tensor_.attr("new_empty"));
  nb::handle requires_grad_ = interned("requires_grad");
  const DLPackExchangeAPI* exchange_ = nullptr;
};

}  // namespace

// Never imports PyTorch: whoever holds a tensor has done so.
const Framework* torch_framework(nb::handle object) {
  static const Torch* torch = nullptr;
  if (torch == nullptr) {
    const nb::object module = nb::steal(PyImport_GetModule(nb::str("torch").ptr()));
    if (!module.is_valid() || module.is_none()) return nullptr;
    torch = new Torch(module);
  }
  return torch->owns(object) ? torch : nullptr;
}

}  // namespace strew::python
