#pragma once

#include "runtime/call.h"
#include "runtime/nest.h"

namespace strew::cpu {

// The operands of a copy.
enum : int { kTo, kFrom };

// Copies between any strides, on this thread.
void copy(Nest nest, int width);
// The same, on as many threads as pay.
void copy(const Call& call, Nest nest, int width);

// Copies one operand between two nests of the same loops. Where `to` repeats an element, so must `from`.
void copy_between(const Nest& to, const Nest& from, int operand, int width);

void fill(void* memory, int64_t count, const void* value, int width);

}  // namespace strew::cpu
