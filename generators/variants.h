// What tells one variant of a kernel from another, for the generators and the runtime alike.
#pragma once

namespace strew {

enum class Element { u8, u16, u32, u64, i8, i16, i32, i64, f16, bf16, f32, f64 };
constexpr int kElementCount = 12;

// A mean is a sum and then a division.
enum class Reduce { none, sum, prod, max, min };
constexpr int kReduceCount = 5;

}  // namespace strew
