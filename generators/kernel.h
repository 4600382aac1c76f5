#pragma once

#include <map>
#include <string>

#include "generators/elements.h"
#include "generators/intrinsics.h"
#include "generators/lowering.h"
#include "generators/stages.h"
#include "schedules/schedules.h"

namespace strew {

// What every generator shares: the parameters that name a variant, and the tuned values for its target.
template <class Derived>
class Kernel : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<Element> type{"type",
                                       Element::u8,
                                       {{"u8", Element::u8},
                                        {"u16", Element::u16},
                                        {"u32", Element::u32},
                                        {"u64", Element::u64},
                                        {"i8", Element::i8},
                                        {"i16", Element::i16},
                                        {"i32", Element::i32},
                                        {"i64", Element::i64},
                                        {"f16", Element::f16},
                                        {"bf16", Element::bf16},
                                        {"f32", Element::f32},
                                        {"f64", Element::f64}}};
  Halide::GeneratorParam<Reduce> reduce{"reduce",
                                        Reduce::none,
                                        {{"none", Reduce::none},
                                         {"sum", Reduce::sum},
                                         {"prod", Reduce::prod},
                                         {"max", Reduce::max},
                                         {"min", Reduce::min}}};
  // "name:value,name:value", as strew_generator_params() writes it from a tuning table.
  Halide::GeneratorParam<std::string> tuning{"tuning", ""};

  // Whether the kernel checks its buffers' types and bounds, for which it needs the Halide runtime.
  Halide::GeneratorParam<bool> checked{"checked", true};

 protected:
  Tuning tuned() const { return Tuning(tuning); }
  Halide::Type storage() const { return storage_type(type); }

  template <class... Buffers>
  static void set_types(Halide::Type element, Buffers&... buffers) {
    (buffers.set_type(element), ...);
  }

  // Coordinates start at zero, which saves each call the arithmetic on mins.
  template <class... Buffers>
  static void start_at_zero(Buffers&... buffers) {
    const auto fix = [](auto& buffer) {
      for (int i = 0; i < buffer.dimensions(); ++i) buffer.dim(i).set_min(0);
    };
    (fix(buffers), ...);
  }

  template <class... Buffers>
  static void allow_any_strides(Buffers&... buffers) {
    (buffers.dim(0).set_stride(Expr()), ...);
  }

  template <class Pipeline>
  void apply_schedule(Pipeline pipeline) {
    expand_sums_of_four(this->get_pipeline());
    if (!this->get_target().has_gpu_feature()) share_strided_offsets(this->get_pipeline());
    if (!checked) drop_argument_checks(this->get_pipeline());
    if (!this->using_autoscheduler()) schedule_pipeline(pipeline, tuned());
  }
};

// Makes `out` keep its contents, except where updates write.
inline void leave_undefined(const Func& out, int dimensions, Halide::Type type) {
  const std::vector<Var> all{x, y, z, Var("w"), Var("u"), Var("v")};
  out(std::vector<Var>(all.begin(), all.begin() + dimensions)) = Halide::undef(type);
}

// Writes `value` at `coordinates`, which range over an RDom, and leaves every other element as it is.
inline void write_at(const Func& out, const std::vector<Expr>& coordinates, const Expr& value) {
  leave_undefined(out, static_cast<int>(coordinates.size()), value.type());
  out(coordinates) = value;
}

}  // namespace strew
