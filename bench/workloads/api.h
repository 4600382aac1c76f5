// Runs workloads through a C API: the linked library, a build loaded with dlopen, or the reference.
#pragma once

#include <strew/strew.h>

#include "workloads/job.h"

namespace strew::bench {

struct Api {
  decltype(&strew_masked_scatter) masked_scatter;
  decltype(&strew_masked_select) masked_select;
  decltype(&strew_mask_scan) mask_scan;
  decltype(&strew_where) where;
  decltype(&strew_broadcast) broadcast;
  decltype(&strew_constant_pad) constant_pad;
  decltype(&strew_scatter) scatter;
  decltype(&strew_scatter_nd) scatter_nd;
  decltype(&strew_gather) gather;
  decltype(&strew_last_error) last_error;

  // Throws std::runtime_error with the API's sentence.
  void check(strew_status status) const;
};

// Inline, so that only its callers need to link strew.
inline Api linked_api() {
  return {strew_masked_scatter, strew_masked_select, strew_mask_scan,  strew_where,  strew_broadcast,
          strew_constant_pad,   strew_scatter,       strew_scatter_nd, strew_gather, strew_last_error};
}

Api reference_api();

// `context` and `workload` must outlive the call, which throws if the op fails.
Call call_through(const Api& api, strew_context* context, const Workload& workload);

}  // namespace strew::bench
