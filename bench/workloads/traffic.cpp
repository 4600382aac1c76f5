#include "workloads/traffic.h"

#include <algorithm>
#include <cmath>

#include "workloads/job.h"

namespace strew::bench {
namespace {

constexpr double kLine = kCacheLineBytes;

// The bytes of data that a call touches, and those of them that it both reads and writes.
struct DataBytes {
  double touched;
  double rewritten = 0;
};

double real(int64_t count) { return static_cast<double>(count); }
double bytes_of(const Layout& layout, int64_t width) { return real(layout.stored().elements() * width); }

DataBytes masked_bytes(const Workload& workload) {
  const int64_t width = workload.width();
  const Layout mask = workload.walked_mask();
  const double density = real(workload.trues()) / real(mask.elements());

  // The shares of the data's cache lines that hold a true position, and a false one.
  const int64_t run = workload.mask.causal ? mask.shape.back() : workload.mask.run;
  const double run_bytes = real(mask.elements(varying_dims(mask).last, mask.rank()) * run * width);
  const double draws_per_line = std::max(1.0, kLine / run_bytes);
  const double with_true = 1 - std::pow(1 - density, draws_per_line);
  const double with_false = 1 - std::pow(density, draws_per_line);

  const double self = bytes_of(workload.self, width);
  const double out = bytes_of(workload.out, width);
  const double packed = real(workload.trues() * width);
  if (workload.op == Op::kMaskedSelect) return {self * with_true + packed};
  const double whole_source = bytes_of(workload.source, width);
  const double source = workload.op == Op::kWhere ? whole_source * with_true : std::min(packed, whole_source);
  if (workload.in_place) return {source + out * with_true, out * (with_true + with_false - 1)};
  return {source + self * with_false + out};
}

// The elements that one index moves together.
int64_t row_length(const Workload& workload) {
  const Layout& index = workload.selector;
  if (workload.op == Op::kScatterNd) return workload.self.elements(workload.depth(), workload.self.rank());
  const int last = workload.index.row_constant ? 0 : varying_dims(index).last;
  return index.elements(std::max(last, workload.dim + 1), index.rank());
}

// The expected bytes of `self` that `moved` bytes of indexed rows fall on, in whole rows or cache lines.
double bytes_hit(const Workload& workload, double moved, double row_bytes) {
  const double self = bytes_of(workload.self, workload.width());
  const IndexPattern pattern = workload.index.pattern;
  const double granule = std::max(row_bytes, kLine);
  const double scattered = moved / row_bytes * granule * (pattern == IndexPattern::kHot ? 1 - kHotShare : 1);
  if (pattern == IndexPattern::kPermutation && row_bytes >= kLine) return std::min(scattered, self);
  return self * (1 - std::exp(-scattered / self));
}

DataBytes indexed_bytes(const Workload& workload) {
  const int64_t width = workload.width();
  const double row_bytes = real(row_length(workload) * width);
  const double indices = real(workload.selector.elements());
  const double moved =
      workload.op == Op::kScatterNd ? indices / workload.depth() * row_bytes : indices * real(width);
  const double hit = bytes_hit(workload, moved, row_bytes);
  const double out = bytes_of(workload.out, width);
  if (workload.op == Op::kGather) return {hit + out};

  // Where whole rows are replaced, only the last update of each is needed, and its old value is not.
  const bool replaces_rows = workload.options.reduce == STREW_REDUCE_NONE && row_bytes >= kLine;
  const double source = std::min(replaces_rows ? hit : moved, bytes_of(workload.source, width));
  if (workload.in_place) return {source + hit, replaces_rows ? 0 : hit};
  return {source + bytes_of(workload.self, width) - (replaces_rows ? hit : 0) + out};
}

DataBytes data_bytes(const Workload& workload) {
  const double out = bytes_of(workload.out, workload.width());
  if (workload.op == Op::kMaskScan) return {out};
  if (takes_mask(workload.op)) return masked_bytes(workload);
  if (takes_index(workload.op)) return indexed_bytes(workload);
  return {std::min(bytes_of(workload.self, workload.width()), out) + out};
}

}  // namespace

Traffic least_traffic(const Workload& workload) {
  const DataBytes data = data_bytes(workload);
  const bool has_selector = takes_mask(workload.op) || takes_index(workload.op);
  const double selector =
      has_selector ? bytes_of(workload.selector, test::width_of(workload.selector_dtype)) : 0;
  // An in-place scatter must check every index before it writes anything.
  const int selector_reads = workload.in_place && is_scatter(workload.op) ? 2 : 1;
  return {std::llround(data.touched + data.rewritten + selector * selector_reads),
          std::llround(data.touched + selector * real(rotation_length(workload)))};
}

}  // namespace strew::bench
