#include "integrations/executorch/elements.h"

#include <c10/util/overflows.h>

#include <algorithm>

namespace strew::et {
namespace {

// Calls visit(T{}, DLPack's code for T), unless `type` is none of the ten.
template <typename Visit>
void with_type(ScalarType type, Visit visit) {
  switch (type) {
    case ScalarType::Bool:
      return visit(bool{}, kDLBool);
    case ScalarType::Byte:
      return visit(uint8_t{}, kDLUInt);
    case ScalarType::Char:
      return visit(int8_t{}, kDLInt);
    case ScalarType::Short:
      return visit(int16_t{}, kDLInt);
    case ScalarType::Int:
      return visit(int32_t{}, kDLInt);
    case ScalarType::Long:
      return visit(int64_t{}, kDLInt);
    case ScalarType::Half:
      return visit(executorch::aten::Half{}, kDLFloat);
    case ScalarType::BFloat16:
      return visit(executorch::aten::BFloat16{}, kDLBfloat);
    case ScalarType::Float:
      return visit(float{}, kDLFloat);
    case ScalarType::Double:
      return visit(double{}, kDLFloat);
    default:
      return;
  }
}

template <typename To, typename From>
bool store_as(From value, Overflow overflow, void* element) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    // This cast is undefined out of range. c10's check lets 2^63 through.
    if (c10::overflows<To>(value) || value >= 0x1p63) return false;
  } else if constexpr (!std::is_same_v<To, bool>) {
    if (overflow == Overflow::refuse && c10::overflows<To>(value)) return false;
  }
  *static_cast<To*>(element) = static_cast<To>(value);
  return true;
}

}  // namespace

DLDataType to_dlpack(ScalarType type) {
  DLDataType dtype{};
  with_type(type, [&](auto zero, uint8_t code) { dtype = {code, 8 * sizeof zero, 1}; });
  return dtype;
}

bool store(const Scalar& value, ScalarType type, Overflow overflow, void* element) {
  bool stored = false;
  with_type(type, [&]<typename To>(To, uint8_t) {
    stored = value.isFloatingPoint() ? store_as<To>(value.to<double>(), overflow, element)
                                     : store_as<To>(value.to<int64_t>(), overflow, element);
  });
  return stored;
}

void convert(const Tensor& tensor, ScalarType type, void* elements) {
  with_type(tensor.scalar_type(), [&]<typename From>(From, uint8_t) {
    with_type(type, [&]<typename To>(To, uint8_t) {
      const From* first = tensor.const_data_ptr<From>();
      std::transform(first, first + tensor.numel(), static_cast<To*>(elements),
                     [](From value) { return static_cast<To>(value); });
    });
  });
}

}  // namespace strew::et
