#include <stdexcept>

#include "support/problem.h"

namespace strew::test {
namespace {

// One method per op. Tensors are drawn in separate statements or in braces, which fix the order of the draws.
class CallMaker {
 public:
  CallMaker(Rng& rng, const Problem& problem) : rng_(rng), problem_(problem), shape_(problem.shape) {}

  Call masked_scatter() {
    const Tensor mask = make_mask();
    const Tensor self = operand_beside(mask.shape());
    const Tensor source = input(shape_holding(room_for(count_true(mask, shape_))));
    return {.op = problem_.op, .inputs = {self, mask, source}, .out = output(self, shape_)};
  }

  Call masked_select() {
    const Tensor mask = make_mask();
    const Tensor self = operand_beside(mask.shape());
    const int64_t capacity = room_for(count_true(mask, shape_));
    const bool in_place = problem_.in_place && !problem_.faulty && shape_.size() == 1;
    return {.op = problem_.op,
            .inputs = {self, mask},
            .out = in_place ? output(self, shape_) : blank(problem_.dtype, {capacity}),
            .count = blank(kI64, {})};
  }

  Call mask_scan() {
    const Tensor mask = make_mask().expand(shape_);
    return {.op = problem_.op, .inputs = {mask}, .out = blank(problem_.index_dtype, shape_)};
  }

  Call where() {
    const Tensor mask = make_mask();
    const Tensor full = operand_beside(mask.shape());
    const Tensor other = input(rng_.chance(0.3) ? Shape{} : problem_.irregular ? collapse(shape_) : shape_);
    Call call{.op = problem_.op, .inputs = {mask, other, full}, .out = output(full, shape_)};
    if (rng_.chance(0.5)) std::swap(call.inputs[1], call.inputs[2]);
    return call;
  }

  Call broadcast() {
    Tensor self = input(drop_leading_ones(problem_.varying));
    if (problem_.repeat == Repeat::kStrideZero) self = self.expand(shape_);
    return {.op = problem_.op, .inputs = {self}, .out = output(self, shape_)};
  }

  Call constant_pad() {
    const Tensor self = input(problem_.varying).expand(shape_);
    const int64_t limit = std::max<int64_t>(2 * self.size(), 4096);
    Shape padded = shape_;
    Shape pads;
    for (int64_t pairs = rng_.chance(0.05) ? 0 : rng_.between(1, 1 + std::ssize(shape_)),
                 d = std::ssize(shape_) - 1;
         pairs > 0 && d >= 0; --pairs, --d) {
      int64_t kept = shape_[d];
      for (int side = 0; side < 2; ++side) {
        auto pad =
            rng_.pick<int64_t>({0, 1, rng_.between(1, 4), rng_.log_uniform(300), -rng_.log_uniform(9)});
        Shape grown = padded;
        grown[d] += pad;
        if (-pad > kept || (-pad == kept && rng_.chance(0.8)) || count_nonempty(grown) > limit) pad = 0;
        kept += std::min<int64_t>(pad, 0);
        padded[d] += pad;
        pads.push_back(pad);
      }
    }
    return {.op = problem_.op, .inputs = {self, input({})}, .out = output(self, padded), .pads = pads};
  }

  Call scatter() {
    Call call = along_dim();
    call.inputs.push_back(input(rng_.chance(0.15) ? Shape{} : enlarge(shape_)));
    call.out = output(call.inputs[0], call.inputs[0].shape());
    return call;
  }

  Call gather() {
    Call call = along_dim();
    call.out = output(call.inputs[0], shape_);
    return call;
  }

