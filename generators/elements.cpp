#include "generators/elements.h"

#include "generators/intrinsics.h"

namespace strew {
namespace {

using Halide::cast;
using Halide::reinterpret;
using Halide::strict_float;
using Halide::Type;

Expr u32(uint32_t value) { return Expr(value); }
Expr bits_of(const Expr& value) { return reinterpret(value.type().with_code(Type::UInt), value); }

constexpr uint32_t kF32Sign = 0x80000000;
constexpr uint32_t kF32Infinity = 0x7f800000;
constexpr uint32_t kF32SmallestNormalF16 = 0x38800000;
constexpr uint32_t kF32FirstPastF16 = 0x47800000;
constexpr uint32_t kExponentBiasGap = (127 - 15) << 23;

Expr widen_f16(const Expr& half) {
  const Expr bits = cast<uint32_t>(half);
  const Expr magnitude = (bits & 0x7fff) << 13;
  // A subnormal is the difference of two normal floats, which holds even if the app flushes subnormals.
  const Expr subnormal = bits_of(strict_float(reinterpret<float>(magnitude + u32(kF32SmallestNormalF16)) -
                                              reinterpret<float>(u32(kF32SmallestNormalF16))));
  const Expr widened = select(magnitude >= u32(0x7c00 << 13), magnitude | u32(kF32Infinity),
                              magnitude < u32(0x0400 << 13), subnormal, magnitude + u32(kExponentBiasGap));
  return reinterpret<float>(widened | ((bits << 16) & u32(kF32Sign)));
}

// Drops the low `count` bits, rounding to nearest even.
Expr round_off(const Expr& bits, int count) {
  return (bits + u32((1U << (count - 1)) - 1) + ((bits >> count) & 1)) >> count;
}

// A NaN in an accumulator is made from widened halves, so its payload lies in the bits that are kept.
Expr narrow_f16(const Expr& value) {
  const Expr bits = bits_of(value);
  const Expr magnitude = bits & u32(~kF32Sign);
  // Adding 0.5 leaves a subnormal's ten bits, correctly rounded, at the bottom of the mantissa.
  const Expr subnormal = bits_of(strict_float(reinterpret<float>(magnitude) + 0.5F)) - u32(0x3f000000);
  const Expr narrowed = select(magnitude > u32(kF32Infinity), (magnitude >> 13) & 0x7fff,  //
                               magnitude >= u32(kF32FirstPastF16), u32(0x7c00),            //
                               magnitude < u32(kF32SmallestNormalF16), subnormal,          //
                               round_off(magnitude - u32(kExponentBiasGap), 13));
  return cast<uint16_t>(narrowed | ((bits >> 16) & 0x8000));
}

Expr narrow_bf16(const Expr& value) {
  const Expr bits = bits_of(value);
  return cast<uint16_t>(select((bits & u32(~kF32Sign)) > u32(kF32Infinity), bits >> 16, round_off(bits, 16)));
}

// The two selects differ only on zeros of opposite sign and on NaN, where OR gives -0 and NaN.
Expr float_min(const Expr& a, const Expr& b) {
  return reinterpret(a.type(),
                     bits_of(select(strict_float(a < b), a, b)) | bits_of(select(strict_float(b < a), b, a)));
}

// Maps a float's bits to integers of the same order, and back.
Expr flip_negatives(const Expr& bits) {
  return bits ^ ((bits >> (bits.type().bits() - 1)) & bits.type().max());
}

Expr negate(const Expr& value) {
  const Expr bits = bits_of(value);
  return reinterpret(value.type(), bits ^ (cast(bits.type(), 1) << (value.type().bits() - 1)));
}

bool is_half(Element element) { return element == Element::f16 || element == Element::bf16; }

// Orders halves by their bits. The NaNs of one sign wrap around to the end where the others lie.
Expr half_extreme(Element element, Reduce reduce, const Expr& cell, const Expr& update) {
  const Expr nans_of_a_sign = cast<uint16_t>(element == Element::f16 ? 0x3ff : 0x7f);
  const auto key = [&](const Expr& half) {
    const Expr ordered = bits_of(flip_negatives(reinterpret<int16_t>(half)));
    return reinterpret<int16_t>(reduce == Reduce::max ? ordered - nans_of_a_sign : ordered + nans_of_a_sign);
  };
  return select(reduce == Reduce::max ? key(update) > key(cell) : key(update) < key(cell), update, cell);
}

// One comparison is enough, unless the update is NaN or the lower value is -0 (or is flushed to it).
Expr scalar_extreme(Reduce reduce, const Expr& cell, const Expr& update) {
  const bool is_max = reduce == Reduce::max;
  const Type bits = cell.type().with_code(Type::Int);
  const Expr least_normal = bits.min() + (cast(bits, 1) << (bits.bits() == 32 ? 23 : 52));
  const Expr exact = combine(reduce, cell, update);
  const Expr plain = select(strict_float(is_max ? update > cell : update < cell), update, cell);
  return branch(usually(reinterpret(bits, is_max ? cell : update) >= least_normal),
                branch(usually(strict_float(!is_nan(update))), plain, update), exact);
}

}  // namespace

Type storage_type(Element element) {
  using Halide::Float, Halide::Int, Halide::UInt;
  const Type types[] = {UInt(8), UInt(16), UInt(32), UInt(64), Int(8),    Int(16),
                        Int(32), Int(64),  UInt(16), UInt(16), Float(32), Float(64)};
  return types[static_cast<int>(element)];
}

Type accumulator_type(Element element) {
  if (is_half(element)) return Halide::Float(32);
  return storage_type(element).is_float() ? storage_type(element) : Halide::Int(64);
}

Expr widen(Element element, const Expr& stored) {
  if (element == Element::f16) return widen_f16(stored);
  if (element == Element::bf16) return reinterpret<float>(cast<uint32_t>(stored) << 16);
  return cast(accumulator_type(element), stored);
}

Expr narrow(Element element, const Expr& accumulated) {
  if (element == Element::f16) return narrow_f16(accumulated);
  if (element == Element::bf16) return narrow_bf16(accumulated);
  return cast(storage_type(element), accumulated);
}

Expr combine(Reduce reduce, const Expr& cell, const Expr& update) {
  const bool is_float = cell.type().is_float();
  switch (reduce) {
    case Reduce::sum:
      return strict_float(cell + update);
    case Reduce::prod:
      return strict_float(cell * update);
    case Reduce::max:
      return is_float ? negate(float_min(negate(cell), negate(update))) : max(cell, update);
    case Reduce::min:
      return is_float ? float_min(cell, update) : min(cell, update);
    case Reduce::none:
      break;
  }
  return update;
}

Combine combiner(Reduce reduce) { return std::bind_front(combine, reduce); }

Combine combiner(Element element, Reduce reduce, bool is_scalar) {
  if (reduce == Reduce::max || reduce == Reduce::min) {
    if (is_half(element)) return std::bind_front(half_extreme, element, reduce);
    if (is_scalar && storage_type(element).is_float()) return std::bind_front(scalar_extreme, reduce);
  }
  return combiner(reduce);
}

Expr to_atomic(Element element, Reduce reduce, const Expr& stored) {
  const Type type = stored.type();
  if (reduce == Reduce::max || reduce == Reduce::min) {
    if (!is_half(element) && !type.is_float()) return cast(Halide::Int(std::max(32, type.bits())), stored);
    const Expr value = widen(element, stored);
    const Type key = value.type().with_code(Type::Int);
    const Expr infinity = key.bits() == 32 ? Expr(int32_t{kF32Infinity}) : Expr(int64_t{0x7ff0} << 48);
    const Expr bits = reinterpret(key, value);
    return select((bits & key.max()) > infinity, reduce == Reduce::max ? key.max() : key.min(),
                  flip_negatives(bits));
  }
  // Unsigned variants wrap in their own width, and signed ones widen for a mean. Only sums are atomic.
  const bool keeps_type = type.is_uint() && !is_half(element) && (type.bits() >= 32 || reduce != Reduce::sum);
  if (keeps_type) return stored;
  const Expr wide = widen(element, stored);
  return wide.type().is_float() ? wide : bits_of(wide);
}

Expr from_atomic(Element element, const Expr& accumulated) {
  const Type wide = accumulator_type(element);
  if (!wide.is_float() || accumulated.type().is_float()) return narrow(element, accumulated);
  return narrow(element, reinterpret(wide, flip_negatives(accumulated)));
}

Expr mean(const Expr& sum, const Expr& count) {
  // Halide's integer division floors for a positive divisor.
  if (!sum.type().is_float()) return sum / max(cast(sum.type(), count), 1);
  return select(count > 1, strict_float(sum / cast(sum.type(), count)), sum);
}

Expr vector_mean(Element element, const Expr& sum, const Expr& count) {
  if (sum.type().is_float() || storage_type(element).bits() > 32) return mean(sum, count);
  const Expr divisor = max(cast(sum.type(), count), 1);
  // Less a half, the quotient truncates to within one of its floor however it was rounded.
  const Expr quotient = cast<double>(sum) / cast<double>(divisor) - 0.5F;
  const Expr guess = cast<int64_t>(cast<int32_t>(max(quotient, Expr(double{INT32_MIN}))));
  const Expr rest = sum - guess * divisor;
  return guess + select(rest < 0, -1, rest >= divisor, 1, 0);
}

}  // namespace strew
