// The indexed kernels take i64 indices from zero. A Normalizer turns a box's other indices into such ones.
#pragma once

#include "generators/limits.h"
#include "runtime/indexing.h"

namespace strew::cpu {

// How many indices are normalised, or values converted, at a time.
constexpr int64_t kIndexTile = 1024;

class Normalizer {
 public:
  static bool is_needed(const Indexing& job) { return job.index_width != 8 || changes_values(job); }

  // Points the box, whose three loops hold at most kIndexTile indices, at normal ones.
  void normalize(const Indexing& job, Nest& box);
  // Drops a normalised 1-D box's misses, which the kernel would have to branch on at random. The job has a
  // window.
  void drop_misses(Nest& box, int width);

 private:
  static bool changes_values(const Indexing& job) {
    return job.mode == STREW_INDEX_WRAP || job.is_windowed() || job.cells > kMaxKernelExtent;
  }

  alignas(64) char staged_[(kIndexTile + kTileStep) * 8];
  alignas(64) char index_[(kIndexTile + kTileStep) * 8];
  alignas(64) char hit_[kIndexTile];
};

}  // namespace strew::cpu
