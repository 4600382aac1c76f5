#include "runtime/cpu/copy.h"

#include <cstring>

#include "runtime/backend.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cpu/strided_copy.h"

namespace strew::cpu {
namespace {

// From here the C library's copy and fill win: they can skip reading the lines that they overwrite.
constexpr int64_t kLongRowBytes = 16384;
// Up to here, a plan costs more than it saves.
constexpr int64_t kUnplannedElements = 128;

}  // namespace

void copy(Nest nest, int width) {
  if (nest.rank > 1 || (nest.rank == 1 && nest.loops[0].stride[kTo] < 0)) {
    nest.sort_by(kTo);
    nest.merge();
  }
  if (nest.rank == 0) return static_cast<void>(std::memcpy(nest.data[kTo], nest.data[kFrom], width));
  const int64_t row = nest.loops[0].extent * width;
  if (is_dense(nest.loops[0], width) && (nest.rank == 1 || row >= kLongRowBytes)) {
    if (nest.rank == 1) return static_cast<void>(std::memcpy(nest.data[kTo], nest.data[kFrom], row));
    nest.remove(0);
    const Limits one_row = Limits::for_volume(nest, 1);
    for (Pieces at(nest, one_row); at; ++at) std::memcpy(at->data[kTo], at->data[kFrom], row);
    return;
  }
  const char* value = nest.data[kFrom];
  if (row >= kLongRowBytes && nest.rank == 1 && nest.loops[0].stride[kTo] == width &&
      nest.loops[0].stride[kFrom] == 0 && std::memcmp(value, value + 1, width - 1) == 0) {
    return static_cast<void>(std::memset(nest.data[kTo], *value, row));
  }
  if (nest.rank > 1 && nest.size() > kUnplannedElements) return copy_by_plan(nest, width);
  for_each_box(nest, [&](const Nest& box) { copy_box(box, width); });
}

void copy(const Call& call, Nest nest, int width) {
  const Team team(call, traffic(nest.size(), 2 * width));
  if (team.tasks() == 1) return copy(nest, width);
  nest.sort_by(kTo);
  nest.merge();
  team.run_parts(nest, [&](const Nest& part) { copy(part, width); });
}

void copy_between(const Nest& to, const Nest& from, int operand, int width) {
  Nest nest;
  nest.data[kTo] = to.data[operand];
  nest.data[kFrom] = from.data[operand];
  for (int i = 0; i < to.rank; ++i) {
    const int64_t stride = to.loops[i].stride[operand];
    if (stride != 0) nest.add({to.loops[i].extent, {stride, from.loops[i].stride[operand]}});
  }
  copy(nest, width);
}

void fill(void* memory, int64_t count, const void* value, int width) {
  Nest nest;
  nest.add({count, {width, 0}});
  nest.data[kTo] = static_cast<char*>(memory);
  nest.data[kFrom] = static_cast<char*>(const_cast<void*>(value));
  if (count > 0) copy(nest, width);
}

strew_status broadcast(Call& call, const Tensor& self, const Tensor& out) {
  if (out.size > 0 && !self.same_view(out)) copy(call, Nest(out, out.size, {&out, &self}), out.unit);
  return STREW_OK;
}

}  // namespace strew::cpu
