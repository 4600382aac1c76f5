// Passes that only the GPU kernels add to the end of Halide's lowering.
#pragma once

#include <Halide.h>

namespace strew {

// Vectorising a branch() broadcasts its condition, which Halide's OpenCL back end cannot compile.
void keep_branches_scalar(Halide::Pipeline pipeline);

// Halide uses the hardware's atomic add only if an update's load and store have the very same index, but it
// gives each a name of its own. Its fallback, a compare-and-swap loop, can lose a term of a float sum.
void expose_atomic_adds(Halide::Pipeline pipeline);

// Negating a vector of bools becomes a widening subtraction, which Halide's OpenCL back end gets wrong.
void widen_bools_by_casts(Halide::Pipeline pipeline);

// Moves each division that is the same for all threads out of a GPU kernel. Halide's own hoisting stops at
// any subexpression that it has named inside the kernel.
void divide_on_host(Halide::Pipeline pipeline);

// For CUDA: makes an atomic max or min of signed integers one instruction, where Halide has a
// compare-and-swap loop.
void use_atomic_extremes(Halide::Pipeline pipeline);

}  // namespace strew
