#include "app_fixture.h"

#include "harness/calls.h"
#include "harness/device.h"

namespace strew::test {

std::vector<Call> sample_calls() {
  std::vector<Call> calls;
  calls.reserve(kOps.size());
  for (const Op op : kOps) calls.push_back(example(op));
  const Tensor rows = counting({40, 64});
  const Tensor index = Tensor::of(kI32, {40, 1}, {7}).expand(rows.shape());
  calls.push_back(in_place(masked_scatter(rows.clone(), Tensor::of(kBool, {40, 1}, {1}), rows.clone())));
  calls.push_back(masked_select(rows.clone(), Tensor::of(kBool, rows.shape(), {1}), rows.size()));
  calls.push_back(scatter(rows.clone(), 0, index, rows.clone(), reducing(STREW_REDUCE_MEAN)));
  calls.push_back(writing_to(rows.flip(0), broadcast(rows, rows.shape())));
  return calls;
}

std::vector<Call> failing_calls() {
  const Tensor all = Tensor::of(kBool, {5}, {1});
  const Tensor bad = vector_of(kI64, {0, 9, 1, 2, 3});
  return {in_place(masked_scatter(counting({5}), all, counting({4}))), masked_select(counting({5}), all, 4),
          in_place(scatter(counting({5}), 0, bad, counting({5}))),
          in_place(scatter_nd(counting({5}), bad.view({5, 1}, {1, 1}), counting({5}))),
          gather(counting({5}), 0, bad)};
}

Expectation App::expect(const Call& call) { return Expectation(call, device().tolerance(call.out.dtype())); }

void App::expect_right(const Call& call, strew_context* with, cuda::Stream* on) {
  const Expectation expectation = expect(call);
  const Mirror mirror(call, on);
  const strew_status status = mirror.run(with);
  mirror.download();
  expect_no_fault(expectation, status, call, "in an app");
}

}  // namespace strew::test
