// The few things strew needs that Halide's front end has no word for.
#pragma once

#include "generators/vars.h"

namespace strew {

inline bool is_constant(const Expr& value) { return Halide::Internal::is_const(value); }
inline int constant_value(const Expr& constant) {
  return static_cast<int>(Halide::Internal::as_const_int(constant).value());
}

// A select that evaluates only the side it takes.
inline Expr branch(const Expr& condition, const Expr& if_true, const Expr& if_false) {
  using Halide::Internal::Call;
  return Call::make(if_true.type(), Call::if_then_else, {condition, if_true, if_false}, Call::PureIntrinsic);
}

// `condition`, laid out as the path that does not jump. Halide's likely() only partitions loops. LLVM
// would lose the hint from `!= 0`, which Halide emits as a negation.
inline Expr usually(const Expr& condition) {
  using Halide::Internal::Call;
  return Call::make(Halide::Int(32), "llvm.expect.i32", {Halide::cast<int32_t>(condition), 1},
                    Call::PureExtern) == 1;
}

// `value`, unless `condition` is false: then the kernel returns 1 at once. Halide's own require() would
// format a message, for which it needs the Halide runtime.
inline Expr or_stop(const Expr& condition, const Expr& value) {
  using Halide::Internal::Call;
  return Call::make(value.type(), Call::require, {condition, value, 1}, Call::Intrinsic);
}

// The address of an element, which need not exist. Strides are in elements.
inline Expr address_of(const Halide::OutputImageParam& buffer, const std::vector<Expr>& coordinates) {
  using Halide::cast;
  const Expr host = Halide::Internal::Variable::make(Halide::Handle(), buffer.name(), buffer.parameter());
  Expr offset = cast<int64_t>(0);
  for (int i = 0; i < static_cast<int>(coordinates.size()); ++i) {
    const Expr fixed_stride = buffer.parameter().stride_constraint(i);
    offset +=
        cast<int64_t>(coordinates[i]) * (fixed_stride.defined() ? fixed_stride : buffer.dim(i).stride());
  }
  return Halide::reinterpret<uint64_t>(host) + cast<uint64_t>(offset * buffer.type().bytes());
}

// `value`, once `effect` has been evaluated.
inline Expr after(const Expr& effect, const Expr& value) {
  using Halide::Internal::Call;
  return Call::make(value.type(), Call::return_second, {effect, value}, Call::PureIntrinsic);
}

// `value`, after prefetching the line at a scalar `address` when `wanted`. Func::prefetch cannot follow an
// index, and its hint is non-temporal, which evicts data that the next op needs.
inline Expr prefetching(const Expr& address, const Expr& value, const Expr& wanted = Expr(1) == 1) {
  using Halide::Internal::Call;
  const int read = 0, all_levels = 3, data_cache = 1;
  const Expr hint = Call::make(Halide::Int(32), "llvm.prefetch.p0",
                               {Halide::reinterpret(Halide::Handle(), address), read, all_levels, data_cache},
                               Call::Extern);
  return after(branch(wanted, after(hint, 0), 0), value);
}

}  // namespace strew
