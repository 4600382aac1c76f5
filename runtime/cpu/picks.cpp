#include "runtime/cpu/picks.h"

#include "runtime/cpu/kernels.h"

namespace strew::cpu {
namespace {

// Costs for each row, as the bytes that the blending kernels move in the same time.
constexpr double kListing = 3, kMoving = 22, kStagingData = 12, kRepeatingFewFlags = 4,
                 kRepeatingManyFlags = 32;
// Under this, setting up costs more than any saving on lone elements.
constexpr int64_t kFewestSampledRows = 512;
constexpr int64_t kLongestRowBytes = 4096;

bool suits_picks(const Mask& mask, const Stream& spread, const Stream& packed, bool copies_all) {
  const int64_t row = mask.stream().repeats(), bytes = row * spread.width();
  if (row == 1 && (copies_all || spread.size() < kFewestSampledRows)) return false;
  if (bytes >= kLongestRowBytes || !packed.is_dense()) return false;
  const int64_t pitch = spread.pitch_of_rows(row);
  if (pitch == 0 || !fits_kernel(pitch)) return false;

  double saving = static_cast<double>(copies_all ? bytes / 2 : bytes) - kListing;
  if (row > 1) saving += row <= 4 ? kRepeatingFewFlags : kRepeatingManyFlags;
  if (!spread.is_dense() && !copies_all) saving += kStagingData;
  return saving >= kMoving || (saving > 0 && mask.density() * kMoving <= saving);
}

}  // namespace

Form choose_form(const Mask& mask, const Stream& spread, const Stream& packed, bool dense_operands,
                 bool copies_all) {
  const bool has_long_rows = mask.has_long_rows(spread.width(), dense_operands);
  if (!(has_long_rows && copies_all) && suits_picks(mask, spread, packed, copies_all)) return Form::picks;
  return has_long_rows ? Form::runs : Form::tiles;
}

// A tile that has just been copied is still in cache when its true rows are overwritten.
int64_t Picks::longest_tile() const {
  return std::clamp<int64_t>((cache_bytes() / 4 / (row_ * spread_.width())) & -kTileStep, kTileStep,
                             kMaxTile);
}

void Picks::list(const char* flags, int64_t first, int64_t count) {
  first_ = first;
  rows_ = count;
  Remainder remainder;
  kernels::mask_positions(Element::u16)(Buffer<1>(remainder.pad_mask(flags, count), padded_count(count)),
                                        Buffer<1>(positions_, kMaxTile + kTileStep), Buffer<0>(&picked_));
}

void Picks::move(char* packed, bool is_scatter) const {
  if (picked_ == 0) return;
  const int64_t bytes = row_ * spread_.width();
  char* tile = spread_.at(0) + first_ * pitch_;
  if (picked_ == rows_ && pitch_ == bytes) {
    std::memcpy(is_scatter ? tile : packed, is_scatter ? packed : tile, rows_ * bytes);
    return;
  }
  alignas(64) int64_t wide[kMaxTile];
  kernels::widen(Element::i16)(Buffer<1>(positions_, picked_), Buffer<1>(wide, picked_));
  Buffer<3> index(wide, 1, 0), rows(packed, bytes);
  Buffer<4> cells(tile, rows_, pitch_);
  index.set(1, picked_, 1).set(2, 1, 0);
  rows.set(1, picked_, bytes).set(2, 1, 0);
  cells.set(1, bytes, 1).set(2, picked_, 0).set(3, 1, 0);
  is_scatter ? kernels::move_rows(Element::u8)(index, rows, kStop, cells)
             : kernels::gather_rows(Element::u8)(index, cells, kStop, rows);
}

}  // namespace strew::cpu
