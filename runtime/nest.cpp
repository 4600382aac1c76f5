#include "runtime/nest.h"

#include <algorithm>

namespace strew {

Nest::Nest(const Shape& shape, std::initializer_list<const Tensor*> operands) {
  Loop parts{1, {}};
  int count = 0;
  for (const Tensor* operand : operands) {
    data[count] = operand->data;
    if (operand->width > operand->unit) {
      parts.extent = operand->width >> __builtin_ctz(operand->unit);
      parts.stride[count] = operand->unit;
    }
    ++count;
  }
  if (parts.extent > 1) add(parts);
  for (int from_last = 1; from_last <= shape.rank; ++from_last) {
    const int64_t extent = shape.extent[shape.rank - from_last];
    if (extent == 1) continue;
    Loop& loop = loops[rank++] = {extent, {}};
    count = 0;
    for (const Tensor* operand : operands) {
      loop.stride[count++] = from_last <= operand->rank ? operand->stride[operand->rank - from_last] : 0;
    }
  }
}

Nest& Nest::operator=(const Nest& other) {  // NOLINT(bugprone-unhandled-self-assignment): it is harmless
  rank = other.rank;
  for (int i = 0; i < kMaxOperands; ++i) data[i] = other.data[i];
  for (int i = 0; i < rank; ++i) loops[i] = other.loops[i];
  return *this;
}

int64_t Nest::size() const {
  int64_t size = 1;
  for (int i = 0; i < rank; ++i) size *= loops[i].extent;
  return size;
}

int Nest::longest_from(int first) const {
  const auto shorter = [](const Loop& a, const Loop& b) { return a.extent < b.extent; };
  return static_cast<int>(std::max_element(loops + first, loops + rank, shorter) - loops);
}

void Nest::remove(int loop) {
  for (--rank; loop < rank; ++loop) loops[loop] = loops[loop + 1];
}

void Nest::move_in(int from, int to) {
  for (; from > to; --from) std::swap(loops[from], loops[from - 1]);
}

void Nest::slice(int loop, int64_t first, int64_t count) {
  for (int i = 0; i < kMaxOperands; ++i) data[i] += first * loops[loop].stride[i];
  loops[loop].extent = count;
}

void Nest::merge() {
  int kept = 0;
  for (int i = 0; i < rank; ++i) {
    if (loops[i].extent == 1) continue;
    bool continues = kept > 0;
    for (int j = 0; continues && j < kMaxOperands; ++j) {
      continues = loops[i].stride[j] == loops[kept - 1].stride[j] * loops[kept - 1].extent;
    }
    if (continues) {
      loops[kept - 1].extent *= loops[i].extent;
    } else {
      loops[kept++] = loops[i];
    }
  }
  rank = kept;
}

void Nest::sort_by(int operand) {
  for (int i = 0; i < rank; ++i) {
    if (loops[i].stride[operand] < 0) {
      slice(i, loops[i].extent - 1, loops[i].extent);
      for (int64_t& stride : loops[i].stride) stride = -stride;
    }
    int to = i;
    while (to > 0 && loops[to - 1].stride[operand] > loops[i].stride[operand]) --to;
    move_in(i, to);
  }
}

void Nest::pad_to(int least) {
  while (rank < least) add({1, {}});
}

void Nest::make_dense(int operand, void* memory, int width) {
  data[operand] = static_cast<char*>(memory);
  int64_t stride = width;
  for (int i = 0; i < rank; stride *= loops[i++].extent) loops[i].stride[operand] = stride;
}

void Nest::copy_operand(int to, const Nest& from_nest, int from) {
  data[to] = from_nest.data[from];
  for (int i = 0; i < rank; ++i) loops[i].stride[to] = from_nest.loops[i].stride[from];
}

Limits Limits::for_kernel(const Nest& nest, int loops) {
  Limits limits;
  for (int i = 0; i < nest.rank; ++i) {
    bool fits = i < loops;
    for (const int64_t stride : nest.loops[i].stride) fits = fits && fits_kernel(stride);
    limits.steps[i] = fits ? std::min(nest.loops[i].extent, kMaxKernelExtent) : 1;
  }
  return limits;
}

Limits Limits::for_volume(const Nest& nest, int64_t volume) {
  Limits limits;
  for (int i = 0; i < nest.rank; ++i) {
    limits.steps[i] = std::clamp<int64_t>(volume, 1, nest.loops[i].extent);
    volume /= nest.loops[i].extent;
  }
  return limits;
}

int64_t Limits::count_pieces(const Nest& nest) const {
  int64_t count = 1;
  for (int i = 0; i < nest.rank; ++i) count *= ceil_div(nest.loops[i].extent, steps[i]);
  return count;
}

Pieces::Pieces(const Nest& nest, const Limits& limits) : nest_(nest), limits_(limits), piece_(nest) {
  for (int i = 0; i < nest.rank; ++i) {
    first_[i] = 0;
    piece_.loops[i].extent = std::min(nest.loops[i].extent, limits.steps[i]);
  }
}

void Pieces::move(int loop, int64_t first) {
  piece_.slice(loop, first - first_[loop], std::min(limits_.steps[loop], nest_.loops[loop].extent - first));
  first_[loop] = first;
}

void Pieces::operator++() {
  for (int i = 0; i < nest_.rank; ++i) {
    const int64_t next = first_[i] + limits_.steps[i];
    if (next < nest_.loops[i].extent) return move(i, next);
    if (first_[i] != 0) move(i, 0);
  }
  done_ = true;
}

void Pieces::seek(int64_t piece) {
  for (int i = 0; i < nest_.rank; ++i) {
    const int64_t count = ceil_div(nest_.loops[i].extent, limits_.steps[i]);
    move(i, piece % count * limits_.steps[i]);
    piece /= count;
  }
}

}  // namespace strew
