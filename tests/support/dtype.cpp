#include "support/dtype.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace strew::test {
namespace {

template <typename T>
T load(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// A 16-bit float, converted by arithmetic on its value so as to share no bit tricks with the kernels.
class HalfFormat {
 public:
  explicit HalfFormat(DLDataType dtype)
      : fraction_bits_(dtype.code == kDLBfloat ? 7 : 10),
        min_exponent_(dtype.code == kDLBfloat ? -126 : -14) {}

  double decode(uint16_t bits) const {
    const int magnitude = bits & ~kSign;
    const double sign = (bits & kSign) != 0 ? -1 : 1;
    if (magnitude > infinity()) return std::numeric_limits<double>::quiet_NaN();
    if (magnitude == infinity()) return sign * std::numeric_limits<double>::infinity();
    const int binade = std::max((magnitude >> fraction_bits_) - 1, 0);
    const int steps = magnitude - (binade << fraction_bits_);
    return sign * steps * power_of_two(min_exponent_ + binade - fraction_bits_);
  }

  uint16_t encode(double value) const {
    if (std::isnan(value)) return infinity() | 1 << (fraction_bits_ - 1);
    const int sign = std::signbit(value) ? kSign : 0;
    const int exponent = std::max(std::ilogb(value), min_exponent_);
    if (exponent > 1 - min_exponent_) return sign | infinity();
    // Rounding up out of a binade carries into the exponent, and from the last binade gives infinity.
    const auto steps = static_cast<int>(std::rint(std::abs(value) * power_of_two(fraction_bits_ - exponent)));
    return sign | (((exponent - min_exponent_) << fraction_bits_) + steps);
  }

 private:
  static constexpr int kSign = 0x8000;
  int infinity() const { return kSign - (1 << fraction_bits_); }

  int fraction_bits_;
  int min_exponent_;
};

}  // namespace

std::string name_of(DLDataType dtype) {
  constexpr std::array kCodes{"i", "u", "f", "handle", "bf", "complex", "bool"};
  const std::string code = dtype.code < kCodes.size() ? kCodes[dtype.code] : "other";
  return code + std::to_string(dtype.bits) + (dtype.lanes == 1 ? "" : "x" + std::to_string(dtype.lanes));
}

int64_t load_integer(DLDataType dtype, const std::byte* element) {
  uint64_t bits = 0;
  copy_element(&bits, element, width_of(dtype));
  const int unused = dtype.code == kDLInt ? 64 - dtype.bits : 0;
  return static_cast<int64_t>(bits << unused) >> unused;
}

void store_integer(DLDataType dtype, std::byte* element, int64_t value) {
  static_assert(std::endian::native == std::endian::little);
  copy_element(element, &value, std::min<int64_t>(width_of(dtype), sizeof value));
}

double load_number(DLDataType dtype, const std::byte* element) {
  if (!is_float(dtype)) return static_cast<double>(load_integer(dtype, element));
  if (dtype.bits == 16) return HalfFormat(dtype).decode(load<uint16_t>(element));
  return dtype.bits == 32 ? load<float>(element) : load<double>(element);
}

void store_number(DLDataType dtype, std::byte* element, double value) {
  if (!is_float(dtype)) {
    store_integer(dtype, element, static_cast<int64_t>(value));
  } else if (dtype.bits == 16) {
    store_integer(dtype, element, HalfFormat(dtype).encode(value));
  } else if (dtype.bits == 32) {
    store_integer(dtype, element, std::bit_cast<int32_t>(static_cast<float>(value)));
  } else {
    store_integer(dtype, element, std::bit_cast<int64_t>(value));
  }
}

}  // namespace strew::test
