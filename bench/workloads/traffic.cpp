#include "workloads/traffic.h"

#include <algorithm>
#include <cmath>

#include "workloads/job.h"

namespace strew::bench {
namespace {

constexpr double kLine = kCacheLineBytes;

double real(int64_t count) { return static_cast<double>(count); }
double bytes_of(const Layout& layout, int64_t width) { return real(layout.stored().elements() * width); }

class Tally {
 public:
  explicit Tally(const Workload& workload)
      : draws_(workload.mask.causal ? 1 : real(rotation_length(workload))) {}

  void add(double bytes) { add_part(bytes, bytes); }

  // Each mask or index touches another part of the tensor, so a rotation covers more of it than a call.
  void add_part(double touched, double tensor) {
    bytes_ += touched;
    if (touched > 0) footprint_ += tensor * (1 - std::pow(1 - touched / tensor, draws_));
  }

  void add_second_pass(double bytes) { bytes_ += bytes; }

  void add_selector(double bytes) {
    bytes_ += bytes;
    selector_ = bytes;
  }

  Traffic total(int64_t selectors) const {
    return {std::llround(bytes_), std::llround(footprint_ + selector_ * real(selectors))};
  }

 private:
  double draws_;
  double bytes_ = 0;
  double footprint_ = 0;
  double selector_ = 0;
};

void add_masked(const Workload& workload, Tally& tally) {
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
  const double source = bytes_of(workload.source, width);
  if (workload.op == Op::kWhere) {
    tally.add_part(source * with_true, source);
  } else {
    tally.add(workload.op == Op::kMaskedSelect ? packed : std::min(packed, source));
  }
  if (workload.op == Op::kMaskedSelect) {
    tally.add_part(self * with_true, self);
  } else if (workload.in_place) {
    tally.add_part(out * with_true, out);
    tally.add_second_pass(out * (with_true + with_false - 1));
  } else {
    tally.add_part(self * with_false, self);
    tally.add(out);
  }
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

void add_indexed(const Workload& workload, Tally& tally) {
  const int64_t width = workload.width();
  const double row_bytes = real(row_length(workload) * width);
  const double indices = real(workload.selector.elements());
  const double moved =
      workload.op == Op::kScatterNd ? indices / workload.depth() * row_bytes : indices * real(width);
  const double hit = bytes_hit(workload, moved, row_bytes);
  const double out = bytes_of(workload.out, width);
  const double self = bytes_of(workload.self, width);
  if (!workload.in_place) tally.add(out);
  if (workload.op == Op::kGather) return tally.add_part(hit, self);

  // Where whole rows are replaced, only the last update of each is needed, and its old value is not.
  const bool replaces_rows = workload.options.reduce == STREW_REDUCE_NONE && row_bytes >= kLine;
  const double source = std::min(moved, bytes_of(workload.source, width));
  tally.add_part(replaces_rows ? std::min(hit, source) : source, source);
  if (workload.in_place) {
    tally.add_part(hit, self);
    tally.add_second_pass(replaces_rows ? 0 : hit);
  } else {
    tally.add_part(replaces_rows ? self - hit : self, self);
  }
}

}  // namespace

Traffic least_traffic(const Workload& workload) {
  const Op op = workload.op;
  const double out = bytes_of(workload.out, workload.width());
  const double selector = bytes_of(workload.selector, test::width_of(workload.selector_dtype));
  Tally tally(workload);
  if (is_masked(op) || is_indexed(op)) tally.add_selector(selector);
  // An in-place scatter must check every index before it writes anything.
  if (workload.in_place && is_scatter(op)) tally.add_second_pass(selector);

  if (op == Op::kMaskScan) {
    tally.add(out);
  } else if (is_masked(op)) {
    add_masked(workload, tally);
  } else if (is_indexed(op)) {
    add_indexed(workload, tally);
  } else {
    tally.add(std::min(bytes_of(workload.self, workload.width()), out) + out);
  }
  return tally.total(rotation_length(workload));
}

}  // namespace strew::bench
