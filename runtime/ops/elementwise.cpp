// The checks of where, broadcast and constant_pad.
#include "runtime/backend.h"

namespace strew {
namespace {

struct Pad {
  int64_t before, after;
};

Pad pad_of(const Shape& self, const int64_t* pads, int32_t pad_count, int dim) {
  const int at = 2 * (self.rank - 1 - dim);
  return at < pad_count ? Pad{pads[at], pads[at + 1]} : Pad{0, 0};
}

strew_status padded_shape(const char* op, const Shape& self, const int64_t* pads, int32_t pad_count,
                          Shape& shape) {
  if (pad_count < 0 || pad_count % 2 != 0 || pad_count > 2 * self.rank) {
    return fail(op, STREW_INVALID_ARGUMENT,
                "pad_count is %d, but must be even and from 0 to %d for a self of rank %d", pad_count,
                2 * self.rank, self.rank);
  }
  if (pad_count > 0 && pads == nullptr) return fail(op, STREW_INVALID_ARGUMENT, "pads is NULL");
  shape.rank = self.rank;
  for (int dim = 0; dim < self.rank; ++dim) {
    const auto [before, after] = pad_of(self, pads, pad_count, dim);
    const int64_t extent = self.extent[dim];
    const bool too_large = std::max(before, after) >= Tensor::kMaxSpan;
    if (too_large || std::min(before, after) < -extent ||
        std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0) < -extent) {
      return fail(op, STREW_INVALID_ARGUMENT, "pads (%lld, %lld) %s dim %d of self, whose extent is %lld",
                  lld(before), lld(after), too_large ? "are too large for" : "crop more than all of", dim,
                  lld(extent));
    }
    shape.extent[dim] = extent + before + after;
  }
  return check_size(op, "self with its pads", shape);
}

strew_status check_where_shapes(const Call& call, const Tensor& mask, const Tensor& if_true,
                                const Tensor& if_false, const Tensor& out) {
  const bool all_fit = mask.broadcasts_to(out) && if_true.broadcasts_to(out) && if_false.broadcasts_to(out);
  if (all_fit && (out == if_false || out == mask)) return STREW_OK;
  Shape shape = mask;
  STREW_TRY(broadcast_with(call.op(), if_true.name, if_true, "mask", shape));
  STREW_TRY(broadcast_with(call.op(), if_false.name, if_false, "mask and if_true", shape));
  return call.check_shape(out, shape);
}

}  // namespace
}  // namespace strew

using namespace strew;

strew_status strew_where(strew_context* context, const DLTensor* given_mask, const DLTensor* given_true,
                         const DLTensor* given_false, DLTensor* given_out) {
  Call call("where", context);
  Tensor mask, if_true, if_false, out;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(call.read_mask(given_mask, mask));
  STREW_TRY(call.read_data("if_true", given_true, out, if_true));
  STREW_TRY(call.read_data("if_false", given_false, out, if_false));
  STREW_TRY(call.check_width_built(out));
  STREW_TRY(check_where_shapes(call, mask, if_true, if_false, out));
  if (out.size == 0) return STREW_OK;
  STREW_TRY(call.isolate(mask, out));
  STREW_TRY(call.isolate(if_true, out, true));
  STREW_TRY(call.isolate(if_false, out, true));
  return STREW_RUN(where, call, mask, if_true, if_false, out);
}

strew_status strew_broadcast(strew_context* context, const DLTensor* given_self, DLTensor* given_out) {
  Call call("broadcast", context);
  Tensor self, out;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(call.read_data("self", given_self, out, self));
  if (!self.broadcasts_to(out)) {
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "self has shape %s, which does not broadcast to out's shape %s", self.text().c_str(),
                out.text().c_str());
  }
  STREW_TRY(call.isolate(self, out, true));
  return STREW_RUN(broadcast, call, self, out);
}

strew_status strew_constant_pad(strew_context* context, const DLTensor* given_self, const int64_t* pads,
                                int32_t pad_count, const DLTensor* given_value, DLTensor* given_out) {
  Call call("constant_pad", context);
  Tensor self, value, out;
  Shape shape;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(call.read_data("self", given_self, out, self));
  STREW_TRY(call.read_data("value", given_value, out, value));
  STREW_TRY(call.check_width_built(out));
  STREW_TRY(call.check_shape(value, Shape{}));
  STREW_TRY(padded_shape(call.op(), self, pads, pad_count, shape));
  STREW_TRY(call.check_shape(out, shape));
  if (out.size == 0) return STREW_OK;

  Padding padding{self, value, out, {}};
  for (int dim = self.rank - pad_count / 2; dim < self.rank; ++dim) {
    const auto [before, after] = pad_of(self, pads, pad_count, dim);
    const int64_t cropped = std::max<int64_t>(-before, 0);
    if (before < 0 || after < 0)
      self.narrow(dim, cropped, self.extent[dim] - cropped + std::min<int64_t>(after, 0));
    padding.before[dim] = before + cropped;
  }
  STREW_TRY(call.isolate(self, out, self.size == out.size));
  STREW_TRY(call.isolate(value, out));
  return STREW_RUN(constant_pad, call, padding);
}

strew_status strew_broadcast_shape(const DLTensor* const* tensors, int32_t count,
                                   int64_t shape[STREW_MAX_RANK], int32_t* rank) {
  const char* op = "broadcast_shape";
  if (count < 0) return fail(op, STREW_INVALID_ARGUMENT, "count is %d, which is negative", count);
  if (count > 0 && tensors == nullptr) return fail(op, STREW_INVALID_ARGUMENT, "tensors is NULL");
  if (shape == nullptr || rank == nullptr) {
    return fail(op, STREW_INVALID_ARGUMENT, "%s is NULL", shape == nullptr ? "shape" : "rank");
  }
  Shape result{};
  for (int i = 0; i < count; ++i) {
    const char* name = "one of tensors";
    Shape added;
    STREW_TRY(read_shape(op, name, tensors[i], added));
    STREW_TRY(broadcast_with(op, name, added, "the tensors before it", result));
  }
  std::copy_n(result.extent, result.rank, shape);
  *rank = result.rank;
  return STREW_OK;
}

strew_status strew_constant_pad_shape(const DLTensor* given_self, const int64_t* pads, int32_t pad_count,
                                      int64_t shape[STREW_MAX_RANK]) {
  const char* op = "constant_pad_shape";
  if (shape == nullptr) return fail(op, STREW_INVALID_ARGUMENT, "shape is NULL");
  Shape self, result;
  STREW_TRY(read_shape(op, "self", given_self, self));
  STREW_TRY(padded_shape(op, self, pads, pad_count, result));
  std::copy_n(result.extent, result.rank, shape);
  return STREW_OK;
}
