#include "runtime/backend.h"
#include "runtime/cpu/kernels.h"
#include "runtime/cpu/mask.h"

namespace strew::cpu {

strew_status mask_scan(Call& call, const Tensor& mask, const Tensor& out) {
  const int width = out.width;
  const Nest nest(out, out.size, {&out, &mask});
  const Stream counts(nest, 0, width);
  const Mask flags(nest, 1);
  const Team team(call, traffic(out.size, width + 1));
  Shares shares(team, flags);
  if (team.tasks() > 1) shares.count();
  Window out_window(counts), mask_window(flags.stream());
  STREW_TRY(Window::reserve(call, team.tasks(), window_budget(out.size, 4), {&out_window, &mask_window}));

  const auto kernel = kernels::mask_scan(index_element(width));
  team.run([&](int task) {
    Writer writer(out_window, task);
    Reader reader(mask_window, shares.end(task), task);
    Remainder out_remainder, mask_remainder;
    int64_t total = shares.before(task);
    for_each_tile(shares.begin(task), shares.end(task), width, [&](int64_t position, int64_t count) {
      const int64_t padded = padded_count(count);
      char* result = writer.write(position, count);
      int32_t found = 0;
      kernel(Buffer<1>(mask_remainder.pad_mask(reader.read(position, count), count), padded), total,
             Buffer<1>(out_remainder.redirect(result, count), padded), Buffer<0>(&found));
      out_remainder.commit(result, count, width);
      total += found;
      return true;
    });
  });
  return STREW_OK;
}

}  // namespace strew::cpu
