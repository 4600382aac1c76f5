// What a kernel variant's element type and reduction mean as Halide expressions.
#pragma once

#include <functional>

#include "generators/variants.h"
#include "generators/vars.h"

namespace strew {

// Halves are stored as u16, because Halide's own casts differ between targets on NaN.
Halide::Type storage_type(Element element);

// f32 for halves, i64 for integers (whose mean must not wrap), and otherwise the type itself.
Halide::Type accumulator_type(Element element);

// Narrowing a widened value gives its bits back, NaN payloads included.
Expr widen(Element element, const Expr& stored);
Expr narrow(Element element, const Expr& accumulated);

// Combines accumulators, or elements that are their own.
Expr combine(Reduce reduce, const Expr& cell, const Expr& update);
using Combine = std::function<Expr(const Expr& cell, const Expr& update)>;
Combine combiner(Reduce reduce);
// The same for stored elements, which may be halves in a max or min. `is_scalar` allows branches.
Combine combiner(Element element, Reduce reduce, bool is_scalar);

// GPU atomics take only 32 and 64 bits, and Halide cannot compile an atomic max that looks for NaN. So max
// and min run on integers that order as the elements do, and in which NaN beats every number.
Expr to_atomic(Element element, Reduce reduce, const Expr& stored);
Expr from_atomic(Element element, const Expr& accumulated);

// Integers floor. A count below 2 leaves the bits alone.
Expr mean(const Expr& sum, const Expr& count);
// The same for vector units, which cannot divide integers.
Expr vector_mean(Element element, const Expr& sum, const Expr& count);

}  // namespace strew
