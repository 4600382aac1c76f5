// Passes over the indices alone.
#pragma once

#include "runtime/indexing.h"

namespace strew::cpu {

// Reports the first index, in row-major order, that is out of range.
strew_status check_indices(const Call& call, const Indices& indices);

// Exported graphs store a row's index once for each element. If these do, reads only the first of each row.
void collapse_constant_rows(const Call& call, Indexing& job);

// Writes the index of each cell that scatter_nd names, or a negative one for a bad coordinate. Returns
// whether all were good.
bool linearize(const Call& call, const ScatterNd& job, int64_t* linear);

}  // namespace strew::cpu
