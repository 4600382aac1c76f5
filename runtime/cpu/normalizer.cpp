#include "runtime/cpu/normalizer.h"

#include "runtime/cpu/copy.h"
#include "runtime/cpu/kernels.h"

namespace strew::cpu {

void Normalizer::normalize(const Indexing& job, Nest& box) {
  Nest distinct;
  distinct.data[kFrom] = box.data[kIndex];
  bool dense = true;
  int64_t count = 1;
  for (int i = 0; i < 3; ++i) {
    Loop& loop = box.loops[i];
    if (loop.stride[kIndex] == 0 || loop.extent == 1) continue;
    distinct.add({loop.extent, {0, loop.stride[kIndex]}});
    dense = dense && loop.stride[kIndex] == count * job.index_width;
    loop.stride[kIndex] = count * 8;
    count *= loop.extent;
  }
  if (!dense) {
    distinct.make_dense(kTo, staged_, job.index_width);
    copy(distinct, job.index_width);
  }
  const char* given = dense ? box.data[kIndex] : staged_;
  box.data[kIndex] = index_;
  if (!changes_values(job)) {
    kernels::widen(Element::i32)(Buffer<1>(given, count), Buffer<1>(index_, count));
    return;
  }
  // Cells that all repeat one element can be too many for a kernel, so every index goes to the first.
  const int64_t step = job.cells > kMaxKernelExtent ? 0 : 1;
  kernels::linearize(index_element(job.index_width))(
      Buffer<2>(given, count).set(1, 1, 0), Buffer<1>(&job.extent, 1), Buffer<1>(&step, 1),
      job.mode == STREW_INDEX_WRAP, job.first, job.cells, Buffer<1>(index_, count), Buffer<1>(hit_, count));
}

void Normalizer::drop_misses(Nest& box, int width) {
  const Loop& x = box.loops[0];
  if (x.extent % kTileStep != 0 || box.size() != x.extent || x.stride[kIndex] != 8 ||
      x.stride[kStream] != width || x.stride[kCells] != 0) {
    return;
  }
  int32_t hits = 0;
  const auto pack = [&](int operand, int operand_width, char* packed) {
    kernels::masked_select.of_width(operand_width)(Buffer<1>(box.data[operand], x.extent),
                                                   Buffer<1>(hit_, x.extent),
                                                   Buffer<1>(packed, x.extent + kTileStep), Buffer<0>(&hits));
    box.data[operand] = packed;
  };
  pack(kIndex, 8, staged_);
  pack(kStream, width, index_);
  box.loops[0].extent = hits;
}

}  // namespace strew::cpu
