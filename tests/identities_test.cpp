// Ops checked against each other, with no reliance on the reference's reading of them.
#include <gtest/gtest.h>

#include <numeric>

#include "harness/calls.h"
#include "harness/check.h"
#include "harness/device.h"

namespace strew::test {
namespace {

// Small whole numbers, so that sums of products are exact.
Tensor whole_numbers(Rng& rng, const Shape& shape) {
  std::vector<double> values(element_count(shape));
  for (double& value : values) value = static_cast<double>(rng.between(-99, 99));
  return Tensor::of(kF64, shape, values);
}

double dot(const Tensor& a, const Tensor& b) {
  const std::vector<double> left = a.values();
  return std::inner_product(left.begin(), left.end(), b.values().begin(), 0.0);
}

Tensor flattened(const Tensor& tensor) { return tensor.clone().view({tensor.size()}, {1}); }

Call valid_call(Rng& rng, Op op) {
  Problem problem = random_problem(rng, op, 20000);
  problem.faulty = problem.in_place = false;
  return make_checkable_call(rng, problem);
}

// The ops are linear, so the gradients are right exactly when <out, grad> is the sum of <input, its
// gradient>.
TEST(Gradients, OfMaskedScatterAreWhereAndMaskedSelect) {
  for_each_case(60, [](Rng& rng, int64_t /*i*/) {
    const Call shapes = valid_call(rng, Op::kMaskedScatter);
    const Tensor& mask = shapes.inputs[1];
    const Tensor self = whole_numbers(rng, shapes.out.shape());
    const Tensor source = whole_numbers(rng, {count_true(mask, self.shape())});
    const Tensor grad = whole_numbers(rng, self.shape());

    const Tensor self_grad = result_of(where(mask, scalar(kF64, 0), grad));
    const Tensor source_grad = result_of(masked_select(grad, mask, source.size()));
    EXPECT_EQ(dot(result_of(masked_scatter(self, mask, source)), grad),
              dot(self, self_grad) + dot(source, source_grad));
  });
}

TEST(Gradients, OfScatterAreScatterAndGather) {
  for_each_case(60, [](Rng& rng, int64_t i) {
    // Without a reduction, gather is the gradient only where no two indices meet.
    const bool sum = i % 2 == 0;
    const Shape shape = random_shape(rng, rng.between(1, 3), 5000);
    const auto dim = static_cast<int32_t>(rng.below(std::ssize(shape)));
    Shape line(shape.size(), 1);
    line[dim] = rng.between(1, shape[dim]);
    Shape index_shape = shape;
    index_shape[dim] = line[dim];
    const Tensor varying(kI64, sum ? index_shape : line);
    fill_indices(rng, varying, shape[dim], sum ? IndexPattern::kUniform : IndexPattern::kPermutation,
                 STREW_INDEX_ERROR);
    const Tensor index = varying.expand(index_shape);
    const Tensor self = whole_numbers(rng, shape);
    const Tensor src = whole_numbers(rng, index_shape);
    const Tensor grad = whole_numbers(rng, shape);

    const Tensor out =
        result_of(scatter(self, dim, index, src, reducing(sum ? STREW_REDUCE_SUM : STREW_REDUCE_NONE)));
    const Tensor self_grad = sum ? grad : result_of(scatter(grad, dim, index, scalar(kF64, 0)));
    EXPECT_EQ(dot(out, grad), dot(self, self_grad) + dot(src, result_of(gather(grad, dim, index))));
  });
}

TEST(Decomposition, MaskedScatterIsBroadcastScanGatherAndWhere) {
  for_each_case(100, [](Rng& rng, int64_t /*i*/) {
    const Call fused = valid_call(rng, Op::kMaskedScatter);
    const Shape& shape = fused.out.shape();
    const Tensor self = flattened(result_of(broadcast(fused.inputs[0], shape)));
    const Tensor mask = flattened(result_of(broadcast(fused.inputs[1], shape)));
    const Tensor counts = result_of(mask_scan(mask));
    // The scan counts from 1, so the source moves up by one.
    const Tensor source =
        result_of(constant_pad(flattened(fused.inputs[2]), {1, 0}, zeros({}, self.dtype())));
    const Tensor gathered = result_of(gather(source, 0, counts));
    expect_same_bits(result_of(where(mask, gathered, self)), result_of(fused));
  });
}

TEST(Decomposition, ScatterLowersToScatterNd) {
  for_each_case(200, [](Rng& rng, int64_t /*i*/) {
    const Call call = valid_call(rng, Op::kScatter);
    const Tensor& index = call.inputs[1];
    const int64_t rank = std::ssize(index.shape());
    if (rank == 0) return;  // there is no coordinate to hold the index
    const Tensor indices(index.dtype(), concatenate(index.shape(), {rank}));
    Tensor updates = call.inputs[2];
    for (int64_t d = 0; d < rank; ++d) {
      const int64_t extent = index.shape()[d];
      Shape along(rank, 0), positions(extent);
      along[d] = 1;
      std::iota(positions.begin(), positions.end(), 0);
      const Tensor coordinate = d == (call.dim + rank) % rank
                                    ? index
                                    : integers(index.dtype(), {extent}, positions).view(index.shape(), along);
      coordinate.copy_to(
          indices.view(index.shape(), {indices.strides().begin(), indices.strides().end() - 1}, d));
      if (!updates.shape().empty()) updates = updates.narrow(d, 0, extent);
    }
    // Judged as a run of the scatter, since NaN payloads may differ between the two.
    const Expectation as_scatter(call, device().tolerance(call.out.dtype()));
    const Call lowered = writing_to(call.out, scatter_nd(call.inputs[0], indices, updates, call.options));
    expect_no_fault(as_scatter, device().run(lowered, 0), lowered, "lowered");
    as_scatter.reset();
    check(call);
  });
}

}  // namespace
}  // namespace strew::test
