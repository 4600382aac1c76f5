// The ten dtypes that strew computes with. Ops that only move data go by width alone.
#pragma once

#include <cstdint>

#include "generators/variants.h"
#include "runtime/config.h"
#include "strew/strew.h"

namespace strew {

struct Dtype {
  constexpr Dtype(const char* name, uint8_t code, int width, Element element, uint64_t one, uint64_t lowest,
                  uint64_t highest)
      : code(code),
        width(width),
        element(element),
        one(one),
        lowest(lowest),
        highest(highest),
        built(config::lists(config::kDtypes, name)) {}

  uint8_t code;
  int width;
  Element element;
  uint64_t one, lowest, highest;  // bit patterns
  bool built;

  constexpr bool is_float() const { return code == kDLFloat || code == kDLBfloat; }
  constexpr bool is_half() const { return is_float() && width == 2; }

  constexpr uint64_t identity(Reduce reduce) const {
    return reduce == Reduce::prod  ? one
           : reduce == Reduce::max ? lowest
           : reduce == Reduce::min ? highest
                                   : 0;
  }
};

inline constexpr Dtype kDtypes[] = {
    {"bool", kDLBool, 1, Element::u8, 1, 0, 1},
    {"u8", kDLUInt, 1, Element::u8, 1, 0, 0xff},
    {"i8", kDLInt, 1, Element::i8, 1, 0x80, 0x7f},
    {"i16", kDLInt, 2, Element::i16, 1, 0x8000, 0x7fff},
    {"i32", kDLInt, 4, Element::i32, 1, 0x80000000, 0x7fffffff},
    {"i64", kDLInt, 8, Element::i64, 1, 0x8000000000000000, 0x7fffffffffffffff},
    {"f16", kDLFloat, 2, Element::f16, 0x3c00, 0xfc00, 0x7c00},
    {"bf16", kDLBfloat, 2, Element::bf16, 0x3f80, 0xff80, 0x7f80},
    {"f32", kDLFloat, 4, Element::f32, 0x3f800000, 0xff800000, 0x7f800000},
    {"f64", kDLFloat, 8, Element::f64, 0x3ff0000000000000, 0xfff0000000000000, 0x7ff0000000000000},
};

// The widths of the dtypes that this build holds, as a set of bits.
inline constexpr unsigned kBuiltWidths = [] {
  unsigned widths = 0;
  for (const Dtype& dtype : kDtypes) widths |= dtype.built ? dtype.width : 0;
  return widths;
}();

// Null for any other type.
constexpr const Dtype* find_dtype(DLDataType type) {
  for (const Dtype& dtype : kDtypes) {
    if (type.code == dtype.code && type.bits == dtype.width * 8 && type.lanes == 1) return &dtype;
  }
  return nullptr;
}

inline constexpr const Dtype& kI64 = *find_dtype({kDLInt, 64, 1});
inline constexpr const Dtype& kF32 = *find_dtype({kDLFloat, 32, 1});

constexpr int log2_width(int width) { return __builtin_ctz(width); }

// The variant that moves elements of 1, 2, 4 or 8 bytes.
constexpr Element bits_element(int width) { return static_cast<Element>(log2_width(width)); }
constexpr Element index_element(int width) { return width == 4 ? Element::i32 : Element::i64; }

}  // namespace strew
