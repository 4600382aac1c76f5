#include "verdict.h"

namespace strew::bench {

Verdict judge(const Measurement& row) {
  constexpr double kPeerSpeedup = 2;
  constexpr double kFloorRatio = 1.25;
  std::string missed;
  bool is_complete = true;
  const auto require = [&](const char* part, std::optional<double> basis, double factor) {
    is_complete = is_complete && basis.has_value();
    if (basis && row.strew > *basis * factor) missed.append(missed.empty() ? "" : ",").append(part);
  };

  const bool is_near_floor = row.strew <= kFloorRatio * row.floor;
  const Target& target = row.target;
  require("rule", row.peer, is_near_floor ? 1 : 1 / kPeerSpeedup);
  if (target.torch_speedup) require("torch", row.torch, 1 / *target.torch_speedup);
  if (target.highway_ratio) require("hwy", row.highway, *target.highway_ratio);
  if (target.floor_ratio) require("floor", row.floor, *target.floor_ratio);
  if (target.nanoseconds) require("ns", 1e-9, *target.nanoseconds);

  if (!missed.empty()) return {Outcome::kShort, missed};
  if (is_complete) return {Outcome::kMet, ""};
  return {is_near_floor || row.peer ? Outcome::kMetSoFar : Outcome::kNeedsPeers, ""};
}

}  // namespace strew::bench
