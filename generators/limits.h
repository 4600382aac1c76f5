// Preconditions of the internal kernels, which the runtime must meet.
#pragma once

namespace strew {

// The masked kernels take a multiple of kTileStep positions, up to kMaxTile. They touch up to kTileStep
// elements past the end of a packed sequence.
constexpr int kTileStep = 64;
constexpr int kMaxTile = 4096;

// unravel takes a multiple of this many positions.
constexpr int kUnravelStep = 16;

// The longest output row of constant_pad, in elements.
constexpr int kMaxPaddedRow = 4096;

// The row lengths, in elements, that reduce_groups takes.
constexpr int kMinGroupedRow = 16;
constexpr int kMaxGroupedRow = 2048;

// The most positions that mask_count takes, and the shortest rows that index_varies takes.
constexpr int kMaxCount = 1 << 18;
constexpr int kMinComparedRow = 8;

// Rows shorter than this get straight-line code for each length.
constexpr int kShortRow = 8;

// Vectors are shuffled cheaply only within blocks of this many bytes.
constexpr int kShuffleBytes = 16;

// broadcast reads with vectors up to this stride, and broadcast_stepped writes with them. Its rows hold at
// least kShuffleBytes.
constexpr int kMostVectorStep = 4;

// The least extent of the two inner dims in broadcast_transposed.
constexpr int kLeastTransposed = 4;

// A GPU kernel takes this many loops of a nest, and a block takes a tile of mask positions or of their
// counts.
constexpr int kGpuLoops = 4;
constexpr int kGpuTile = 2048;
constexpr int kGpuCountTile = 1024;

// A wide GPU kernel moves this many bytes at once. A wide masked one needs rows of kGpuMaskedLanes elements.
constexpr int kGpuVectorBytes = 16;
constexpr int kGpuMaskedLanes = 16;

// A GPU buffer's first two dims are the low and high bits of a 64-bit offset, which Halide has no other way
// to take.
constexpr int kGpuOffsetBits = 30;

// What the indexed kernels do with an index outside the range. Only the GPU's gather takes the last two.
enum Miss : int { kStop, kSkip, kZero, kFallBack };

}  // namespace strew