  Call scatter_nd() {
    const auto slice_start = shape_.begin() + std::min<int64_t>(problem_.dim + 1, std::ssize(shape_));
    Shape batch(shape_.begin(), slice_start);
    const Shape slice(slice_start, shape_.end());
    if (batch.size() == STREW_MAX_RANK) batch = {element_count(batch)};
    if (batch == Shape{1} && rng_.chance(0.5)) batch.clear();

    const int64_t most = std::min<int64_t>(STREW_MAX_RANK - std::ssize(slice),
                                           element_count(batch) > 8192 ? 3 : STREW_MAX_RANK);
    const int64_t depth =
        std::min(most, rng_.pick<int64_t>({0, 1, 1, 1, 1, 1, 2, 2, 3, rng_.log_uniform(16)}));
    const int64_t cells = problem_.cells * std::max<int64_t>(element_count(batch) / updates_per_line(), 1);
    const Shape extents = depth == 1 ? Shape{cells} : random_shape(rng_, depth, cells);
    const Tensor indices = blank(problem_.index_dtype, concatenate(batch, {depth}));
    for (int64_t d = 0; d < depth; ++d) {
      const Tensor column = indices.narrow(batch.size(), d, 1);
      fill_indices(rng_, column, extents[d], problem_.indices, problem_.options.index_mode);
      if (element_count(slice) > 0 && (d == depth - 1 || rng_.chance(0.5)))
        spoil_if_faulty(column, extents[d]);
    }
    const Tensor self = input(concatenate(extents, slice));
    const Tensor updates = input(rng_.chance(0.1) ? Shape{} : concatenate(batch, slice));
    return with_options(
        {.op = problem_.op, .inputs = {self, indices, updates}, .out = output(self, self.shape())});
  }

 private:
  static int64_t count_nonempty(Shape shape) {
    std::replace(shape.begin(), shape.end(), 0, 1);
    return element_count(shape);
  }

  int64_t updates_per_line() const { return shape_.empty() ? 1 : std::max<int64_t>(shape_[problem_.dim], 1); }

  Tensor blank(DLDataType dtype, const Shape& shape) {
    return random_tensor(rng_, dtype, shape, problem_.strides);
  }

  // Data, which in an irregular problem may overlap itself through zero strides or as a sliding window.
  Tensor input(const Shape& shape) {
    const bool overlapping =
        problem_.irregular && !problem_.in_place && element_count(shape) > 0 && rng_.chance(0.3);
    if (!overlapping) return data(shape);
    if (rng_.chance(0.7)) return data(collapse(shape)).expand(shape);
    const Tensor line = data({std::accumulate(shape.begin(), shape.end(), 1 - std::ssize(shape))});
    return line.view(shape, Shape(shape.size(), line.strides()[0]));
  }

  Tensor data(const Shape& shape) {
    Tensor tensor = blank(problem_.dtype, shape);
    if (problem_.options.reduce == STREW_REDUCE_NONE) {
      fill_bits(rng_, tensor);
    } else {
      fill_numbers(rng_, tensor, problem_.options.reduce, problem_.edge_share);
    }
    return tensor;
  }

  // `self` if the problem is in place and it fits, as the same descriptor or an equal one.
  Tensor output(const Tensor& self, const Shape& shape) {
    bool fits = problem_.in_place && self.shape() == shape;
    for (size_t d = 0; fits && d < shape.size(); ++d) fits = shape[d] <= 1 || self.strides()[d] != 0;
    if (!fits) return blank(problem_.dtype, shape);
    return rng_.chance(0.5) ? self : self.view(shape, self.strides());
  }

  Shape drop_leading_ones(Shape shape) {
    while (!shape.empty() && shape.front() == 1 && rng_.chance(0.7)) shape.erase(shape.begin());
    return shape;
  }

  // A shape that broadcasts to `shape`.
  Shape collapse(Shape shape) {
    for (int64_t& extent : shape) extent = rng_.chance(0.4) ? 1 : extent;
    return drop_leading_ones(shape);
  }

  Shape enlarge(Shape shape) {
    for (int times = problem_.irregular && !shape.empty() ? 2 : 0; times > 0; --times) {
      int64_t& extent = shape[rng_.below(std::ssize(shape))];
      extent += rng_.between(0, std::min<int64_t>(extent / 2 + 1, 5));
    }
    return shape;
  }

  // Data that broadcasts against a mask to the problem's shape.
  Tensor operand_beside(const Shape& mask_shape) {
    const Shape smaller = problem_.irregular && !problem_.in_place ? collapse(shape_) : shape_;
    return input(broadcast_shapes(smaller, mask_shape) == shape_ ? smaller : shape_);
  }

  int64_t room_for(int64_t needed) {
    if (needed > 0 && problem_.faulty) return rng_.pick({needed - 1, needed - 1, rng_.below(needed)});
    return rng_.chance(0.7) ? needed : needed + rng_.log_uniform(element_count(shape_) - needed + 3);
  }

