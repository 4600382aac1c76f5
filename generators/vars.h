#pragma once

#include <Halide.h>

namespace strew {

using Halide::Expr;
using Halide::Func;
using Halide::ImageParam;
using Halide::OutputImageParam;
using Halide::RDom;
using Halide::RVar;
using Halide::Var;

// A tensor's coordinates, innermost first.
inline const Var x("x"), y("y"), z("z");

// The masked ops cut row-major order into tiles, tiles into groups, and groups into lanes.
inline const Var lane("lane"), group("group"), tile("tile");

}  // namespace strew
