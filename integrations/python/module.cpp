#include <nanobind/stl/vector.h>

#include "integrations/python/call.h"
#include "integrations/python/ops.h"

using namespace strew::python;
using namespace nb::literals;

NB_MODULE(_strew, module) {
  const auto out = "out"_a = nb::none();
  const auto reduce = "reduce"_a = nb::none();
  const auto include_self = "include_self"_a = true;
  const auto index_mode = "index_mode"_a = nb::str("error");

  module.def("masked_scatter", masked_scatter, "self"_a, "mask"_a, "source"_a, nb::kw_only(), out,
             "The k-th true position of mask takes the k-th element of source, and the others take self.");
  module.def(
      "masked_select", masked_select, "self"_a, "mask"_a, nb::kw_only(), out,
      "The elements of self at true positions. A 1-D out may be longer: its filled front is returned.");
  module.def("masked_fill", masked_fill, "self"_a, "mask"_a, "value"_a, nb::kw_only(), out,
             "value at true positions, and self at the others.");
  module.def("mask_scan", mask_scan, "mask"_a, nb::kw_only(), out,
             "The inclusive count of true positions in row-major order, as int64 or into an int32 out.");

  module.def("where", where, "condition"_a, "self"_a, "other"_a, nb::kw_only(), out,
             "self where condition is true, and other elsewhere. One of the two may be a number.");
  module.def("broadcast", broadcast, "self"_a, "size"_a, nb::kw_only(), out,
             "A copy of self, broadcast to size. An extent of -1 keeps that of self.");
  module.def("constant_pad", constant_pad, "self"_a, "pad"_a, "value"_a = 0, nb::kw_only(), out,
             "Pads self by (before, after) pairs, from the last dim. Negative pads crop.");

  module.def("scatter", scatter, "self"_a, "dim"_a, "index"_a, "src"_a = nb::none(), nb::kw_only(), out,
             "value"_a = nb::none(), reduce, index_mode,
             "torch.scatter. Among duplicate indices the last wins, unless reduce is 'add' or 'multiply'.");
  module.def("scatter_add", scatter_add, "self"_a, "dim"_a, "index"_a, "src"_a, nb::kw_only(), out,
             index_mode, "torch.scatter_add.");
  module.def("scatter_reduce", scatter_reduce, "self"_a, "dim"_a, "index"_a, "src"_a, "reduce"_a,
             nb::kw_only(), out, include_self, index_mode,
             "torch.scatter_reduce. reduce is 'sum', 'prod', 'mean', 'amax' or 'amin'.");
  module.def("scatter_nd", scatter_nd, "self"_a, "indices"_a, "updates"_a, nb::kw_only(), out, reduce,
             include_self, index_mode, "ONNX's ScatterND, with the reductions of scatter_reduce.");
  module.def("gather", gather, "self"_a, "dim"_a, "index"_a, nb::kw_only(), out, index_mode, "torch.gather.");

  module.def(
      "set_num_threads", set_num_threads, "threads"_a,
      "Sets the most threads that one call uses. 0, the default, means the CPUs the process is allowed.");
  module.def("get_num_threads", get_num_threads, "The last value given to set_num_threads.");
  module.def("isa", strew_isa, "The instruction set in use: 'avx512', 'avx2', 'baseline', 'neon' or 'none'.");
  module.attr("__version__") = strew_version();
}
