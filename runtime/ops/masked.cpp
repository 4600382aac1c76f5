// The checks of masked_scatter, masked_select and mask_scan.
#include "runtime/backend.h"

namespace strew {

strew_status fail_source_too_short(const Call& call, int64_t wanted, const Tensor& source) {
  return fail(call.op(), STREW_SOURCE_TOO_SHORT,
              "mask has %lld true positions, but source has only %lld elements", lld(wanted),
              lld(source.size));
}

strew_status fail_output_too_small(const Call& call, int64_t wanted, const Tensor& out) {
  return fail(call.op(), STREW_OUTPUT_TOO_SMALL,
              "mask has %lld true positions, but out holds only %lld elements", lld(wanted), lld(out.size));
}

namespace {

strew_status read_masked(Call& call, const DLTensor* given_self, const DLTensor* given_mask,
                         const Tensor& out, Tensor& self, Tensor& mask, Shape& shape) {
  STREW_TRY(call.read_data("self", given_self, out, self));
  STREW_TRY(call.read_mask(given_mask, mask));
  STREW_TRY(call.check_width_built(out));
  shape = self;
  return mask.broadcasts_to(self) ? STREW_OK : broadcast_with(call.op(), mask.name, mask, "self", shape);
}

}  // namespace
}  // namespace strew

using namespace strew;

strew_status strew_masked_scatter(strew_context* context, const DLTensor* given_self,
                                  const DLTensor* given_mask, const DLTensor* given_source,
                                  DLTensor* given_out) {
  Call call("masked_scatter", context);
  Tensor self, mask, source, out;
  Shape shape;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(read_masked(call, given_self, given_mask, out, self, mask, shape));
  STREW_TRY(call.read_data("source", given_source, out, source));
  STREW_TRY(call.check_shape(out, shape));
  if (out.size == 0) return STREW_OK;
  STREW_TRY(call.isolate(self, out, true));
  STREW_TRY(call.isolate(mask, out));
  STREW_TRY(call.isolate(source, out));
  return STREW_RUN(masked_scatter, call, self, mask, source, out);
}

strew_status strew_masked_select(strew_context* context, const DLTensor* given_self,
                                 const DLTensor* given_mask, DLTensor* given_out, DLTensor* given_count) {
  Call call("masked_select", context);
  Tensor self, mask, out, count;
  Shape shape;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(read_masked(call, given_self, given_mask, out, self, mask, shape));
  STREW_TRY(call.read_index("count", given_count, count));
  if (out.rank != 1) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "out has shape %s, but must be 1-D", out.text().c_str());
  }
  if (count.rank != 0 || count.width != 8) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "count is %s of shape %s, but must be a 0-d i64",
                Text(count.dtype).c_str(), count.text().c_str());
  }
  SmallCopy copy_of_self;
  call.lend(copy_of_self.bytes);
  STREW_TRY(call.isolate(self, out));
  STREW_TRY(call.isolate(mask, out));
  return STREW_RUN(masked_select, call, shape, self, mask, out, count);
}

strew_status strew_mask_scan(strew_context* context, const DLTensor* given_mask, DLTensor* given_out) {
  Call call("mask_scan", context);
  Tensor mask, out;
  STREW_TRY(call.read_out(given_out, out));
  if (!Call::is_index(out.dtype)) return call.fail_index_dtype(out.name, out.dtype);
  STREW_TRY(call.read_mask(given_mask, mask));
  STREW_TRY(call.check_shape(out, mask));
  if (out.width == 4 && out.size > INT32_MAX) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "out is i32, which cannot count %lld positions: use i64",
                lld(out.size));
  }
  if (out.size == 0) return STREW_OK;
  STREW_TRY(call.isolate(mask, out));
  return STREW_RUN(mask_scan, call, mask, out);
}
