#include <utility>

#include "runtime/backend.h"
#include "runtime/gpu/indexed.h"

namespace strew::gpu {
namespace {

// With so few updates for each column of cells, one thread walks them faster than an election runs.
constexpr int64_t kFewUpdates = 16;

int64_t updates_each(const Indexing& job) { return job.nest.size() / job.free_volume(); }

// A job that updates a new table, which has an entry of `width` bytes for each cell.
strew_status make_table(Device& device, const Indexing& job, int width, Indexing& table) {
  char* memory = nullptr;
  STREW_TRY(device.allocate(job.cells * job.free_volume() * width, memory));
  table = with_dense_cells(job, memory, width);
  return STREW_OK;
}

// A table in which the cells that share an index share an entry. `updates` has one update for each index.
struct SharedTable {
  Indexing updates;

  strew_status make(Device& device, Indexing job, int width) {
    for (int i = 0; i < job.nest.rank; ++i) {
      if (!job.is_ordered(i) && job.nest.loops[i].stride[kIndex] == 0) job.nest.loops[i].extent = 1;
    }
    return make_table(device, job, width, updates);
  }

  strew_status fill(Device& device, uint32_t word) const {
    return device.fill_words(updates.nest.data[kCells], word,
                             updates.cells * updates.free_volume() * updates.width / 4);
  }

