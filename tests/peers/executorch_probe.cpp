// Calls a stock kernel or one of strew's, boxed, as ExecuTorch's interpreter does.
#include <executorch/extension/memory_allocator/malloc_memory_allocator.h>
#include <executorch/runtime/platform/runtime.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>
#include <strew/executorch.h>

#include <bit>
#include <chrono>
#include <deque>
#include <optional>
#include <utility>

namespace {

namespace nb = nanobind;
namespace aten = executorch::aten;
namespace runtime = executorch::runtime;
using runtime::EValue;

// Memory that Python owns, as an ExecuTorch tensor.
struct Tensor {
  Tensor(uintptr_t address, int8_t type, std::vector<int32_t> given_sizes, std::vector<uint8_t> given_order,
         bool resizable)
      : sizes(std::move(given_sizes)),
        strides(sizes.size()),
        order(std::move(given_order)),
        impl(aten::ScalarType{type}, std::ssize(sizes), sizes.data(), std::bit_cast<void*>(address),
             order.data(), strides.data(),
             resizable ? runtime::TensorShapeDynamism::DYNAMIC_BOUND : runtime::TensorShapeDynamism::STATIC) {
    int32_t stride = 1;
    for (size_t i = sizes.size(); i-- > 0; stride *= std::max(sizes[order[i]], 1)) strides[order[i]] = stride;
  }

  std::vector<int32_t> sizes, strides;
  std::vector<uint8_t> order;
  aten::TensorImpl impl;
};

class Stack {
 public:
  explicit Stack(const nb::list& arguments) {
    for (const nb::handle argument : arguments) pointers_.push_back(&values_.emplace_back(box(argument)));
    pointers_.push_back(pointers_.back());  // the returned value is `out`
  }

  runtime::Span<EValue*> span() { return {pointers_.data(), pointers_.size()}; }

 private:
  EValue box(nb::handle argument) {
    if (nb::isinstance<Tensor>(argument)) return aten::Tensor(&nb::cast<Tensor&>(argument).impl);
    if (nb::isinstance<nb::bool_>(argument)) return nb::cast<bool>(argument);
    if (nb::isinstance<nb::int_>(argument)) return nb::cast<int64_t>(argument);
    if (nb::isinstance<nb::float_>(argument)) return nb::cast<double>(argument);
    // No kernel here takes two lists.
    integers_ = nb::cast<std::vector<int64_t>>(argument);
    for (const int64_t integer : integers_) items_.push_back(&values_.emplace_back(integer));
    const auto size = static_cast<int>(integers_.size());
    items_.reserve(1);  // a list's pointers may not be NULL
    integers_.reserve(1);
    return &list_.emplace(items_.data(), integers_.data(), size);
  }

  std::deque<EValue> values_;
  std::vector<EValue*> pointers_, items_;
  std::vector<int64_t> integers_;
  std::optional<runtime::BoxedEvalueList<int64_t>> list_;
};

// Returns the name of the error, and the seconds that each of `calls` calls took.
nb::tuple run(const char* name, bool use_strew, const nb::list& arguments, int calls, bool has_temp_memory) {
  const auto& ours = strew::et::kernels();
  const auto kernel = use_strew ? runtime::get_op_function_from_registry(name, {}, {ours.data(), ours.size()})
                                : runtime::get_op_function_from_registry(name);
  if (!kernel.ok()) throw nb::key_error(name);
  Stack stack(arguments);
  executorch::extension::MallocMemoryAllocator temp;
  runtime::KernelRuntimeContext context(nullptr, has_temp_memory ? &temp : nullptr);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i, temp.reset()) (*kernel)(context, stack.span());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return nb::make_tuple(runtime::to_string(context.failure_state()), elapsed.count() / calls);
}

}  // namespace

NB_MODULE(executorch_probe, module) {
  runtime::runtime_init();
  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<uintptr_t, int8_t, std::vector<int32_t>, std::vector<uint8_t>, bool>())
      .def_ro("sizes", &Tensor::sizes)
      .def_ro("strides", &Tensor::strides);
  module.def("run", run);
  module.def("strew_kernels", [] {
    nb::list names;
    for (const runtime::Kernel& kernel : strew::et::kernels()) names.append(kernel.name_);
    return names;
  });
}
