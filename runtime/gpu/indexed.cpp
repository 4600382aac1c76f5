#include "runtime/gpu/indexed.h"

#include "runtime/backend.h"

namespace strew::gpu {
namespace {

Access access_for(const Indexing& job, const Nest& piece, int self_width) {
  if (!job.has_rows() || job.cell_stride % kGpuVectorBytes != 0) return Access::narrow;
  return gpu::access_for(piece, {0, job.width, job.width, self_width}, kGpuVectorBytes / job.width);
}

}  // namespace

// The guard's word ends up as the number of positions from the first bad one to the end, or zero.
strew_status check_indices(Device& device, const Indices& indices) {
  const Tensor& tensor = *indices.tensor;
  if (indices.mode == STREW_INDEX_SKIP || tensor.size == 0) return STREW_OK;
  const int64_t zero = 0;
  char* found = nullptr;
  STREW_TRY(device.upload(&zero, sizeof zero, found));

  // Its addresses count row-major positions, and are never read.
  Tensor positions = tensor;
  positions.width = positions.unit = 1;
  positions.make_dense(tensor.data);
  for (int axis = 0; axis < indices.axes; ++axis) {
    Tensor index = indices.along(axis);
    index.drop_repeats();
    Indexing job = indices.follow(axis, Nest(index, {&index, &positions}));
    job.nest.sort_by(kIndex);
    job.nest.merge();
    favour_long_loops(job.nest);
    STREW_TRY(for_each_launch(job.nest, [&](const Pieces& piece) {
      const auto step = [&](int loop) { return -piece->loops[loop].stride[1]; };
      return launch_indexed(device, kernels::gpu_index_check(Element::i64), job, *piece,
                            tensor.size - (piece->data[1] - positions.data) - axis, step(0), step(1), step(2),
                            step(3), Buffer<1>(found, 1));
    }));
  }
  device.guard = {found, 0};
  return STREW_OK;
}

strew_status conclude(Call& call, const Indices& indices) {
  int64_t to_end = 0;
  STREW_TRY(conclude(call, STREW_INDEX_OUT_OF_RANGE, to_end));
  if (to_end == 0) return STREW_OK;
  const Tensor& tensor = *indices.tensor;
  alignas(8) char value[8];
  STREW_TRY(call.gpu().download(tensor.at(tensor.size - to_end), tensor.width, value));
  return indices.fail_at(call, tensor.size - to_end, read_index(value, tensor.width));
}

strew_status gather_cells(Device& device, const Indexing& job, Miss miss) {
  const int width = job.width;
  return for_each_launch(job.nest, [&](const Pieces& piece) {
    return launch_indexed(device, kernels::gpu_gather(bits_element(width), access_for(job, *piece, width)),
                          job, *piece, Operand(*piece, kCells, width), job.cell_stride / width,
                          Operand(*piece, kSelf, width), miss, Operand(*piece, kStream, width));
  });
}

Turns::Turns(const Indexing& job, const Pieces& piece) {
  int64_t step = 1;
  for (int i = 0; i < job.nest.rank; ++i) {
    if (!job.is_ordered(i)) continue;
    steps[i] = step;
    first += piece.first(i) * step;
    step *= job.nest.loops[i].extent;
  }
}

strew_status move_to_cells(Device& device, const Indexing& job, bool elected) {
  const int width = job.width;
  return for_each_launch(job.nest, [&](const Pieces& piece) {
    const Turns turns(job, piece);
    return launch_indexed(device, kernels::gpu_move(bits_element(width), access_for(job, *piece, 0)), job,
                          *piece, job.cell_stride / width, Operand(*piece, kStream, width),
                          Operand(*piece, kSelf, 4), job.self_stride / 4, elected ? turns.first : -1,
                          turns.steps[0], turns.steps[1], turns.steps[2], turns.steps[3],
                          Operand(*piece, kCells, width));
  });
}

strew_status gather(Call& call, Gather& gather) {
  Indexing& job = gather.indexing;
  job.arrange();
  favour_long_loops(job.nest);
  STREW_TRY(check_indices(call.gpu(), gather.indices));
  STREW_TRY(gather_cells(call.gpu(), job, kZero));
  return conclude(call, gather.indices);
}

}  // namespace strew::gpu
