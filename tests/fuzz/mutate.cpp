#include "fuzz/mutate.h"

#include "fuzz/claims.h"

namespace strew::test {
namespace {

// Arithmetic on hostile numbers wraps.
int64_t plus(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }
int64_t times(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) * b); }

class Mutator {
 public:
  Mutator(FuzzedDataProvider& input, Call& call)
      : input_(input), call_(call), tensor_(call.tensor(below(call.tensors().size()))) {}

  void mutate() {
    using Edit = void (Mutator::*)();
    static constexpr Edit kEdits[] = {
        &Mutator::set_stride,   &Mutator::set_extent, &Mutator::set_every_extent, &Mutator::add_dims,
        &Mutator::drop_dim,     &Mutator::flip,       &Mutator::overlap_out,      &Mutator::alias_input,
        &Mutator::set_dtype,    &Mutator::set_index,  &Mutator::set_pad,          &Mutator::set_option,
        &Mutator::drop_strides, &Mutator::set_field};
    (this->*input_.PickValueInArray(kEdits))();
  }

 private:
  size_t below(size_t limit) { return input_.ConsumeIntegralInRange<size_t>(0, limit - 1); }
  int64_t small() { return input_.ConsumeIntegralInRange<int64_t>(-4, 4); }

  // Close to `old`, to zero, or to a power of two of either sign.
  int64_t number(int64_t old) {
    const size_t kind = below(6);
    const auto power = static_cast<int64_t>(uint64_t{1} << below(64));
    return kind == 0 ? 0
                     : plus(std::array<int64_t, 6>{0, old, 0, power, power, times(power, -1)}[kind], small());
  }

  void set_stride() {
    Shape strides = tensor_.strides();
    if (strides.empty()) return;
    int64_t& stride = strides[below(strides.size())];
    stride = number(strides[below(strides.size())]);
    tensor_ = tensor_.view(tensor_.shape(), strides);
  }

  // A dim that grows repeats its data, so that it stays within its memory.
  static void resize(Tensor& tensor, size_t from_last, int64_t extent) {
    Shape shape = tensor.shape(), strides = tensor.strides();
    if (from_last >= shape.size()) return;
    const size_t dim = shape.size() - 1 - from_last;
    if (extent > shape[dim]) strides[dim] = 0;
    shape[dim] = extent;
    tensor = tensor.view(shape, strides);
  }

  void set_extent() {
    const Shape shape = tensor_.shape();
    if (shape.empty()) return;
    const size_t from_last = below(shape.size());
    resize(tensor_, from_last, number(shape[shape.size() - 1 - from_last]));
  }

  void set_every_extent() {
    const size_t from_last = below(4);
    const int64_t extent = number(1);
    for (Tensor& tensor : call_.inputs) resize(tensor, from_last, extent);
    resize(call_.out, from_last, extent);
  }

  void add_dims() {
    const size_t count = 1 + below(input_.ConsumeBool() ? 2 : STREW_MAX_RANK + 1);
    const Shape extents(count, input_.ConsumeBool() ? 1 : number(1)), strides(count, number(0));
    const auto add = [&](Tensor& tensor) {
      tensor = tensor.view(concatenate(extents, tensor.shape()), concatenate(strides, tensor.strides()));
    };
    if (input_.ConsumeBool()) return add(tensor_);
    for (Tensor& tensor : call_.inputs) {
      if (!tensor.shape().empty()) add(tensor);
    }
    if (call_.op != Op::kMaskedSelect) add(call_.out);
    if (call_.dim >= 0) call_.dim = static_cast<int32_t>(plus(call_.dim, std::ssize(extents)));
  }

  void drop_dim() {
    const Shape &shape = tensor_.shape(), &strides = tensor_.strides();
    if (!shape.empty())
      tensor_ = tensor_.view({shape.begin() + 1, shape.end()}, {strides.begin() + 1, strides.end()});
  }

