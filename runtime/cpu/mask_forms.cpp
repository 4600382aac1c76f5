#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {
namespace {

// The rows that decide whether the rest of a MaskBits' worth deserves a look.
constexpr int64_t kSampledRows = 256;

// Rough costs, in picoseconds.
constexpr double kCopyingAByte = 20, kStagingASteppedElement = 100, kStagingATransposedElement = 220;
constexpr double kRepeatingAFlagAFewTimes = 100, kRepeatingAFlagOften = 700;
constexpr double kScanningARow = 25, kStartingACopy = 25'000, kStartingAStagedCopy = 120'000;
constexpr double kListingARow = 85, kListingASparseRow = 50, kPickingARow = 550, kUnravellingADim = 300;
constexpr double kMovingAListedRow = 400, kMovingATransposedRow = 1500;

bool is_transposed(const Stream& stream) { return stream.positions_per_line() > 64; }

// The cost of a row in each form, given the shares of rows that are true and that change.
class Prices {
 public:
  Prices(const MaskedWork& work, const Stream& flags, int64_t repeats, int width) : work_(work) {
    const auto row = static_cast<double>(repeats);
    const double repeating = row > 4 ? kRepeatingAFlagOften : row > 1 ? kRepeatingAFlagAFewTimes : 0;
    // Only tiles go in strips, which read a transposed mask well.
    tiles_ = row * (work.blending + work.staging) + repeating -
             (is_transposed(flags) ? 2 * kStagingATransposedElement : 0);
    copying_ = row * width * kCopyingAByte;
    moving_ = copying_ + row * std::min(work.staging, kStagingATransposedElement);
  }

  Form cheapest(double trues, double changes) const {
    const double starting = changes * (work_.staging > 0 ? kStartingAStagedCopy : kStartingACopy);
    const double runs =
        kScanningARow + (work_.copies_all ? starting + moving_ : starting / 2 + trues * moving_);
    const double picks = (trues * MaskBits::kSparse < 1 ? kListingASparseRow : kListingARow) +
                         (work_.copies_all ? moving_ : 0) +
                         trues * (kPickingARow + copying_ / 2 + (work_.picked_dims - 1) * kUnravellingADim);
    if (work_.picked_dims > 0 && picks < std::min(tiles_, runs)) return Form::picks;
    return runs < tiles_ ? Form::runs : Form::tiles;
  }

  Form cheapest(const MaskBits& bits) const {
    const auto share = [&](int64_t part) {
      return static_cast<double>(part) / static_cast<double>(bits.size());
    };
    return cheapest(share(bits.trues()), share(bits.changes()));
  }

 private:
  const MaskedWork& work_;
  double tiles_, copying_, moving_;
};

}  // namespace

double staging_cost(const Stream& operand) {
  if (operand.is_dense() || operand.is_scalar()) return 0;
  // A Reader loads a short period only once.
  if (operand.period() * operand.width() <= kStretchBytes / 2 && operand.size() > 4 * operand.period())
    return kCopyingAByte;
  const auto [extent, stride] = operand.dims()[0];
  if (stride == operand.width() && extent >= 16) return operand.width() * kCopyingAByte;
  return is_transposed(operand) ? kStagingATransposedElement : kStagingASteppedElement;
}

bool favours_repeated_picks(const MaskedWork& work, const Stream& spread, int64_t row, double density) {
  const auto positions = static_cast<double>(row);
  const double moving = is_transposed(spread) ? kMovingATransposedRow : kMovingAListedRow;
  return density * (moving + positions * spread.width() * kCopyingAByte / 2) <
         positions * (work.blending + work.staging);
}

void Stretch::choose(const MaskedWork& work) {
  const Stream flags = mask_.stream().without_repeats();
  const Prices prices(work, flags, row(), width_);
  const int64_t first = begin_ / row(), last = ceil_div(end_, row());
  const auto count_from = [&](int64_t start) { return std::min(MaskBits::kCapacity, last - start); };
  const auto sample_favours_tiles = [&](int64_t start) {
    const int64_t count = std::min(count_from(start), kSampledRows);
    bits_.read(flags, start + (count_from(start) - count) / 2, count);
    return prices.cheapest(bits_) == Form::tiles;
  };

  const bool is_long = has_long_rows(mask_, width_);
  form_ = Form::tiles;
  if (!is_long && prices.cheapest(0, 0) == Form::tiles) return;
  // Tiles stay together, to keep what their buffers have read ahead.
  int64_t next = first;
  while (!is_long && next < last && sample_favours_tiles(next)) next += count_from(next);
  if (next == first) {
    next += count_from(first);
    // A sample that was the whole stretch has read it already.
    if (is_long || next - first > kSampledRows) bits_.read(flags, first, next - first);
    form_ = is_long ? Form::runs : prices.cheapest(bits_);
  }
  end_ = std::min(end_, next * row());
}

}  // namespace strew::cpu
