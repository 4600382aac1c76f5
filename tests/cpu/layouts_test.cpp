// Layouts that have a form of their own on the CPU, which random cases seldom reach.
#include <gtest/gtest.h>

#include "harness/calls.h"
#include "harness/cases.h"
#include "harness/check.h"
#include "support/random_tensor.h"

namespace strew::test {
namespace {

Tensor random_data(Rng& rng, DLDataType dtype, const Shape& shape, const Shape& strides = {}) {
  Tensor tensor(dtype, shape, {.strides = strides, .flush_to_end = rng.chance(0.5)});
  fill_bits(rng, tensor);
  return tensor;
}

Tensor random_mask(Rng& rng, const Shape& shape, const Shape& strides = {}) {
  Tensor mask(kBool, shape, {.strides = strides});
  fill_mask(rng, mask, {.density = rng.pick({0.01, 0.1, 0.3, 0.6})});
  return mask;
}

Tensor random_indices(Rng& rng, const Shape& shape, int64_t extent, strew_index_mode mode) {
  Tensor index(rng.pick({kI32, kI64}), shape);
  fill_indices(rng, index, extent, rng.pick({IndexPattern::kUniform, IndexPattern::kSorted}), mode);
  return index;
}

strew_index_mode random_mode(Rng& rng) {
  return rng.pick({STREW_INDEX_ERROR, STREW_INDEX_WRAP, STREW_INDEX_SKIP});
}

TEST(Layouts, TransposesOfEveryNarrowTile) {
  const Shape sides{2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 33, 70};
  const int64_t count = std::ssize(sides);
  for_each_case(count * count * 4, [&](Rng& rng, int64_t i) {
    const int64_t rows = sides[i % count], columns = sides[i / count % count], gap = rng.pick({0, 3});
    const DLDataType dtype = random_dtype(rng, kWidths[i / count / count]);
    const Shape shape{1 + 200 / (rows * columns), rows, columns};
    const Tensor self = random_data(rng, dtype, shape, {columns * (rows + gap), 1, rows + gap});
    const Tensor out(dtype, shape, {.strides = {rows * (columns + gap), columns + gap, 1}});
    result_of(writing_to(out, broadcast(self, shape)));
  });
}

TEST(Layouts, TransposesThatArePrefetched) {
  for_each_case(3, [](Rng& rng, int64_t i) {
    const Shape shape = std::vector<Shape>{{12, 70001}, {70001, 12}, {901, 1003}}[i];
    result_of(broadcast(random_data(rng, kF64, shape, {1, shape[0]}), shape));
  });
}

TEST(Layouts, SteppedRowsKeepTheElementsBetween) {
  for_each_case(200, [](Rng& rng, int64_t i) {
    const int64_t step = 2 + i % 4, columns = rng.between(7, 70);
    const DLDataType dtype = random_dtype(rng, rng.pick({1, 2}));
    const Tensor out(dtype, {3, columns},
                     {.strides = {columns * step + 1, step}, .flush_to_end = rng.chance(0.5)});
    const Shape from{3, rng.chance(0.3) ? 1 : columns};
    result_of(writing_to(out, broadcast(random_data(rng, dtype, from), out.shape())));
  });
}

TEST(Layouts, RowsOfSixteenBytesThatRepeat) {
  for_each_case(200, [](Rng& rng, int64_t i) {
    const int64_t width = kWidths[i % 5], columns = rng.pick({16, 16, 48}) / width;
    const Shape shape{rng.log_uniform(400), i % 3 == 0 ? rng.between(40, 300) : rng.between(2, 9), columns};
    const Shape stored{shape[0], i % 2 == 0 ? 1 : shape[1], columns};
    const int64_t pitch = columns + rng.pick({1, 8});
    result_of(
        broadcast(random_data(rng, random_dtype(rng, width), stored, {stored[1] * pitch, pitch, 1}), shape));
  });
}

TEST(Layouts, BlocksThatRepeatOutsideAShortRepeat) {
  for_each_case(40, [](Rng& rng, int64_t i) {
    const Tensor self = random_data(rng, random_dtype(rng, kWidths[i % 5]), {2, 1, 5, 1, 3});
    result_of(broadcast(self, {2, rng.between(150, 900), 5, 2, 3}));
  });
}

// Rows that fit a block and rows that do not, with each operand in a layout of its own.
TEST(Layouts, StripsOfTransposedOperands) {
  for_each_case(300, [](Rng& rng, int64_t i) {
    const int64_t rows = rng.log_uniform(70) + 1;
    const Shape shape{rng.pick({1, 2}), rows, rng.pick({1, 3}),
                      rng.between(60, i % 2 == 0 ? 900 : 200 + 30000 / rows)};
    const auto laid_out = [&](DLDataType dtype, const Shape& stored) {
      const Strides strides = rng.pick({Strides::kChannelsLast, Strides::kChannelsLast, Strides::kColumnMajor,
                                        Strides::kScrambled, Strides::kRowMajor});
      return random_tensor(rng, dtype, stored, strides);
    };
    const DLDataType dtype = random_dtype(rng, kWidths[i % 5]);
    const Tensor self = laid_out(dtype, shape), other = laid_out(dtype, shape);
    const Tensor mask = laid_out(
        kBool, {shape[0], rng.pick({rows, rows, int64_t{1}}), rng.pick({shape[2], int64_t{1}}), shape[3]});
    for (const Tensor& tensor : {self, other}) fill_bits(rng, tensor);
    fill_mask(rng, mask, {.density = rng.pick({0.5, 0.5, 0.99}), .any_byte = true, .is_patchy = i % 7 == 0});
    const int64_t trues = count_true(mask, shape), room = i % 3 == 0 ? rng.between(0, trues) : trues;

    const Call scatter = masked_scatter(self, mask, random_data(rng, dtype, {room}));
    for (const Call& call :
         {writing_to(laid_out(dtype, shape), scatter), in_place(scatter), masked_select(self, mask, room)})
      EXPECT_EQ(check(call) == STREW_OK, room == trues);
    result_of(writing_to(laid_out(kI32, mask.shape()), mask_scan(mask, kI32)));
    result_of(writing_to(rng.pick({self, other, laid_out(dtype, shape)}), where(mask, other, self)));
  });
}

TEST(Layouts, WhereOfASparseMask) {
  for_each_case(200, [](Rng& rng, int64_t i) {
    const Shape shape{rng.between(2, 40), rng.between(300, 2000), rng.pick({1, 1, 3})};
    const DLDataType dtype = random_dtype(rng, kWidths[i % 5]);
    const Tensor if_false = random_tensor(rng, dtype, shape, Strides::kMixed);
    const Tensor if_true =
        random_tensor(rng, dtype, rng.pick({shape, shape, Shape{}, Shape{shape[0], 1, 1}}), Strides::kMixed);
    const Tensor mask(kBool, {shape[0], shape[1], 1});
    for (const Tensor& tensor : {if_true, if_false}) fill_bits(rng, tensor);
    fill_mask(rng, mask, {.density = rng.pick({0.002, 0.02, 0.06}), .longest_run = rng.pick({1, 1, 9})});
    const Call call = where(mask, if_true, if_false);
    result_of(i % 3 == 0 ? call : writing_to(if_false, call));
  });
}

TEST(Layouts, MasksThatRepeatOverOuterDims) {
  for_each_case(120, [](Rng& rng, int64_t i) {
    const int64_t period = i % 20 == 0 ? 40000 : rng.log_uniform(i % 4 == 0 ? 6000 : 300) + 1;
    const Shape shape{2, 3 + rng.pick({600, 20000}) / period, period, rng.pick({1, 1, 3})};
    const DLDataType dtype = random_dtype(rng, kWidths[i % 5]);
    const Tensor self = random_tensor(rng, dtype, shape, Strides::kMixed),
                 mask = random_mask(rng, {period, 1});
    fill_bits(rng, self);
    const int64_t trues = count_true(mask, shape);
    result_of(masked_select(self, mask, trues));
    result_of(in_place(masked_scatter(self, mask, random_data(rng, dtype, {trues}))));
  });
}

TEST(Layouts, WhereOfWideStridedElements) {
  for_each_case(40, [](Rng& rng, int64_t i) {
    const Shape shape = random_shape(rng, 1 + i % 5, 20000);
    const DLDataType dtype = random_dtype(rng, 16);
    const Tensor if_false = random_tensor(rng, dtype, shape, Strides::kScrambled);
    fill_bits(rng, if_false);
    const Tensor mask = random_mask(rng, shape);
    const Call call = where(mask, random_data(rng, dtype, i % 3 == 0 ? Shape{} : shape), if_false);
    result_of(i % 2 == 0 ? call : writing_to(if_false, call));
  });
}

TEST(Layouts, PadsShortSteppedRows) {
  for_each_case(100, [](Rng& rng, int64_t i) {
    const int64_t rows = rng.between(300, 3000), columns = 1 + i % 4, step = rng.pick({0, 2, 3});
    const DLDataType dtype = random_dtype(rng, rng.pick({4, 8}));
    const Tensor stored =
        random_data(rng, dtype, {rows, step == 0 ? 1 : columns}, {columns * step + 1, step});
    const Shape pads{rng.between(0, 3), rng.between(1, 2)};
    result_of(constant_pad(stored.expand({rows, columns}), pads, random_data(rng, dtype, {})));
  });
}

TEST(Layouts, RowsThatAreMetOftenButAreNotDense) {
  for_each_case(100, [](Rng& rng, int64_t i) {
    const int64_t cells = rng.log_uniform(300), columns = rng.between(16, i % 10 == 0 ? 3000 : 90);
    const Tensor self = random_tensor(rng, random_dtype(rng, kWidths[i % 5]), {3, cells, columns},
                                      i % 2 == 0 ? Strides::kScrambled : Strides::kColumnMajor);
    fill_bits(rng, self);
    const strew_index_mode mode = random_mode(rng);
    const Tensor index = random_indices(rng, {1, cells + 11, 1}, cells, mode);
    const Shape moved{3, cells + 11, columns};
    result_of(gather(self, 1, index.expand(moved), mode));

    const auto reduce = rng.pick({STREW_REDUCE_NONE, STREW_REDUCE_MIN, STREW_REDUCE_MEAN});
    const Tensor out = random_tensor(rng, rng.pick({kBf16, kU8, kF64}), self.shape(), Strides::kScrambled),
                 src(out.dtype(), moved);
    for (const Tensor& tensor : {out, src}) fill_numbers(rng, tensor, reduce, 0.02);
    strew_scatter_options options = reducing(reduce, reduce != STREW_REDUCE_NONE && i % 3 == 0);
    options.index_mode = mode;
    const Call call = scatter(out, 1, index.expand(moved), src, options);
    result_of(i % 4 < 2 ? in_place(call) : call);
  });
}

TEST(Layouts, GathersOftenFromSteppedCells) {
  for_each_case(30, [](Rng& rng, int64_t i) {
    const int64_t cells = rng.log_uniform(600);
    const Tensor self = random_data(rng, random_dtype(rng, kWidths[i % 5]), {cells}, {rng.pick({2, 5})});
    const strew_index_mode mode = random_mode(rng);
    result_of(gather(self, 0, random_indices(rng, {5000}, cells, mode), mode));
  });
}

// Prefetching reads later indices, and must stop at the last.
TEST(Layouts, FarCellsOfEveryRowLength) {
  for_each_case(24, [](Rng& rng, int64_t i) {
    const int64_t columns = std::array{1, 3, 4, 9, 17, 600}[i % 6], cells = 5000 + 2200000 / columns;
    const int64_t step = 1 + i / 6 % 2, count = rng.between(1, 5000 / columns);
    const Tensor self = random_data(rng, kI32, {cells, columns}, {columns * step, step});
    const Shape moved{count, columns};
    const Tensor index =
        random_indices(rng, i < 12 ? moved : Shape{count, 1}, cells, STREW_INDEX_ERROR).expand(moved);
    result_of(gather(self, 0, index));
    result_of(in_place(scatter(self, 0, index, random_data(rng, kI32, moved), reducing(STREW_REDUCE_SUM))));
  });
}

TEST(Layouts, MeansOfAFewRowsThatAreNotDense) {
  for_each_case(60, [](Rng& rng, int64_t i) {
    const Shape shape{rng.between(40, 400), 5, 7}, moved{9, 5, 7};
    const Tensor self = random_tensor(rng, rng.pick({kF16, kU8, kF64}), shape, Strides::kScrambled);
    const Tensor src(self.dtype(), moved);
    for (const Tensor& tensor : {self, src}) fill_numbers(rng, tensor, STREW_REDUCE_MEAN, 0);
    strew_scatter_options options = reducing(STREW_REDUCE_MEAN, i % 3 == 0);
    const strew_index_mode mode = random_mode(rng);
    options.index_mode = mode;
    const Call call = scatter(self, 0, random_indices(rng, {9, 1, 1}, 6, mode).expand(moved), src, options);
    result_of(i % 2 == 0 ? call : in_place(call));
  });
}

TEST(Layouts, ReducesBoxesThatAreNotDense) {
  for_each_case(200, [](Rng& rng, int64_t i) {
    const Shape shape{rng.between(1, 5), rng.between(1, 40), i % 10 == 0 ? 4097 : rng.between(8, 300)};
    const auto reduce = rng.pick({STREW_REDUCE_SUM, STREW_REDUCE_MAX, STREW_REDUCE_MEAN});
    const Tensor self = random_tensor(rng, rng.pick({kF16, kI8, kF32, kI64}), shape, Strides::kScrambled);
    const Tensor updates = random_tensor(
        rng, self.dtype(), i % 5 == 0 ? Shape{} : Shape{3, shape[1], shape[2]}, Strides::kMixed);
    for (const Tensor& tensor : {self, updates}) fill_numbers(rng, tensor, reduce, 0.02);
    strew_scatter_options options = reducing(reduce, i % 3 == 0);
    const strew_index_mode mode = random_mode(rng);
    options.index_mode = mode;
    const bool is_bad = i % 8 == 1;
    const Tensor indices =
        is_bad ? integers(kI64, {3, 1}, {0, 0, shape[0]}) : random_indices(rng, {3, 1}, shape[0], mode);
    const Call call = scatter_nd(self, indices, updates, options);
    EXPECT_EQ(check(i % 2 == 0 ? in_place(call) : call) == STREW_OK, !is_bad || mode == STREW_INDEX_SKIP);
  });
}

TEST(Layouts, LongFillsOfOneByteAndOfSeveral) {
  for (const double value : {0.0, -1.0, 258.0})
    expect_result(broadcast(scalar(kI32, value), {5001}), {value});
}

}  // namespace
}  // namespace strew::test