  void flip() {
    if (!tensor_.shape().empty() && claim_of(tensor_) == Claim::kInside)
      tensor_ = tensor_.flip(below(tensor_.shape().size()));
  }

  // Puts `guest` in the memory of `host`.
  void move(Tensor& guest, const Tensor& host) {
    const DLDataType dtype = guest.dtype();
    const bool same_layout = guest.shape().size() == host.shape().size() && input_.ConsumeBool();
    guest = host.view(guest.shape(), same_layout ? host.strides() : guest.strides(),
                      times(small(), 1 << below(8)));
    guest.get()->dtype = dtype;
  }

  void overlap_out() { move(call_.out, call_.inputs[below(call_.inputs.size())]); }
  void alias_input() { move(call_.inputs[below(call_.inputs.size())], call_.out); }

  void set_dtype() {
    const DLDataType old = tensor_.dtype();
    const DLDataType dtype{
        static_cast<uint8_t>(below(20)),
        input_.ConsumeBool() ? static_cast<uint8_t>(1 << below(8)) : input_.ConsumeIntegral<uint8_t>(),
        input_.PickValueInArray<uint16_t>({1, 1, 1, 1, 0, 2, 3, 4, 8, 16, 65535})};
    for (const Tensor& tensor : call_.tensors()) {
      if (std::memcmp(&tensor.get()->dtype, &old, sizeof old) == 0) tensor.get()->dtype = dtype;
    }
  }

  void set_index() {
    if (!is_indexed(call_.op)) return;
    const Tensor& index = call_.inputs[1];
    if (claim_of(index) != Claim::kInside || index.size() == 0) return;
    const int64_t value = number(call_.inputs[0].shape().empty() ? 1 : call_.inputs[0].shape()[0]);
    std::memcpy(index.at(static_cast<int64_t>(below(index.size()))), &value,
                std::min<size_t>(width_of(index.dtype()), sizeof value));
  }

  // Either `out` follows the new pad, or the opposite pad makes up for it.
  void set_pad() {
    Shape& pads = call_.pads;
    if (pads.empty() || below(8) == 0) return pads.resize(below(2 * STREW_MAX_RANK + 3));
    const size_t at = below(pads.size());
    const int64_t change = number(0);
    pads[at] = plus(pads[at], change);
    const Shape& shape = call_.out.shape();
    if ((at ^ 1) < pads.size() && input_.ConsumeBool()) {
      pads[at ^ 1] = plus(pads[at ^ 1], times(change, -1));
    } else if (at / 2 < shape.size()) {
      resize(call_.out, at / 2, plus(shape[shape.size() - 1 - at / 2], change));
    }
  }

  void set_option() {
    strew_scatter_options& options = call_.options;
    int32_t& field = *input_.PickValueInArray({&call_.dim, &options.reduce, &options.index_mode,
                                               &options.exclude_self, &options.reserved[below(5)]});
    field = static_cast<int32_t>(number(field));
    call_.null_options = false;
  }

  void drop_strides() {
    const Shape& shape = tensor_.shape();
    Shape strides(shape.size(), 1);
    for (size_t d = shape.size(); d > 1; --d) strides[d - 2] = times(strides[d - 1], shape[d - 1]);
    tensor_ = tensor_.view(shape, strides);
    tensor_.get()->strides = nullptr;
  }

  void set_field() {
    DLTensor& descriptor = *tensor_.get();
    switch (below(4)) {
      case 0:
        descriptor.byte_offset += number(0);
        break;
      case 1:
        descriptor.data = nullptr;
        break;
      case 2:
        descriptor.shape = nullptr;
        break;
      default:
        descriptor.device = {input_.PickValueInArray({kDLCPU, kDLCUDAHost, kDLOpenCL}),
                             static_cast<int32_t>(small())};
    }
  }

  FuzzedDataProvider& input_;
  Call& call_;
  Tensor& tensor_;
};

}  // namespace

void mutate(FuzzedDataProvider& input, Call& call) { Mutator(input, call).mutate(); }

}  // namespace strew::test
