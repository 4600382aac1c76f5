// Plain scalar versions of every op, with the C API's signatures minus the context.
//
// Arguments must be well formed CPU tensors, of any layout. Only errors that depend on the data are reported
// (index, source, capacity), and they leave `out` as it was. Inputs are read before `out` is written.
#pragma once

#include <strew/strew.h>

namespace strew::reference {

strew_status masked_scatter(const DLTensor* self, const DLTensor* mask, const DLTensor* source,
                            DLTensor* out);
strew_status masked_select(const DLTensor* self, const DLTensor* mask, DLTensor* out, DLTensor* count);
strew_status mask_scan(const DLTensor* mask, DLTensor* out);

strew_status where(const DLTensor* mask, const DLTensor* if_true, const DLTensor* if_false, DLTensor* out);
strew_status broadcast(const DLTensor* self, DLTensor* out);
strew_status constant_pad(const DLTensor* self, const int64_t* pads, int32_t pad_count, const DLTensor* value,
                          DLTensor* out);

strew_status scatter(const DLTensor* self, int32_t dim, const DLTensor* index, const DLTensor* src,
                     const strew_scatter_options* options, DLTensor* out);
strew_status scatter_nd(const DLTensor* self, const DLTensor* indices, const DLTensor* updates,
                        const strew_scatter_options* options, DLTensor* out);
strew_status gather(const DLTensor* self, int32_t dim, const DLTensor* index, int32_t index_mode,
                    DLTensor* out);

}  // namespace strew::reference
