#include "runtime/cpu/mask_bits.h"

#include "runtime/cpu/kernels.h"
#include "runtime/cpu/tiles.h"

namespace strew::cpu {

MaskBits::MaskBits(const char* flags, int64_t count)
    : word_count_(static_cast<int>(padded_count(count) / kTileStep)),
      last_word_(~uint64_t{0} >> (padded_count(count) - count)) {
  const auto kernel = kernels::mask_bits(Element::u8);
  for_whole_steps(flags, count, [&](const char* bytes, int64_t first, int64_t length) {
    kernel(Buffer<1>(bytes, length), Buffer<1>(words_ + first / kTileStep, length / kTileStep));
  });
}

int64_t MaskBits::trues() const {
  int64_t total = 0;
  for (int word = 0; word < word_count_; ++word) total += words_[word] != 0 ? std::popcount(words_[word]) : 0;
  return total;
}

int64_t MaskBits::changes() const {
  int64_t total = 0;
  for (int word = 0; word < word_count_; ++word) {
    if (const uint64_t changed = changes_in(word, (words_[0] & 1) != 0)) total += std::popcount(changed);
  }
  return total;
}

int32_t MaskBits::list_trues(uint16_t* offsets) const {
  int32_t count = 0;
  kernels::mask_positions(Element::u16)(Buffer<1>(words_, word_count_ * int64_t{sizeof *words_}),
                                        Buffer<1>(offsets, kMaxTile + kTileStep), Buffer<0>(&count));
  return count;
}

}  // namespace strew::cpu
