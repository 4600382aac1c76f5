// Malformed arguments, tried in every place where they can go.
#include <gtest/gtest.h>

#include <functional>

#include "harness/calls.h"
#include "harness/check.h"

namespace strew::test {
namespace {

using Spoil = std::function<void(Tensor&)>;
using Names = std::vector<std::string>;

bool holds(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Spoils each argument of each op in turn, or only those in `only`. The message must name it.
void expect_each_refused(const Spoil& spoil, const Names& only = {}, bool needs_dims = false) {
  for (const Op op : kOps) {
    const Names names = argument_names(op);
    for (size_t i = 0; i < names.size(); ++i) {
      Call call = example(op);
      if ((!only.empty() && !holds(only, names[i])) || (needs_dims && call.tensor(i).shape().empty()))
        continue;
      spoil(call.tensor(i));
      expect_refused(call, STREW_INVALID_ARGUMENT, {names[i]});
    }
  }
}

void expect_each_shape_refused(const Spoil& spoil, const Names& only = {}) {
  expect_each_refused(spoil, only, true);
}

Spoil retype(DLDataType dtype) {
  return [dtype](Tensor& tensor) { tensor = zeros(tensor.shape(), dtype); };
}

TEST(Errors, ExamplesAreValid) {
  for (const Op op : kOps) result_of(example(op));
}

TEST(Errors, NullPointers) {
  expect_each_refused([](Tensor& tensor) { tensor = {}; });
  expect_each_refused([](Tensor& tensor) { tensor.get()->data = nullptr; });
  expect_each_shape_refused([](Tensor& tensor) { tensor.get()->shape = nullptr; });
}

TEST(Errors, RankOutsideTheLimits) {
  expect_each_refused([](Tensor& tensor) { tensor.get()->ndim = -1; });
  expect_each_refused([](Tensor& tensor) {
    tensor = tensor.expand(concatenate(Shape(STREW_MAX_RANK + 1 - tensor.shape().size(), 1), tensor.shape()));
  });
}

TEST(Errors, NegativeExtent) {
  expect_each_shape_refused([](Tensor& tensor) { tensor.get()->shape[0] = -3; });
}

TEST(Errors, OverflowingShape) {
  expect_each_refused([](Tensor& tensor) {
    tensor = tensor.view({int64_t{1} << 32, int64_t{1} << 32}, {0, 0});
  });
}

TEST(Errors, OverflowingStrides) {
  for (const int64_t stride : {INT64_MAX, INT64_MIN}) {
    expect_each_shape_refused([&](Tensor& tensor) { tensor.get()->strides[0] = stride; });
  }
  // Overflows only once it is counted in bytes.
  expect_each_shape_refused([](Tensor& tensor) { tensor.get()->strides[0] = int64_t{3} << 60; },
                            {"self", "out"});
}

TEST(Errors, MisalignedData) {
  Names wide = kDataArguments;
  wide.insert(wide.end(), {"index", "indices", "out", "count"});
  expect_each_refused([](Tensor& tensor) { tensor.get()->byte_offset += 2; }, wide);
  expect_each_refused([](Tensor& tensor) { tensor.get()->data = origin_of(*tensor) - 1; }, wide);
}

TEST(Errors, MismatchedDataTypes) {
  for (const DLDataType dtype : {kU32, kF64})
    expect_each_refused(retype(dtype), {"source", "if_false", "value", "src", "updates", "out"});
}

TEST(Errors, MaskOfAnotherType) {
  for (const DLDataType dtype : {kI8, kI32, kF32, kU8x4}) expect_each_refused(retype(dtype), {"mask"});
}

TEST(Errors, IndexOfAnotherType) {
  for (const DLDataType dtype : {kU8, kI16, kU32, kU64, kF64})
    expect_each_refused(retype(dtype), {"index", "indices"});
}

TEST(Errors, CountAndValueAreScalars) {
  expect_each_refused(retype(kI32), {"count"});
  expect_each_refused([](Tensor& tensor) { tensor = zeros({2}, tensor.dtype()); }, {"count", "value"});
}

TEST(Errors, WidthsThatNoKernelMoves) {
  for (const DLDataType dtype :
       {DLDataType{kDLUInt, 24, 1}, {kDLInt, 4, 1}, {kDLFloat, 32, 3}, {kDLFloat, 64, 4}}) {
    for (const Op op : kOps) {
      if (op == Op::kMaskScan) continue;
      Call call = example(op);
      const Names names = argument_names(op);
      for (size_t i = 0; i < names.size(); ++i) {
        if (holds(kDataArguments, names[i]) || names[i] == "out") call.tensor(i).get()->dtype = dtype;
      }
      expect_refused(call, STREW_UNSUPPORTED, {});
    }
  }
}

TEST(Errors, OutOfAnotherShape) {
  for (const Op op : kOps) {
    const Call call = example(op);
    const auto refused = [&](const Shape& shape) {
      expect_refused(writing_to(zeros(shape, call.out.dtype()), call), STREW_INVALID_ARGUMENT, {"out"});
    };
    const Shape& shape = call.out.shape();
    refused({});
    if (op != Op::kBroadcast) {
      refused(concatenate({1}, shape));
      refused(concatenate({2}, shape));
    }
    if (op == Op::kMaskedSelect) continue;
    refused({call.out.size()});
    for (const int64_t change : {-1, 1})
      refused(concatenate({shape.begin(), shape.end() - 1}, {shape.back() + change}));
  }
}

TEST(Errors, ShapesThatDoNotBroadcast) {
  for (const Op op : {Op::kMaskedScatter, Op::kMaskedSelect, Op::kWhere}) {
    for (const Shape& shape : std::vector<Shape>{{3}, {2, 4}, {0, 4}}) {
      Call call = example(op);
      call.inputs[op == Op::kWhere ? 0 : 1] = zeros(shape, kBool);
      expect_refused(call, STREW_INVALID_ARGUMENT, {"mask"});
    }
  }
}

TEST(Errors, OutThatOverlapsItself) {
  expect_each_refused([](Tensor& out) { out.get()->strides[0] = 0; }, {"out"});
  for (const Shape& strides : std::vector<Shape>{{1, 1}, {3, 1}, {-3, 1}, {4, 2}}) {
    const Tensor out = zeros({40}).view({3, 4}, strides, 10);
    expect_refused(writing_to(out, example(Op::kMaskedScatter)), STREW_INVALID_ARGUMENT, {"out"});
  }
}

TEST(Errors, DimOutsideTheRank) {
  for (const Op op : {Op::kScatter, Op::kGather}) {
    for (const int32_t dim : {2, -3, INT32_MAX, INT32_MIN}) {
      Call call = example(op);
      call.dim = dim;
      expect_refused(call, STREW_INVALID_ARGUMENT, {"dim", std::to_string(dim)});
    }
  }
}

TEST(Errors, BadOptions) {
  for (const Op op : {Op::kScatter, Op::kScatterNd, Op::kGather}) {
    const auto refused = [&](const strew_scatter_options& options, const char* field) {
      Call call = example(op);
      call.options = options;
      expect_refused(call, STREW_INVALID_ARGUMENT, {field});
    };
    for (const int32_t mode : {-1, 3}) refused({0, mode, 0, {}}, "index_mode");
    if (op == Op::kGather) continue;
    for (const int32_t reduce : {-1, 6}) refused({reduce, 0, 0, {}}, "reduce");
    for (int i = 0; i < 5; ++i) {
      strew_scatter_options options{};
      options.reserved[i] = 1;
      refused(options, "reserved");
    }
  }
}

}  // namespace
}  // namespace strew::test
