#include "runtime/nest.h"

#include <algorithm>

namespace strew {
namespace {

bool continues(const Loop& inner, const Loop& outer) {
#pragma GCC unroll 4
  for (int i = 0; i < kMaxOperands; ++i) {
    if (outer.stride[i] != inner.stride[i] * inner.extent) return false;
  }
  return true;
}

bool strides_fit_kernel(const Loop& loop) {
#pragma GCC unroll 4
  for (const int64_t stride : loop.stride) {
    if (!fits_kernel(stride)) return false;
  }
  return true;
}

}  // namespace

int Nest::longest_from(int first) const {
  const auto shorter = [](const Loop& a, const Loop& b) { return a.extent < b.extent; };
  return static_cast<int>(std::max_element(loops + first, loops + rank, shorter) - loops);
}

void Nest::remove(int loop) {
  for (--rank; loop < rank; ++loop) loops[loop] = loops[loop + 1];
}

void Nest::move_in(int from, int to) {
  const Loop moved = loops[from];
  for (; from > to; --from) loops[from] = loops[from - 1];
  loops[from] = moved;
}

void Nest::merge() {
  Loop* end = loops;
  for (const Loop* loop = loops; loop != loops + rank; ++loop) {
    if (loop->extent == 1) continue;
    if (end != loops && continues(end[-1], *loop)) {
      end[-1].extent *= loop->extent;
    } else {
      *end++ = *loop;
    }
  }
  rank = static_cast<int>(end - loops);
}

void Nest::sort_by(int operand) {
  for (int i = 0; i < rank; ++i) {
    if (loops[i].stride[operand] < 0) {
      slice(i, loops[i].extent - 1, loops[i].extent);
      for (int64_t& stride : loops[i].stride) stride = -stride;
    }
    int to = i;
    while (to > 0 && loops[to - 1].stride[operand] > loops[i].stride[operand]) --to;
    if (to != i) move_in(i, to);
  }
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
    const Loop& loop = nest.loops[i];
    const bool repeats = loop.extent > 1 && i < loops && strides_fit_kernel(loop);
    limits.steps[i] = repeats ? std::min(loop.extent, kMaxKernelExtent) : 1;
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

void Pieces::cut() {
  piece_ = nest_;
  current_ = &piece_;
  for (int i = 0; i < nest_.rank; ++i) {
    first_[i] = 0;
    piece_.loops[i].extent = std::min(nest_.loops[i].extent, limits_.steps[i]);
  }
}

void Pieces::move(int loop, int64_t first) {
  piece_.slice(loop, first - first_[loop], std::min(limits_.steps[loop], nest_.loops[loop].extent - first));
  first_[loop] = first;
}

bool Pieces::advance() {
  for (int i = 0; i < nest_.rank; ++i) {
    const int64_t next = first_[i] + limits_.steps[i];
    if (next < nest_.loops[i].extent) {
      move(i, next);
      return true;
    }
    if (first_[i] != 0) move(i, 0);
  }
  return false;
}

void Pieces::seek(int64_t piece) {
  for (int i = 0; i < nest_.rank && !is_whole(); ++i) {
    const int64_t count = ceil_div(nest_.loops[i].extent, limits_.steps[i]);
    move(i, piece % count * limits_.steps[i]);
    piece /= count;
  }
}

}  // namespace strew
