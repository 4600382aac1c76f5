#include "integrations/python/ops.h"

#include <algorithm>
#include <string>

#include "integrations/python/call.h"
#include "integrations/result_shape.h"

namespace strew::python {
namespace {

struct Choice {
  const char* text;
  int32_t value;
};

constexpr Choice kIndexModes[] = {
    {"error", STREW_INDEX_ERROR}, {"wrap", STREW_INDEX_WRAP}, {"skip", STREW_INDEX_SKIP}};
constexpr Choice kReductions[] = {{"sum", STREW_REDUCE_SUM},
                                  {"prod", STREW_REDUCE_PROD},
                                  {"mean", STREW_REDUCE_MEAN},
                                  {"amax", STREW_REDUCE_MAX},
                                  {"amin", STREW_REDUCE_MIN}};
// torch.scatter has its own words for two of them.
constexpr Choice kScatterReductions[] = {{"add", STREW_REDUCE_SUM}, {"multiply", STREW_REDUCE_PROD}};

int32_t choose(const Argument& word, std::span<const Choice> choices) {
  PyObject* given = word.object.ptr();
  for (const auto [text, value] : choices) {
    if (PyUnicode_Check(given) && PyUnicode_CompareWithASCIIString(given, text) == 0) return value;
  }
  std::string valid;
  for (const Choice& choice : choices) valid.append(valid.empty() ? "'" : ", '").append(choice.text) += "'";
  word.refuse(PyExc_ValueError, "is %R, but must be one of %s", given, valid.c_str());
}

int32_t read_index_mode(const Call& call, handle index_mode) {
  return choose(call.argument("index_mode", index_mode), kIndexModes);
}

strew_scatter_options options(const Call& call, int32_t reduce, bool include_self, handle index_mode) {
  return {reduce, read_index_mode(call, index_mode), !include_self, {}};
}

int32_t read_reduce_or_none(const Call& call, handle reduce, std::span<const Choice> choices) {
  return reduce.is_none() ? STREW_REDUCE_NONE : choose(call.argument("reduce", reduce), choices);
}

nb::object scatter_along(const Call& call, handle given_self, int32_t dim, handle given_index,
                         handle given_src, handle given_out, const strew_scatter_options& options,
                         const char* src_name = "src") {
  const Array self = call.input("self", given_self), index = call.input("index", given_index);
  const Array src = call.value(src_name, given_src, self);
  Array out = call.output(given_out, self, self.shape());
  check(run(strew_scatter, self, dim, index, src, &options, out));
  return out.object();
}

// Whether the dims of `array` lie in memory in another order than row-major, as in channels-last.
bool is_permuted(const Array& array) {
  const DLTensor& tensor = *array.tensor();
  int64_t outer = INT64_MAX;
  for (int i = 0; i < tensor.ndim && tensor.strides != nullptr; ++i) {
    if (tensor.shape[i] == 1 || tensor.strides[i] == 0) continue;
    if (std::abs(tensor.strides[i]) > outer) return true;
    outer = std::abs(tensor.strides[i]);
  }
  return false;
}

}  // namespace

nb::object masked_scatter(handle given_self, handle given_mask, handle given_source, handle given_out) {
  const Call call("masked_scatter");
  const Array self = call.input("self", given_self), mask = call.input("mask", given_mask);
  const Array source = call.input("source", given_source);
  Array out = call.output(given_out, self, ResultShape({self.tensor(), mask.tensor()}).extents());
  check(run(strew_masked_scatter, self, mask, source, out));
  return out.object();
}

nb::object masked_select(handle given_self, handle given_mask, handle given_out) {
  const Call call("masked_select");
  const Array self = call.input("self", given_self), mask = call.input("mask", given_mask);
  Selection selection;
  if (given_out.is_none()) {
    const auto count = [&](strew_context* context, const DLTensor* data, const DLTensor* selector) {
      return selection.count(context, data, selector);
    };
    check(run(count, self, mask));
  }
  Array out = call.output(given_out, self, selection.extents());
  if (!selection.deliver(*out.tensor()))
    check(run(strew_masked_select, self, mask, out, selection.counter()));
  if (given_out.is_none()) return out.object();
  return out.object()[nb::slice(selection.extents()[0])];
}

nb::object masked_fill(handle given_self, handle given_mask, handle given_value, handle given_out) {
  const Call call("masked_fill");
  const Array self = call.input("self", given_self), mask = call.input("mask", given_mask);
  const Array value = call.value("value", given_value, self);
  if (!value.shape().empty()) {
    call.argument("value", given_value)
        .refuse(PyExc_ValueError, "has rank %d, but must be a number or 0-d", value.tensor()->ndim);
  }
  Array out = call.output(given_out, self, ResultShape({self.tensor(), mask.tensor()}).extents());
  check(run(strew_where, mask, value, self, out));
  return out.object();
}

nb::object mask_scan(handle given_mask, handle given_out) {
  const Call call("mask_scan");
  const Array mask = call.input("mask", given_mask);
  Array out = given_out.is_none() ? call.new_output(mask.framework().empty_i64(mask.shape()))
                                  : call.output(given_out);
  check(run(strew_mask_scan, mask, out));
  return out.object();
}

nb::object where(handle given_condition, handle given_self, handle given_other, handle given_out) {
  const Call call("where");
  const Array condition = call.input("condition", given_condition);
  const bool self_is_array = !is_number(given_self);
  if (!self_is_array && is_number(given_other)) {
    call.argument("self", given_self)
        .refuse(PyExc_TypeError, "and other are both numbers: make one a 0-d array, to give the dtype");
  }
  const Array data = self_is_array ? call.input("self", given_self) : call.input("other", given_other);
  const Array rest =
      self_is_array ? call.value("other", given_other, data) : call.value("self", given_self, data);
  const ResultShape shape({condition.tensor(), data.tensor(), rest.tensor()});
  const bool keeps_layout =
      given_out.is_none() && is_permuted(data) && std::ranges::equal(data.shape(), shape.extents());
  Array out = keeps_layout ? call.new_output(data.framework().empty_like(data.object()))
                           : call.output(given_out, data, shape.extents());
  check(run(strew_where, condition, self_is_array ? data : rest, self_is_array ? rest : data, out));
  return out.object();
}

nb::object broadcast(handle given_self, const Integers& size, handle given_out) {
  const Call call("broadcast");
  const Array self = call.input("self", given_self);
  Integers shape = size;
  const int64_t added = std::ssize(shape) - std::ssize(self.shape());
  for (int64_t i = 0; i < std::ssize(shape); ++i) {
    if (shape[i] == -1 && i >= added) shape[i] = self.shape()[i - added];
    if (shape[i] >= 0) continue;
    call.argument("size", {})
        .refuse(PyExc_ValueError, "is %R, but only dims that self has may be -1, and none less",
                to_tuple(size).ptr());
  }
  Array out = call.output(given_out, self, shape);
  if (!std::ranges::equal(out.shape(), shape)) {
    call.argument("out", given_out)
        .refuse(PyExc_ValueError, "has shape %R, but must have shape %R", to_tuple(out.shape()).ptr(),
                to_tuple(shape).ptr());
  }
  check(run(strew_broadcast, self, out));
  return out.object();
}

nb::object constant_pad(handle given_self, const Integers& pad, handle given_value, handle given_out) {
  const Call call("constant_pad");
  const Array self = call.input("self", given_self), value = call.value("value", given_value, self);
  Array out = call.output(given_out, self, ResultShape(self.tensor(), pad).extents());
  check(run(strew_constant_pad, self, pad.data(), saturate(std::ssize(pad)), value, out));
  return out.object();
}

nb::object scatter(handle self, int32_t dim, handle index, handle src, handle out, handle value,
                   handle reduce, handle index_mode) {
  const Call call("scatter");
  if (src.is_none() == value.is_none())
    call.argument("src", src).refuse(PyExc_TypeError, "or value is needed, but not both");
  if (!value.is_none() && !is_number(value) && !call.input("value", value).shape().empty())
    call.argument("value", value).refuse(PyExc_TypeError, "must be a number or 0-d: pass an array as src");
  const auto how = options(call, read_reduce_or_none(call, reduce, kScatterReductions), true, index_mode);
  return src.is_none() ? scatter_along(call, self, dim, index, value, out, how, "value")
                       : scatter_along(call, self, dim, index, src, out, how);
}

nb::object scatter_add(handle self, int32_t dim, handle index, handle src, handle out, handle index_mode) {
  const Call call("scatter_add");
  return scatter_along(call, self, dim, index, src, out, options(call, STREW_REDUCE_SUM, true, index_mode));
}

nb::object scatter_reduce(handle self, int32_t dim, handle index, handle src, handle reduce, handle out,
                          bool include_self, handle index_mode) {
  const Call call("scatter_reduce");
  const int32_t reduction = choose(call.argument("reduce", reduce), kReductions);
  return scatter_along(call, self, dim, index, src, out, options(call, reduction, include_self, index_mode));
}

nb::object scatter_nd(handle given_self, handle given_indices, handle given_updates, handle given_out,
                      handle reduce, bool include_self, handle index_mode) {
  const Call call("scatter_nd");
  const auto how = options(call, read_reduce_or_none(call, reduce, kReductions), include_self, index_mode);
  const Array self = call.input("self", given_self), indices = call.input("indices", given_indices);
  const Array updates = call.value("updates", given_updates, self);
  Array out = call.output(given_out, self, self.shape());
  check(run(strew_scatter_nd, self, indices, updates, &how, out));
  return out.object();
}

nb::object gather(handle given_self, int32_t dim, handle given_index, handle given_out, handle index_mode) {
  const Call call("gather");
  const int32_t mode = read_index_mode(call, index_mode);
  const Array self = call.input("self", given_self), index = call.input("index", given_index);
  Array out = call.output(given_out, self, index.shape());
  check(run(strew_gather, self, dim, index, mode, out));
  return out.object();
}

}  // namespace strew::python
