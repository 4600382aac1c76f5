#include "workloads/api.h"

#include <stdexcept>

#include "support/reference.h"

namespace strew::bench {
namespace {

template <auto kFunction, typename... Arguments>
strew_status without_context(strew_context* /*context*/, Arguments... arguments) {
  return kFunction(arguments...);
}

strew_status dispatch(const Api& api, strew_context* context, const Workload& workload, Operands& tensors) {
  auto& [self, selector, source, out, count] = tensors;
  switch (workload.op) {
    case Op::kMaskedScatter:
      return api.masked_scatter(context, &self, &selector, &source, &out);
    case Op::kMaskedSelect:
      return api.masked_select(context, &self, &selector, &out, &count);
    case Op::kMaskScan:
      return api.mask_scan(context, &selector, &out);
    case Op::kWhere:
      return api.where(context, &selector, &source, &self, &out);
    case Op::kBroadcast:
      return api.broadcast(context, &self, &out);
    case Op::kConstantPad:
      return api.constant_pad(context, &self, workload.pads.data(),
                              static_cast<int32_t>(workload.pads.size()), &source, &out);
    case Op::kScatter:
      return api.scatter(context, &self, workload.dim, &selector, &source, &workload.options, &out);
    case Op::kScatterNd:
      return api.scatter_nd(context, &self, &selector, &source, &workload.options, &out);
    case Op::kGather:
      return api.gather(context, &self, workload.dim, &selector, STREW_INDEX_ERROR, &out);
  }
  return STREW_UNSUPPORTED;
}

}  // namespace

void Api::check(strew_status status) const {
  if (status != STREW_OK) throw std::runtime_error(last_error());
}

Api reference_api() {
  return {without_context<reference::masked_scatter>, without_context<reference::masked_select>,
          without_context<reference::mask_scan>,      without_context<reference::where>,
          without_context<reference::broadcast>,      without_context<reference::constant_pad>,
          without_context<reference::scatter>,        without_context<reference::scatter_nd>,
          without_context<reference::gather>,         [] { return "the reference refused the drawn data"; }};
}

Call call_through(const Api& api, strew_context* context, const Workload& workload) {
  return
      [api, context, &workload](Operands& tensors) { api.check(dispatch(api, context, workload, tensors)); };
}

}  // namespace strew::bench
