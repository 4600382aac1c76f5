// What a device does for each op. Arguments are valid, and inputs overlap `out` only by being exactly `out`.
#pragma once

#include "runtime/call.h"
#include "runtime/indexing.h"

namespace strew {

// `self`, already cropped, lies `before[i]` positions into dim i of `out`.
struct Padding {
  const Tensor &self, &value, &out;
  int64_t before[STREW_MAX_RANK];
};

// The failures that only the data reveals.
strew_status fail_source_too_short(const Call& call, int64_t wanted, const Tensor& source);
strew_status fail_output_too_small(const Call& call, int64_t wanted, const Tensor& out);

namespace cpu {

strew_status check_usable(const Call& call);
strew_status broadcast(Call& call, const Tensor& self, const Tensor& out);
strew_status where(Call& call, const Tensor& mask, const Tensor& if_true, const Tensor& if_false,
                   const Tensor& out);
strew_status constant_pad(Call& call, const Padding& padding);
strew_status masked_scatter(Call& call, const Tensor& self, const Tensor& mask, const Tensor& source,
                            const Tensor& out);
strew_status masked_select(Call& call, const Shape& shape, const Tensor& self, const Tensor& mask,
                           const Tensor& out, const Tensor& count);
strew_status mask_scan(Call& call, const Tensor& mask, const Tensor& out);
strew_status scatter(Call& call, Scatter& job);
strew_status scatter_nd(Call& call, ScatterNd& job);
strew_status gather(Call& call, Gather& job);

}  // namespace cpu
}  // namespace strew
