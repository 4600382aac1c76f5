// What each GPU generator hands to a schedule, and the schedules. They compile for CUDA, and for OpenCL in
// tests.
#pragma once

#include <vector>

#include "generators/stages.h"
#include "schedules/tuning.h"

namespace strew {

// One update over (lane, item or step, thread, block).
struct GpuGridPipeline {
  Func out;
  RDom domain;
  Func per_item;  // if any
  bool atomic = false;
};

// One update over (lane, group, tile) that reads a running total.
struct GpuTotalPipeline {
  RunningTotal total;
  int groups;
  Func out;
  RDom domain;
};

// One update over (lane, group, tile) that reads a prefix scan.
struct GpuScanPipeline {
  PrefixScan scan;
  std::vector<Func> lane_by_lane;  // what a thread works out one lane at a time
  Func out;
  RDom domain;
  bool wide_loads, wide_stores;
  Func loaded = Func();  // what a thread loads whole, but stores lane by lane
};

void schedule_pipeline(GpuGridPipeline& p, const Tuning& tuning);
void schedule_pipeline(GpuTotalPipeline& p, const Tuning& tuning);
void schedule_pipeline(GpuScanPipeline& p, const Tuning& tuning);

}  // namespace strew
