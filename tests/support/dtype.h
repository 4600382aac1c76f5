// Element types, and single elements read and written as numbers.
#pragma once

#include <dlpack/dlpack.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

namespace strew::test {

inline constexpr DLDataType kBool{kDLBool, 8, 1};
inline constexpr DLDataType kU8{kDLUInt, 8, 1};
inline constexpr DLDataType kU16{kDLUInt, 16, 1};
inline constexpr DLDataType kU32{kDLUInt, 32, 1};
inline constexpr DLDataType kU64{kDLUInt, 64, 1};
inline constexpr DLDataType kI8{kDLInt, 8, 1};
inline constexpr DLDataType kI16{kDLInt, 16, 1};
inline constexpr DLDataType kI32{kDLInt, 32, 1};
inline constexpr DLDataType kI64{kDLInt, 64, 1};
inline constexpr DLDataType kF8{kDLFloat8_e4m3fn, 8, 1};
inline constexpr DLDataType kF16{kDLFloat, 16, 1};
inline constexpr DLDataType kBf16{kDLBfloat, 16, 1};
inline constexpr DLDataType kF32{kDLFloat, 32, 1};
inline constexpr DLDataType kF64{kDLFloat, 64, 1};
inline constexpr DLDataType kC32{kDLComplex, 32, 1};
inline constexpr DLDataType kC64{kDLComplex, 64, 1};
inline constexpr DLDataType kC128{kDLComplex, 128, 1};
inline constexpr DLDataType kU8x4{kDLUInt, 8, 4};

inline constexpr std::array kReducibleTypes{kBool, kU8, kI8, kI16, kI32, kI64, kF16, kBf16, kF32, kF64};
inline constexpr std::array<int64_t, 5> kWidths{1, 2, 4, 8, 16};

inline int64_t width_of(DLDataType dtype) { return dtype.bits * dtype.lanes / 8; }
inline int64_t alignment_of(DLDataType dtype) { return width_of(dtype) / (dtype.code == kDLComplex ? 2 : 1); }
inline bool is_float(DLDataType dtype) { return dtype.code == kDLFloat || dtype.code == kDLBfloat; }
std::string name_of(DLDataType dtype);

// For bool and integer types. A store keeps the low bits.
int64_t load_integer(DLDataType dtype, const std::byte* element);
void store_integer(DLDataType dtype, std::byte* element, int64_t value);

// For the reducible types. A store to a float type rounds once, to nearest even.
double load_number(DLDataType dtype, const std::byte* element);
void store_number(DLDataType dtype, std::byte* element, double value);

// Constant sizes keep this from being a library call per element.
inline void copy_element(void* to, const void* from, int64_t width) {
  switch (width) {
    case 1:
      std::memcpy(to, from, 1);
      break;
    case 2:
      std::memcpy(to, from, 2);
      break;
    case 4:
      std::memcpy(to, from, 4);
      break;
    case 8:
      std::memcpy(to, from, 8);
      break;
    default:
      std::memcpy(to, from, width);
  }
}

}  // namespace strew::test
