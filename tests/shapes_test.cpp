#include <gtest/gtest.h>

#include <optional>

#include "harness/check.h"

namespace strew::test {
namespace {

// The helpers need no data.
DLTensor descriptor(Shape& shape) {
  return {nullptr, {kDLCPU, 0}, static_cast<int32_t>(shape.size()), kF32, shape.data(), nullptr, 0};
}

std::optional<Shape> result(strew_status status, const int64_t* shape, int32_t rank) {
  if (status == STREW_OK) return Shape(shape, shape + rank);
  EXPECT_EQ(status, STREW_INVALID_ARGUMENT);
  return std::nullopt;
}

std::optional<Shape> broadcast_shape(std::vector<Shape> shapes) {
  std::vector<DLTensor> tensors(shapes.size());
  std::vector<const DLTensor*> pointers(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i) pointers[i] = &(tensors[i] = descriptor(shapes[i]));
  int64_t shape[STREW_MAX_RANK];
  int32_t rank = -1;
  const strew_status status =
      strew_broadcast_shape(pointers.data(), static_cast<int32_t>(shapes.size()), shape, &rank);
  return result(status, shape, rank);
}

std::optional<Shape> pad_shape(Shape self, const Shape& pads) {
  const DLTensor tensor = descriptor(self);
  int64_t shape[STREW_MAX_RANK];
  return result(strew_constant_pad_shape(&tensor, pads.data(), static_cast<int32_t>(pads.size()), shape),
                shape, tensor.ndim);
}

TEST(BroadcastShape, AlignsTheLastDims) {
  EXPECT_EQ(broadcast_shape({{2, 1, 1}, {3, 1}, {4}}), (Shape{2, 3, 4}));
  EXPECT_EQ(broadcast_shape({{1, 0}, {5, 1}}), (Shape{5, 0}));
  EXPECT_EQ(broadcast_shape({{}, {}}), Shape{});
  EXPECT_EQ(broadcast_shape({{2}, Shape(STREW_MAX_RANK, 2)}), Shape(STREW_MAX_RANK, 2));
}

TEST(BroadcastShape, RefusesShapesThatDoNotFit) {
  EXPECT_FALSE(broadcast_shape({{2, 3}, {2}}));
  expect_message("broadcast_shape", {"2", "3"});
  EXPECT_FALSE(broadcast_shape({{0}, {2}}));
  EXPECT_FALSE(broadcast_shape({{-1}}));
  EXPECT_FALSE(broadcast_shape({Shape(STREW_MAX_RANK + 1, 1)}));
  EXPECT_FALSE(broadcast_shape({{int64_t{1} << 32, 1}, {int64_t{1} << 32}}));
}

TEST(ConstantPadShape, AddsPairsFromTheLastDim) {
  EXPECT_EQ(pad_shape({2, 3, 4}, {1, 2, -1, 0}), (Shape{2, 2, 7}));
  EXPECT_EQ(pad_shape({4}, {-2, -2}), Shape{0});
  EXPECT_EQ(pad_shape({0}, {1, 1}), Shape{2});
  EXPECT_EQ(pad_shape({2, 3}, {}), (Shape{2, 3}));
}

TEST(ConstantPadShape, RefusesBadPads) {
  for (const Shape& pads :
       std::vector<Shape>{{1}, {0, 0, 0, 0}, {-5, 9}, {-3, -2}, {INT64_MAX, 0}, {INT64_MIN, -1}}) {
    EXPECT_FALSE(pad_shape({4}, pads)) << to_text(pads);
  }
  EXPECT_FALSE(pad_shape({1, 1}, {0, int64_t{1} << 32, 0, int64_t{1} << 32}));
}

TEST(ShapeHelpers, RefuseNullPointersAndNegativeCounts) {
  const Tensor self(kF32, {2});
  const DLTensor* tensors[] = {self.get(), nullptr};
  const int64_t pads[] = {1, 1};
  int64_t shape[STREW_MAX_RANK];
  int32_t rank = 0;
  for (const strew_status status :
       {strew_broadcast_shape(nullptr, 1, shape, &rank), strew_broadcast_shape(tensors, 2, shape, &rank),
        strew_broadcast_shape(tensors, -1, shape, &rank), strew_broadcast_shape(tensors, 1, nullptr, &rank),
        strew_broadcast_shape(tensors, 1, shape, nullptr), strew_constant_pad_shape(nullptr, pads, 2, shape),
        strew_constant_pad_shape(self.get(), nullptr, 2, shape),
        strew_constant_pad_shape(self.get(), pads, -2, shape),
        strew_constant_pad_shape(self.get(), pads, 2, nullptr)}) {
    EXPECT_EQ(status, STREW_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace strew::test
