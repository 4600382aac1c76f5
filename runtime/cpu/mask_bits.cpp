#include "runtime/cpu/mask_bits.h"

#include "runtime/cpu/kernels.h"
#include "runtime/cpu/tiles.h"

namespace strew::cpu {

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
  int32_t trues = 0;
  kernels::mask_positions(Element::u16)(Buffer<1>(words_ + first / kTileStep, padded_count(count) / 8),
                                        Buffer<1>(offsets, kMaxTile + kTileStep), Buffer<0>(&trues));
  return trues;
}

}  // namespace strew::cpu
