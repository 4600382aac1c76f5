#include "runtime/cpu/mask_bits.h"

#include "runtime/cpu/kernels.h"
#include "runtime/cpu/tiles.h"

namespace strew::cpu {
namespace {

// The first few bits of each word are listed whether or not they are there, which saves a branch on them.
int32_t list_few(const uint64_t* words, int64_t count, uint16_t* offsets) {
  constexpr uint64_t kLast = uint64_t{1} << 63;
  uint16_t* next = offsets;
  for (int start = 0; start < count; start += kTileStep) {
    uint64_t word = *words++;
    do {
#pragma GCC unroll 3
      for (int i = 0; i < 3; ++i) {
        *next = static_cast<uint16_t>(start + std::countr_zero(word | kLast));
        next += word != 0 ? 1 : 0;
        word &= word - 1;
      }
    } while (word != 0);
  }
  return static_cast<int32_t>(next - offsets);
}

}  // namespace

void MaskBits::read(const Stream& flags, int64_t first, int64_t count) {
  size_ = count;
  trues_ = changes_ = 0;
  Reader reader(flags, first + count);
  for (int64_t done = 0; done < count; done += kStretchBytes) {
    const int64_t now = std::min(kStretchBytes, count - done);
    for_whole_steps(
        reader.read(first + done, now), now, [&](const char* bytes, int64_t offset, int64_t length) {
          int32_t trues = 0, changes = 0;
          kernels::mask_bits(Element::u8)(Buffer<1>(bytes, length),
                                          Buffer<1>(words_ + (done + offset) / kTileStep, length / kTileStep),
                                          Buffer<0>(&trues), Buffer<0>(&changes));
          trues_ += trues;
          changes_ += changes;
        });
  }
}

int32_t MaskBits::list_trues(int64_t first, int64_t count, uint16_t* offsets) const {
  if (trues_ * kSparse < size_) return list_few(words_ + first / kTileStep, count, offsets);
  int32_t trues = 0;
  kernels::mask_positions(Element::u16)(Buffer<1>(words_ + first / kTileStep, padded_count(count) / 8),
                                        Buffer<1>(offsets, kMaxTile + kTileStep), Buffer<0>(&trues));
  return trues;
}

}  // namespace strew::cpu
