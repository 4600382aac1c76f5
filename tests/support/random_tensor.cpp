#include "support/random_tensor.h"

#include <cmath>

namespace strew::test {
namespace {

// Dims from the innermost outward.
Shape memory_order(Rng& rng, int64_t rank, Strides strides) {
  if (strides == Strides::kScrambled && rng.chance(0.5)) return rng.permutation(rank);
  Shape order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (strides == Strides::kColumnMajor) return order;
  if (strides == Strides::kChannelsLast && rank > 2)
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  std::reverse(order.begin(), order.end());
  return order;
}

Shape random_strides(Rng& rng, const Shape& shape, Strides kind) {
  const bool scrambled = kind == Strides::kScrambled;
  // Gaps multiply the memory that a tensor takes, so large ones get few.
  const int64_t most_with_gaps = std::max<int64_t>(2 * element_count(shape), 1 << 14);
  int64_t rest = std::max<int64_t>(element_count(shape), 1);
  int64_t step = 1;
  Shape strides(shape.size());
  for (const int64_t d : memory_order(rng, std::ssize(shape), kind)) {
    if (scrambled && rng.chance(0.4)) {
      const int64_t wider = rng.chance(0.7) ? step + rng.between(1, 3) : 2 * step;
      if (wider * rest <= most_with_gaps) step = wider;
    }
    strides[d] = scrambled && rng.chance(0.25) ? -step : step;
    // The stride of an extent of 1 means nothing, and frameworks leave anything there.
    if (shape[d] == 1 && rng.chance(0.2)) strides[d] = rng.pick<int64_t>({0, 1, -5, 1000003});
    const int64_t extent = std::max<int64_t>(shape[d], 1);
    step *= extent;
    rest = std::max<int64_t>(rest / extent, 1);
  }
  return strides;
}

uint64_t edge_bits(Rng& rng, DLDataType dtype) {
  const uint64_t sign = uint64_t{1} << (dtype.bits - 1);
  if (!is_float(dtype)) return rng.pick<uint64_t>({0, 1, sign, sign - 1, sign + 1, ~uint64_t{0}, rng.bits()});
  uint64_t infinity = 0;
  store_number(dtype, reinterpret_cast<std::byte*>(&infinity), INFINITY);
  const uint64_t least_normal = infinity & -infinity;
  const auto magnitude = rng.pick<uint64_t>({0, 0, 0, 1, least_normal - 1, least_normal, infinity - 1,
                                             infinity, infinity + 1, sign - 1, rng.bits() % sign});
  return rng.chance(0.5) ? magnitude | sign : magnitude;
}

}  // namespace

Shape random_shape(Rng& rng, int64_t rank, int64_t max_size) {
  Shape shape(rank);
  int64_t dims_left = rank;
  for (const int64_t d : rng.permutation(rank)) {
    const auto fair_share = static_cast<int64_t>(std::pow(max_size, 1.0 / static_cast<double>(dims_left--)));
    const int64_t extent =
        dims_left == 0 ? rng.between((max_size + 1) / 2, max_size) : rng.between(1, 2 * fair_share);
    shape[d] = std::min(extent, max_size);
    max_size /= shape[d];
  }
  return shape;
}

DLDataType random_dtype(Rng& rng, int64_t width) {
  switch (width) {
    case 1:
      return rng.pick({kBool, kU8, kI8, kF8});
    case 2:
      return rng.pick({kI16, kU16, kF16, kBf16});
    case 4:
      return rng.pick({kF32, kF32, kI32, kU32, kC32, kU8x4});
    case 8:
      return rng.pick({kF64, kI64, kU64, kC64});
    default:
      return kC128;
  }
}

Tensor random_tensor(Rng& rng, DLDataType dtype, const Shape& shape, Strides strides) {
  if (strides == Strides::kMixed) {
    strides = rng.chance(0.5) ? Strides::kRowMajor
                              : rng.pick({Strides::kScrambled, Strides::kScrambled, Strides::kColumnMajor,
                                          Strides::kChannelsLast});
  }
  const int64_t alignment = alignment_of(dtype);
  return {
      dtype, shape,
      Layout{.strides = random_strides(rng, shape, strides),
             .null_pointers = rng.chance(0.3),
             .flush_to_end = rng.chance(0.65),
             .margin = rng.chance(0.25) ? alignment * rng.between(1, 63) : 0,
             .byte_offset = static_cast<uint64_t>(rng.chance(0.25) ? alignment * rng.between(1, 99) : 0)}};
}

void fill_bits(Rng& rng, const Tensor& tensor) {
  const int64_t width = width_of(tensor.dtype());
  Cursor cursor(*tensor);
  for (int64_t left = tensor.size(); left > 0; --left) {
    const uint64_t bits[] = {rng.bits(), width > 8 ? rng.bits() : 0};
    copy_element(cursor.next(), bits, width);
  }
}

void fill_numbers(Rng& rng, const Tensor& tensor, int32_t reduce, double edge_share) {
  const DLDataType dtype = tensor.dtype();
  const bool product = reduce == STREW_REDUCE_PROD;
  // Long chains must not settle on a fixed point: 0 for an AND or a product, 1 for an OR.
  const double true_share = rng.pick({0.5, product || reduce == STREW_REDUCE_MIN ? 0.98 : 0.02});
  // Numbers of one sign tell the identity of max or min from zero.
  const double centre = rng.pick({0.0, 0.0, -1.0, 1.0});
  const bool full_range = rng.chance(0.5);

  // A pool keeps the conversions out of the loop over a large tensor.
  std::vector<int64_t> pool(std::min<int64_t>(tensor.size(), 4096));
  for (int64_t& bits : pool) {
    const double number = centre + 2 * rng.unit() - 1;
    if (dtype.code == kDLBool) {
      bits = rng.chance(true_share) ? 1 : 0;
    } else if (rng.chance(edge_share)) {
      bits = static_cast<int64_t>(edge_bits(rng, dtype));
    } else if (is_float(dtype)) {
      const double value = product ? std::copysign(0.95 + rng.unit() / 10, number) : number * 8;
      store_number(dtype, reinterpret_cast<std::byte*>(&bits), value);
    } else {
      bits = static_cast<int64_t>(full_range ? rng.bits() : std::llround(number * 50)) | (product ? 1 : 0);
    }
  }
  Cursor cursor(*tensor);
  for (int64_t left = tensor.size(); left > 0; --left) store_integer(dtype, cursor.next(), rng.pick(pool));
}

void fill_mask(Rng& rng, const Tensor& mask, MaskPattern pattern) {
  Cursor cursor(*mask);
  int flag = 0;
  for (int64_t left = mask.size(), run = 0, patch = 0; left > 0; --left, --run, --patch) {
    if (pattern.is_patchy && patch == 0) {
      patch = rng.between(10'000, 40'000);
      pattern.density = rng.pick({0.0, 0.01, 0.5, 1.0});
      pattern.longest_run = rng.pick({1, 1, 4000});
    }
    if (run == 0) {
      flag = rng.chance(pattern.density) ? 1 : 0;
      run = pattern.longest_run == 1 ? 1 : rng.between(1, pattern.longest_run);
    }
    *cursor.next() = static_cast<std::byte>(pattern.any_byte ? flag * rng.between(1, 255) : flag);
  }
}

int64_t count_true(const Tensor& mask, const Shape& broadcast_to) {
  if (mask.size() == 0) return 0;
  const Bytes flags = pack(*mask);
  const int64_t falses = std::count(flags.begin(), flags.end(), std::byte{0});
  return (mask.size() - falses) * (element_count(broadcast_to) / mask.size());
}

void fill_indices(Rng& rng, const Tensor& index, int64_t extent, IndexPattern pattern, int32_t mode) {
  const int64_t size = index.size();
  const int64_t hot = rng.below(extent);
  const Shape order = rng.permutation(pattern == IndexPattern::kPermutation ? extent : 0);
  const auto draw = [&](int64_t i) {
    switch (pattern) {
      case IndexPattern::kPermutation:
        return order[i % extent];
      case IndexPattern::kSorted:
        return i * extent / size;
      case IndexPattern::kOneHot:
        return hot;
      case IndexPattern::kMostlyHot:
        return rng.chance(0.9) ? hot : rng.below(extent);
      case IndexPattern::kEnds:
        return rng.below(2) * (extent - 1);
      default:
        return rng.below(extent);
    }
  };
  const double unusual_share = mode == STREW_INDEX_ERROR ? 0 : rng.pick({0.0, 0.01, 0.3, 0.3, 0.3, 1.0});
  Cursor cursor(*index);
  for (int64_t i = 0; i < size; ++i) {
    int64_t value = draw(i);
    if (unusual_share > 0 && rng.chance(unusual_share)) {
      value = mode == STREW_INDEX_WRAP ? value - extent : bad_index(rng, index.dtype(), extent, mode);
    }
    store_integer(index.dtype(), cursor.next(), value);
  }
}

int64_t bad_index(Rng& rng, DLDataType dtype, int64_t extent, int32_t mode) {
  const int64_t below = mode == STREW_INDEX_WRAP ? -extent - 1 : -1;
  if (dtype.bits == 32 || rng.chance(0.5)) {
    return rng.pick<int64_t>(
        {extent, extent, below, below, INT32_MAX, INT32_MIN, (1 << 30) + rng.below(extent)});
  }
  const auto high_bits =
      rng.pick<int64_t>({int64_t{1} << 32, -(int64_t{1} << 32), int64_t{1} << 62, INT64_MIN});
  return rng.pick<int64_t>({high_bits + rng.below(extent), high_bits, INT64_MAX});
}

}  // namespace strew::test