  // Makes the table an operand of a nest with the loops of the job.
  void attach(Nest& nest, int operand) const {
    nest.copy_operand(operand, updates.nest, kCells);
    for (int i = 0; i < nest.rank; ++i) {
      if (updates.nest.loops[i].extent == 1) nest.loops[i].stride[operand] = 0;
    }
  }
};

// Gives every update the same value.
strew_status with_value(Device& device, Indexing& job, uint64_t value, int width) {
  char* memory = nullptr;
  STREW_TRY(device.upload(&value, width, memory));
  job.nest.make_dense(kStream, memory, 0);
  return STREW_OK;
}

strew_status set_hit_cells(Device& device, Indexing job, uint64_t value) {
  STREW_TRY(with_value(device, job, value, job.width));
  return move_to_cells(device, job, false);
}

// `src_width` is that of kStream, and job.width that of the cells.
strew_status combine(Device& device, Indexing job, int src_width, Element element, Reduce reduce) {
  const bool ordered = reduce == Reduce::none || reduce == Reduce::prod;
  if (ordered) {
    // The kernel walks its last loop in order. Further ordered loops become launches, which are in order too.
    Nest nest = job.nest;
    nest.rank = 0;
    for (int i = 0; i < job.nest.rank; ++i) {
      if (!job.is_ordered(i)) nest.add(job.nest.loops[i]);
    }
    nest.pad_to(kGpuLoops - 1);
    for (int i = 0, to = kGpuLoops - 1; i < job.nest.rank; ++i) {
      if (!job.is_ordered(i)) continue;
      nest.add(job.nest.loops[i]);
      nest.move_in(nest.rank - 1, to++);
    }
    job.nest = nest;
  }
  const auto kernel =
      (ordered ? kernels::gpu_combine_ordered : kernels::gpu_combine_atomic)(element, Access::narrow, reduce);
  return for_each_launch(job.nest, [&](const Pieces& piece) {
    return launch_indexed(device, kernel, job, *piece, job.cell_stride / job.width,
                          Operand(*piece, kStream, src_width), Operand(*piece, kCells, job.width));
  });
}

strew_status move_last(Device& device, Indexing job) {
  bool updates_differ = false;
  for (int i = 0; i < job.nest.rank; ++i)
    updates_differ = updates_differ || (job.is_ordered(i) && job.nest.loops[i].stride[kStream] != 0);
  if (!updates_differ) return move_to_cells(device, job, false);
  const int64_t updates = updates_each(job);
  if (updates <= kFewUpdates || updates > INT32_MAX)
    return combine(device, job, job.width, bits_element(job.width), Reduce::none);

  SharedTable table;
  STREW_TRY(table.make(device, job, 4));
  Indexing& winners = table.updates;
  constexpr uint32_t kNobody = UINT32_MAX;
  STREW_TRY(job.cells <= 16 * updates ? table.fill(device, kNobody)
                                      : set_hit_cells(device, winners, kNobody));
  table.attach(job.nest, kSelf);
  job.self_stride = winners.cell_stride;
  winners.nest.merge();
  STREW_TRY(for_each_launch(winners.nest, [&](const Pieces& piece) {
    const Turns turns(winners, piece);
    return launch_indexed(device, kernels::gpu_elect(Element::i32), winners, *piece, winners.cell_stride / 4,
                          turns.first, turns.steps[0], turns.steps[1], turns.steps[2], turns.steps[3],
                          Operand(*piece, kCells, 4));
  }));
  return move_to_cells(device, job, true);
}

// Whether the cells themselves can take the updates. Atomics need 32 bits, and a float's max needs integer
// keys.
bool reduces_in_place(const Reduction& reduction) {
  const Dtype& type = *reduction.dtype;
  if (reduction.needs_accumulators()) return false;
  return reduction.reduce == Reduce::prod ||
         (type.width >= 4 && (reduction.reduce == Reduce::sum || !type.is_float()));
}

// Where updates far outnumber cells, turns `job` into one that visits each cell that is hit only once: its
// index is a table that has each such cell's own number, and a bad index elsewhere.
strew_status drop_duplicates(Device& device, Indexing& job) {
  // Under WRAP, two different indices name a cell.
  if (updates_each(job) < 2 * job.cells || job.mode == STREW_INDEX_WRAP) return STREW_OK;
  SharedTable hits;
  STREW_TRY(hits.make(device, job, job.index_width));
  STREW_TRY(hits.fill(device, UINT32_MAX));
  hits.updates.nest.copy_operand(kStream, job.nest, kIndex);
  STREW_TRY(move_to_cells(device, hits.updates, false));
  hits.attach(job.nest, kIndex);
  int64_t cells = job.cells;
  for (int i = 0; i < job.nest.rank; ++i) {
    if (!job.is_ordered(i)) continue;
    job.nest.loops[i].extent = std::exchange(cells, 1);
    job.nest.loops[i].stride[kIndex] = hits.updates.cell_stride;
  }
  return STREW_OK;
}

strew_status reduce_through_tables(Device& device, const Indexing& job, const Reduction& reduction) {
  const Dtype& type = *reduction.dtype;
  const int width = job.width;
  const int total_width = reduction.reduce == Reduce::sum && !type.is_float() ? 8 : std::max(4, width);
  // Halves are multiplied in the accumulators that they are summed in.
  const Reduce conversion = reduction.reduce == Reduce::prod ? Reduce::sum : reduction.reduce;
  Indexing totals, visits = job;
  STREW_TRY(make_table(device, job, total_width, totals));
  STREW_TRY(drop_duplicates(device, visits));

  Indexing begin = visits;
  begin.nest.copy_operand(kCells, totals.nest, kCells);
  begin.nest.copy_operand(kStream, job.nest, kCells);
  if (reduction.exclude_self) STREW_TRY(with_value(device, begin, type.identity(reduction.reduce), width));
  STREW_TRY(for_each_launch(begin.nest, [&](const Pieces& piece) {
    return launch_indexed(device, kernels::gpu_begin(type.element, Access::narrow, conversion), job, *piece,
                          totals.cell_stride / total_width, Operand(*piece, kStream, width),
                          reduction.exclude_self ? 0 : job.cell_stride / width,
                          Operand(*piece, kCells, total_width));
  }));
  STREW_TRY(combine(device, totals, width, type.element, reduction.reduce));

  Nest finish = visits.nest;
  finish.copy_operand(kStream, totals.nest, kCells);
  SharedTable counts;
  if (reduction.is_mean) {
    STREW_TRY(counts.make(device, job, 8));
    STREW_TRY(set_hit_cells(device, counts.updates, reduction.exclude_self ? 0 : 1));
    STREW_TRY(with_value(device, counts.updates, 1, 8));
    STREW_TRY(combine(device, counts.updates, 8, Element::u64, Reduce::sum));
    counts.attach(finish, kSelf);
  }
  return for_each_launch(finish, [&](const Pieces& piece) {
    return launch_indexed(device, kernels::gpu_finish(type.element, Access::narrow, conversion), job, *piece,
                          job.cell_stride / width, Operand(*piece, kStream, total_width),
                          totals.cell_stride / total_width, Operand(*piece, kSelf, 8),
                          reduction.is_mean ? counts.updates.cell_stride / 8 : -1,
                          Operand(*piece, kCells, width));
  });
}

strew_status update(Device& device, const Indexing& job, const Reduction& reduction) {
  if (reduction.reduce == Reduce::none) return move_last(device, job);
  if (!reduces_in_place(reduction)) return reduce_through_tables(device, job, reduction);
  if (reduction.exclude_self)
    STREW_TRY(set_hit_cells(device, job, reduction.dtype->identity(reduction.reduce)));
  return combine(device, job, job.width, reduction.variant(job.width), reduction.reduce);
}

}  // namespace

strew_status scatter(Call& call, Scatter&& job) {
  if (!job.checked) STREW_TRY(check_indices(call.gpu(), job.indices));
  if (job.out->size > 0) {
    Indexing& indexing = job.indexing;
    indexing.nest.make_dense(kSelf, nullptr, 0);
    indexing.arrange();
    STREW_TRY(broadcast(call, *job.self, *job.out));
    STREW_TRY(update(call.gpu(), indexing, job.reduction));
  }
  return conclude(call, job.indices);
}

strew_status scatter_nd(Call& call, ScatterNd& job) {
  const Indices& indices = job.indices;
  Device& device = call.gpu();
  if (indices.axes == 1) return scatter(call, job.lower_one_axis());
  STREW_TRY(check_indices(device, indices));
  if (job.out->size == 0) return conclude(call, indices);

  job.map_cells();
  const int64_t zero = 0;
  char* memory = nullptr;
  STREW_TRY(indices.axes == 0 ? device.upload(&zero, sizeof zero, memory)
                              : device.allocate(job.linear_count() * 8, memory));
  const Tensor linear = job.linear_index(memory);
  for (int axis = 0; axis < indices.axes; ++axis) {
    Tensor coordinates = indices.along(axis);
    --coordinates.rank;
    Indexing step = indices.follow(axis, Nest(linear, {&coordinates, &linear}));
    step.nest.merge();
    STREW_TRY(for_each_launch(step.nest, [&](const Pieces& piece) {
      return launch_indexed(device, kernels::gpu_linearize(Element::i64), step, *piece, job.steps[axis],
                            axis == 0 ? job.origin : -1, Operand(*piece, 1, 8));
    }));
  }
  return scatter(call, job.lower(linear));
}

}  // namespace strew::gpu
