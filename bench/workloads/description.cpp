#include "workloads/description.h"

#include "workloads/traffic.h"

namespace strew::bench {
namespace {

using nlohmann::json;

json view_of(const DLTensor& tensor) {
  return {{"address", address(tensor.data)},
          {"dtype", dtype_name(tensor.dtype)},
          {"shape", test::shape_of(tensor)},
          {"strides", test::strides_of(tensor)}};
}

}  // namespace

json describe(const Job& job) {
  const Workload& workload = job.workload();
  const Operands& first = job.rotation().front();
  json selectors = json::array();
  for (const Operands& tensors : job.rotation()) selectors.push_back(view_of(tensors.selector));
  const bool has_mask = is_masked(workload.op);
  const Layout walked = has_mask ? workload.walked_mask() : workload.selector;
  const VaryingDims varying = varying_dims(walked);
  return {{"op", kOpNames.at(static_cast<size_t>(workload.op))},
          {"self", view_of(first.self)},
          {"source", view_of(first.source)},
          {"out", view_of(first.out)},
          {"selectors", selectors},
          {"expected_address", address(job.expected().data())},
          {"walked_shape", walked.shape},
          {"varying_dims", {varying.first, varying.last}},
          {"trues", has_mask ? workload.trues() : 0},
          {"dim", workload.dim},
          {"reduce", kReduceNames.at(workload.options.reduce)},
          {"exclude_self", workload.options.exclude_self != 0},
          {"pads", workload.pads},
          {"in_place", workload.in_place}};
}

}  // namespace strew::bench
