#include "integrations/python/scalar.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "integrations/python/framework.h"

namespace strew::python {
namespace {

static_assert(std::endian::native == std::endian::little, "integers are narrowed by their first bytes");

bool is_python_number(nb::handle object) {
  return PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr()) || PyComplex_Check(object.ptr());
}

// Does not quote a huge integer, whose text Python may refuse to make.
[[noreturn]] void refuse_overflow(const Argument& number, DLDataType dtype) {
  const char* kind = dtype.code == kDLInt      ? "i"
                     : dtype.code == kDLUInt   ? "u"
                     : dtype.code == kDLBfloat ? "bf"
                                               : "f";
  if (PyLong_Check(number.object.ptr()) && nb::cast<int64_t>(number.object.attr("bit_length")()) > 128) {
    number.refuse(PyExc_OverflowError, "is too large for %s%d", kind, dtype.bits);
  }
  number.refuse(PyExc_OverflowError, "is %R, which does not fit in %s%d", number.object.ptr(), kind,
                dtype.bits);
}

void store_integer(const Argument& number, DLDataType dtype, char* bytes) {
  nb::object integer = nb::borrow(number.object);
  if (PyFloat_Check(integer.ptr())) {
    const double real = PyFloat_AS_DOUBLE(integer.ptr());
    if (std::isinf(real)) refuse_overflow(number, dtype);
    if (real != std::trunc(real)) {
      number.refuse(PyExc_ValueError, "is %R, but the data holds integers", integer.ptr());
    }
    integer = checked(PyLong_FromDouble(real));
  }
  const bool is_signed = dtype.code == kDLInt;
  const uint64_t bits =
      is_signed ? PyLong_AsLongLong(integer.ptr()) : PyLong_AsUnsignedLongLong(integer.ptr());
  const uint64_t above_lowest = bits + (is_signed ? uint64_t{1} << (dtype.bits - 1) : 0);
  if (PyErr_Occurred() != nullptr || std::bit_width(above_lowest) > dtype.bits) {
    PyErr_Clear();
    refuse_overflow(number, dtype);
  }
  std::memcpy(bytes, &bits, sizeof bits);
}

// An inexact result that is made odd cannot land on a tie of a narrower type, so rounding it again is as
// rounding the exact value once. `excess` is the sign of exact - nearest.
template <typename Bits, typename Real>
Real round_to_odd(Real nearest, int excess) {
  if (excess == 0 || std::isinf(nearest) || (std::bit_cast<Bits>(nearest) & 1) != 0) return nearest;
  return std::nextafter(nearest, static_cast<Real>(excess) * INFINITY);
}

double to_double(const Argument& number, DLDataType dtype) {
  if (PyFloat_Check(number.object.ptr())) return PyFloat_AS_DOUBLE(number.object.ptr());
  const double nearest = PyLong_AsDouble(number.object.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    refuse_overflow(number, dtype);
  }
  if (dtype.bits == 64 || std::abs(nearest) < 0x1p53) return nearest;
  const nb::float_ rounded(nearest);
  return round_to_odd<uint64_t>(nearest, (number.object > rounded) - (number.object < rounded));
}

// Each returns false if a finite value would become infinite.
bool pack_bfloat16(double real, char* bytes) {
  const auto nearest = static_cast<float>(real);
  const auto bits =
      std::bit_cast<uint32_t>(round_to_odd<uint32_t>(nearest, (real > nearest) - (real < nearest)));
  const uint16_t rounded = std::isnan(real) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  std::memcpy(bytes, &rounded, sizeof rounded);
  return std::isinf(real) || (rounded & 0x7fff) != 0x7f80;
}

bool pack_ieee(double real, int bits, char* bytes) {
  const auto pack = bits == 16 ? PyFloat_Pack2 : bits == 32 ? PyFloat_Pack4 : PyFloat_Pack8;
  if (pack(real, bytes, /*little endian*/ 1) == 0) return true;
  PyErr_Clear();
  return false;
}

void store_real(const Argument& number, DLDataType dtype, char* bytes) {
  const double real = to_double(number, dtype);
  if (!(dtype.code == kDLBfloat ? pack_bfloat16(real, bytes) : pack_ieee(real, dtype.bits, bytes))) {
    refuse_overflow(number, dtype);
  }
}

void store_complex(const Argument& number, DLDataType dtype, char* bytes) {
  const DLDataType part{kDLFloat, static_cast<uint8_t>(dtype.bits / 2), 1};
  store_real({number.op, number.name, number.object.attr("real")}, part, bytes);
  store_real({number.op, number.name, number.object.attr("imag")}, part, bytes + part.bits / 8);
}

}  // namespace

bool is_number(nb::handle object) { return is_python_number(object) || is_numpy_number(object); }

Element to_element(const Argument& given, DLDataType dtype) {
  const nb::object value =
      is_python_number(given.object) ? nb::borrow(given.object) : given.object.attr("item")();
  if (!is_python_number(value))
    given.refuse(PyExc_TypeError, "is a %s, which is no plain number", given.type_name());
  const Argument number{given.op, given.name, value};
  if (PyComplex_Check(value.ptr()) && dtype.code != kDLComplex) {
    number.refuse(PyExc_TypeError, "is %R, but the data is not complex", value.ptr());
  }
  Element element{};
  switch (dtype.code) {
    case kDLBool:
      element.bytes[0] = static_cast<char>(PyObject_IsTrue(value.ptr()));
      break;
    case kDLInt:
    case kDLUInt:
      store_integer(number, dtype, element.bytes);
      break;
    case kDLFloat:
    case kDLBfloat:
      store_real(number, dtype, element.bytes);
      break;
    case kDLComplex:
      store_complex(number, dtype, element.bytes);
      break;
    default:
      number.refuse(PyExc_TypeError, "is a number, but data of this dtype needs a 0-d tensor");
  }
  return element;
}

}  // namespace strew::python
