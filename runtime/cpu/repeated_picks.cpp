#include "runtime/cpu/repeated_picks.h"

#include "runtime/cpu/picks.h"

namespace strew::cpu {

bool move_repeated_picks(const PackedMove& move, int64_t trues, const MaskedWork& work, const Team& team) {
  const int width = move.packed.width();
  Nest period = move.nest;
  while (period.loops[period.rank - 1].stride[move.mask] == 0) --period.rank;
  const Mask mask(period, move.mask);
  const Stream spread(period, move.spread, width);
  const int64_t row = mask.stream().repeats(), size = move.nest.size();
  const double density = static_cast<double>(trues) / static_cast<double>(size);
  if (!move.packed.is_dense() || has_long_rows(mask, width) || Picks::dims_to_unravel(mask, spread) == 0 ||
      !favours_repeated_picks(work, Stream(move.nest, move.spread, width), row, density)) {
    return false;
  }

  Nest repeats;
  repeats.data[Picks::kPacked] = move.packed.at(0);
  repeats.data[Picks::kSpread] = period.data[move.spread];
  int64_t packed_stride = trues / (size / period.size()) * width;
  for (int i = period.rank; i < move.nest.rank; packed_stride *= move.nest.loops[i++].extent) {
    const Loop& loop = move.nest.loops[i];
    repeats.add({loop.extent, {packed_stride, loop.stride[move.spread]}});
  }
  repeats.merge();
  // Neighbours in memory go one after another, while their lines are in cache.
  repeats.sort_by(Picks::kSpread);

  const Stream flags = mask.stream().without_repeats();
  team.run_parts(repeats, [&](Nest part) {
    MaskBits bits;
    for (int64_t first = 0; first < flags.size(); first += MaskBits::kCapacity) {
      bits.read(flags, first, std::min(MaskBits::kCapacity, flags.size() - first));
      Picks picks(bits, first * row, row, Picks::cached_tile(width));
      picks.for_each_tile([&](int64_t /*position*/, int64_t /*count*/) {
        picks.move(spread, part, move.is_scatter);
        part.data[Picks::kPacked] += picks.trues() * width;
      });
    }
  });
  return true;
}

}  // namespace strew::cpu
