// Blocks of an indexed job: boxes of its free loops, each with all the cells under it. Blocks share no cells,
// so each can be copied, staged and updated while it is in cache, on any thread.
#pragma once

#include <atomic>

#include "runtime/cpu/parallel.h"
#include "runtime/indexing.h"

namespace strew::cpu {

class Blocks {
 public:
  // A block takes up to `volume` steps of the free loops, or more if its rows would be too short.
  Blocks(const Indexing& job, int64_t volume);

  int64_t count() const { return count_ * windows_; }
  int64_t volume() const { return volume_; }
  int64_t cells_each() const { return volume_ * ceil_div(job_.cells, windows_); }
  // Also cuts the indexed dim. Every window reads all of its block's indices.
  void split_cells(int windows) { windows_ = windows; }

  // Calls visit(task, block) for each block, until one returns false.
  template <class Visit>
  bool run(const Team& team, const Visit& visit) const {
    if (count() == 1) return visit(0, job_);
    std::atomic<int64_t> next = 0;
    std::atomic<bool> going = true;
    team.run([&](int task) {
      Pieces piece(job_.nest, limits_);
      for (int64_t i = next++; i < count() && going; i = next++) {
        piece.seek(i / windows_);
        if (!visit(task, block(*piece, i % windows_))) going = false;
      }
    });
    return going;
  }

 private:
  Indexing block(const Nest& piece, int64_t window) const;

  const Indexing& job_;
  Limits limits_;
  int64_t count_, volume_ = 1;
  int windows_ = 1;
};

// Whether to copy each block to a dense array first. Along an outer dim the cells of a column are a pitch
// apart, so they crowd into a few cache sets and take a TLB entry each.
bool wants_staging(const Indexing& job);
// Whether dense rows of the stream share an index, and meet their cells often enough to be worth a copy
// that is laid like the stream.
bool has_scattered_rows(const Indexing& job);
// Makes either copy from kSelf, and returns the block with it as its cells.
Indexing stage_cells(const Indexing& block, char* memory);

}  // namespace strew::cpu
