// Runs the indexed kernels over a nest, on this thread.
#pragma once

#include "runtime/cpu/kernels.h"
#include "runtime/cpu/normalizer.h"

namespace strew::cpu {

// Whether the kernels can address all of the cells at once. If not, the indices must be checked beforehand.
inline bool is_addressable(const Indexing& job) {
  return job.cell_stride == 0 || (job.cells <= kMaxKernelExtent && fits_kernel(job.cell_stride));
}

// These return false on meeting a bad index. Those of a windowed job must have been checked.
bool scatter_cells(const Indexing& job, Element element, Reduce reduce);
// A gather writes zero where it skips an index.
bool gather_cells(const Indexing& job);

inline bool move_to_cells(const Indexing& job) {
  return scatter_cells(job, bits_element(job.width), Reduce::none);
}

// Writes or adds the same integer, or writes the same bits, at every position.
bool scatter_value(Indexing job, uint64_t value, Reduce reduce);

}  // namespace strew::cpu
