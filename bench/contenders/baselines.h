// Other ways to do a job in C++. Each returns an empty call for a workload that it does not cover, and the
// workload must outlive the call.
#pragma once

#include "workloads/api.h"
#include "workloads/job.h"

namespace strew::bench {

// What a C programmer would write for dense layouts: one thread, memcpy for rows, and no index checks.
Call scalar_loop(const Workload& workload);

// Dense masked_scatter with Highway's LoadExpand, on one thread.
Call highway_loop(const Workload& workload);

// masked_scatter as compilers lower it: broadcast, mask_scan, gather and where.
Call decomposed_masked_scatter(const Api& api, strew_context* context, const Job& job);

}  // namespace strew::bench
