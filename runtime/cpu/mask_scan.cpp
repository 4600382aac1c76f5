#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask.h"
#include "runtime/cpu/strips.h"

namespace strew::cpu {
namespace {

enum : int { kOut, kMask };

struct Job {
  Job(const Nest& nest, int width) : nest(nest), out(nest, kOut, width), mask(nest, kMask) {}
  Job(const Nest& block, const Job& whole) : Job(block, whole.out.width()) {}

  Roles roles() const { return {{out.width(), 1}, kOut, kMask}; }

  const Nest& nest;
  Stream out;
  Mask mask;
};

int64_t scan_tiles(const Job& job, int64_t begin, int64_t end, int64_t total, int64_t /*most*/) {
  const int width = job.out.width();
  const auto kernel = kernels::mask_scan(index_element(width));
  Writer out(job.out);
  Reader mask(job.mask.stream(), end);
  Remainder out_remainder, mask_remainder;
  for_each_tile(begin, end, width, [&](int64_t position, int64_t count) {
    const int64_t padded = padded_count(count);
    char* result = out.write(position, count);
    int32_t found = 0;
    kernel(Buffer<1>(mask_remainder.pad_mask(mask.read(position, count), count), padded), total,
           Buffer<1>(out_remainder.redirect(result, count), padded), Buffer<0>(&found));
    out_remainder.commit(result, count, width);
    total += found;
    return true;
  });
  return total;
}

}  // namespace

strew_status mask_scan(Call& call, const Tensor& mask, const Tensor& out) {
  const Nest nest(out, out.size, {&out, &mask});
  const Job job(nest, out.width);
  const Team team(call, traffic(out.size, out.width + 1));
  Shares shares(team, job.mask);
  if (team.tasks() > 1) shares.count();
  team.run([&](int task) {
    in_strips(job, shares.begin(task), shares.end(task), shares.before(task), out.size, scan_tiles);
  });
  return STREW_OK;
}

}  // namespace strew::cpu