  // Any shape of exactly `size` elements.
  Shape shape_holding(int64_t size) {
    if (size == 1 && rng_.chance(0.3)) return {};
    Shape shape{size};
    for (int tries = rng_.pick({0, size == 0 ? 1 : 6}); tries > 0; --tries) {
      const int64_t factor = rng_.pick({rng_.between(1, 7), shape_.empty() ? 1 : shape_.back()});
      if (factor == 0 || shape[0] % factor != 0) continue;
      shape[0] /= factor;
      shape.push_back(factor);
    }
    return shape;
  }

  // Stretches a mask or index from the varying shape to the whole. `change` rewrites one element.
  template <typename Change>
  Tensor repeat(const Tensor& varying, Change change) {
    if (varying.shape() == shape_) return varying;
    if (problem_.repeat < Repeat::kStored) return varying.expand(shape_);
    Tensor stored = varying.copy_to(blank(varying.dtype(), shape_));
    if (problem_.repeat == Repeat::kStoredButOne && stored.size() > 0) change(late_element(stored));
    return stored;
  }

  std::byte* late_element(const Tensor& tensor) {
    return tensor.at(tensor.size() - rng_.log_uniform(tensor.size()));
  }

  Tensor make_mask() {
    const DLDataType dtype = rng_.pick({kBool, kU8});
    Tensor mask = blank(dtype, drop_leading_ones(problem_.varying));
    fill_mask(rng_, mask, problem_.mask);
    if (problem_.repeat == Repeat::kExtentOne) return mask;
    return repeat(mask, [](std::byte* flag) { *flag = *flag == std::byte{0} ? std::byte{1} : std::byte{0}; });
  }

  // Sometimes twice, since the message must name the first.
  void spoil_if_faulty(const Tensor& index, int64_t extent) {
    if (!problem_.faulty || index.size() == 0) return;
    for (int64_t times = rng_.between(1, 2); times > 0; --times) {
      const int64_t value = bad_index(rng_, index.dtype(), extent, problem_.options.index_mode);
      store_integer(index.dtype(), late_element(index), value);
    }
  }

  // What scatter and gather share: `self`, `index`, `dim` and the options.
  Call along_dim() {
    const DLDataType dtype = problem_.index_dtype;
    const int64_t cells = problem_.cells;
    const Tensor varying = blank(dtype, problem_.varying);
    fill_indices(rng_, varying, cells, problem_.indices, problem_.options.index_mode);
    const Tensor index = repeat(varying, [&](std::byte* at) { store_integer(dtype, at, rng_.below(cells)); });
    spoil_if_faulty(index, cells);

    Shape self_shape = enlarge(shape_);
    if (!shape_.empty()) self_shape[problem_.dim] = cells;
    const auto rank = static_cast<int32_t>(std::max<size_t>(shape_.size(), 1));
    return with_options({.op = problem_.op,
                         .inputs = {input(self_shape), index},
                         .out = {},
                         .dim = rng_.chance(0.3) ? problem_.dim - rank : problem_.dim});
  }

  Call with_options(Call call) {
    call.options = problem_.options;
    call.null_options =
        (call.options.reduce | call.options.index_mode | call.options.exclude_self) == 0 && rng_.chance(0.5);
    return call;
  }

  Rng& rng_;
  const Problem& problem_;
  const Shape& shape_;
};

}  // namespace

Call make_call(Rng& rng, const Problem& problem) {
  CallMaker maker(rng, problem);
  switch (problem.op) {
    case Op::kMaskedScatter:
      return maker.masked_scatter();
    case Op::kMaskedSelect:
      return maker.masked_select();
    case Op::kMaskScan:
      return maker.mask_scan();
    case Op::kWhere:
      return maker.where();
    case Op::kBroadcast:
      return maker.broadcast();
    case Op::kConstantPad:
      return maker.constant_pad();
    case Op::kScatter:
      return maker.scatter();
    case Op::kScatterNd:
      return maker.scatter_nd();
    case Op::kGather:
      return maker.gather();
  }
  throw std::invalid_argument("no such op");
}

}  // namespace strew::test
