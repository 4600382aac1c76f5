// What makes a workload's tensors fit its op. The reference and the data generators rely on these rules.
#pragma once

#include <optional>

#include "workloads/workload.h"

namespace strew::bench {

inline constexpr int64_t kMaxElements = int64_t{1} << 36;
inline constexpr const char* kLimitsText = "at most 16 dims and 2^36 elements";

bool is_within_limits(const Shape& shape);

// Dims of stride 0 aside, no two elements share an address, and the span is within the limit.
bool has_usable_strides(const Layout& layout);

// Sets `source` and `out`, to their defaults unless given. Throws std::invalid_argument if anything misfits.
void complete_shapes(Workload& workload, const std::optional<Layout>& source,
                     const std::optional<Layout>& out);

}  // namespace strew::bench
