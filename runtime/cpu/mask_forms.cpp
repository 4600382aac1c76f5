#include "runtime/cpu/mask_forms.h"

namespace strew::cpu {
namespace {

// The rows that share one choice, and those of them that are looked at first.
constexpr int64_t kChosenRows = 8 * kMaxTile, kSampledRows = 256;

// Rough costs, in picoseconds.
constexpr double kCopyingAByte = 12, kStagingAnElement = 200;
constexpr double kRepeatingAFlagAFewTimes = 100, kRepeatingAFlagOften = 700;
constexpr double kListingARow = 55, kPickingARow = 400, kUnravellingADim = 300;
constexpr double kScanningARow = 25, kStartingACopy = 25'000, kStartingAStagedCopy = 120'000;

// Shares of some rows.
struct Survey {
  double trues, changes;
};

Survey survey(const Stream& flags, int64_t first, int64_t count) {
  Reader reader(flags, first + count);
  int64_t trues = 0, changes = 0;
  for (int64_t done = 0; done < count; done += kMaxTile) {
    const int64_t now = std::min<int64_t>(kMaxTile, count - done);
    const MaskBits bits(reader.read(first + done, now), now);
    trues += bits.trues();
    changes += bits.changes();
  }
  const auto share = [&](int64_t part) { return static_cast<double>(part) / static_cast<double>(count); };
  return {share(trues), share(changes)};
}

Form cheapest(const MaskedWork& work, Survey mask) {
  const auto row = static_cast<double>(work.mask.stream().repeats());
  const double staging = row * kStagingAnElement, copying = row * work.width * kCopyingAByte;
  const double moving = copying + (work.staged > 0 ? staging : 0);

  const double tiles = row * work.blended_bytes * static_cast<double>(tuning().blend_picoseconds) +
                       work.staged * staging +
                       (row > 4   ? kRepeatingAFlagOften
                        : row > 1 ? kRepeatingAFlagAFewTimes
                                  : 0);
  const double starting = work.staged > 0 ? kStartingAStagedCopy : kStartingACopy;
  const double runs = kScanningARow + (work.copies_all ? mask.changes * starting + moving
                                                       : mask.changes / 2 * starting + mask.trues * moving);
  const double picks = kListingARow + (work.copies_all ? moving : 0) +
                       mask.trues * (kPickingARow + copying + (work.picked_dims - 1) * kUnravellingADim);
  if (work.picked_dims > 0 && picks < std::min(tiles, runs)) return Form::picks;
  return runs < tiles ? Form::runs : Form::tiles;
}

// Runs cost the most where a sample misleads, so all the rows must bear them out.
Form choose(const MaskedWork& work, const Stream& flags, int64_t first, int64_t count) {
  const int64_t sampled = std::min(count, kSampledRows);
  const Form form = cheapest(work, survey(flags, first + (count - sampled) / 2, sampled));
  return form == Form::runs && sampled < count ? cheapest(work, survey(flags, first, count)) : form;
}

}  // namespace

Stretch next_stretch(const MaskedWork& work, int64_t begin, int64_t end) {
  if (cheapest(work, {0, 0}) == Form::tiles) return {Form::tiles, end};
  const Stream flags = work.mask.stream().without_repeats();
  const int64_t row = work.mask.stream().repeats(), last = end / row;
  const auto form_at = [&](int64_t first) {
    return choose(work, flags, first, std::min(kChosenRows, last - first));
  };
  const Form form = form_at(begin / row);
  int64_t next = begin / row + kChosenRows;
  // Tiles stay together, to keep what their buffers have read ahead.
  while (form == Form::tiles && next < last && form_at(next) == form) next += kChosenRows;
  return {form, std::min(next, last) * row};
}

}  // namespace strew::cpu
