// The checks of scatter, scatter_nd and gather.
#include <utility>

#include "runtime/backend.h"

namespace strew {
namespace {

strew_status read_mode(const Call& call, int32_t given, strew_index_mode& mode) {
  if (given < STREW_INDEX_ERROR || given > STREW_INDEX_SKIP) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "index_mode is %d, which is no strew_index_mode", given);
  }
  mode = static_cast<strew_index_mode>(given);
  return STREW_OK;
}

strew_status read_options(const Call& call, const strew_scatter_options* options, const Tensor& out,
                          Reduction& reduction, strew_index_mode& mode) {
  static constexpr strew_scatter_options kDefaults{};
  if (options == nullptr) options = &kDefaults;
  for (int i = 0; i < static_cast<int>(std::size(options->reserved)); ++i) {
    if (options->reserved[i] == 0) continue;
    return fail(call.op(), STREW_INVALID_ARGUMENT, "options->reserved[%d] is %d, but must be zero", i,
                options->reserved[i]);
  }
  STREW_TRY(read_mode(call, options->index_mode, mode));
  if (options->reduce < STREW_REDUCE_NONE || options->reduce > STREW_REDUCE_MIN) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "options->reduce is %d, which is no strew_reduce",
                options->reduce);
  }
  reduction = {nullptr, Reduce::none, false, false};
  if (options->reduce == STREW_REDUCE_NONE) return call.check_width_built(out);

  static constexpr Reduce kReduces[] = {Reduce::none, Reduce::sum, Reduce::prod,
                                        Reduce::sum,  Reduce::max, Reduce::min};
  reduction = {find_dtype(out.dtype), kReduces[options->reduce], options->reduce == STREW_REDUCE_MEAN,
               options->exclude_self != 0};
  if (reduction.dtype == nullptr) {
    return fail(call.op(), STREW_UNSUPPORTED,
                "self has dtype %s, but reductions take bool, u8, i8, i16, i32, i64, f16, bf16, f32 and f64",
                Text(out.dtype).c_str());
  }
  if (!reduction.dtype->built) {
    return fail(call.op(), STREW_UNSUPPORTED, "this build leaves out %s: add it to STREW_DTYPES",
                Text(out.dtype).c_str());
  }
  if (out.dtype.code == kDLBool) {
    if (reduction.is_mean)
      return fail(call.op(), STREW_UNSUPPORTED, "self has dtype bool, which has no mean");
    if (reduction.reduce == Reduce::sum) reduction.reduce = Reduce::max;
    if (reduction.reduce == Reduce::prod) reduction.reduce = Reduce::min;
  }
  return STREW_OK;
}

// Checks that `index` has the rank of `other`, and is no larger in any dim but `except`.
strew_status check_index_within(const Call& call, const Tensor& index, const Tensor& other, int except) {
  if (index.rank != other.rank) {
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "index has shape %s, but must have the rank of %s, whose shape is %s", index.text().c_str(),
                other.name, other.text().c_str());
  }
  for (int i = 0; i < index.rank; ++i) {
    if (i == except || index.extent[i] <= other.extent[i]) continue;
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "index has shape %s, which is larger in dim %d than %s's shape %s", index.text().c_str(), i,
                other.name, other.text().c_str());
  }
  return STREW_OK;
}

// Makes `dim` count from the front. As in PyTorch, an empty index may have any shape.
strew_status check_dim_and_index(const Call& call, Tensor& self, int32_t& dim, Tensor& index) {
  self.ensure_rank();
  index.ensure_rank();
  if (dim < -self.rank || dim >= self.rank) {
    return fail(call.op(), STREW_INVALID_ARGUMENT, "dim is %d, outside the valid range [%d, %d)", dim,
                -self.rank, self.rank);
  }
  if (dim < 0) dim += self.rank;
  return index.size == 0 ? STREW_OK : check_index_within(call, index, self, dim);
}

void index_along(int dim, const Tensor& index, const Tensor& stream, Tensor& cells, Tensor& self,
                 strew_index_mode mode, Indexing& indexing) {
  indexing.width = cells.unit;
  indexing.index_width = index.width;
  indexing.extent = indexing.cells = cells.extent[dim];
  indexing.first = 0;
  indexing.mode = mode;
  // The index takes the place of the cells' own coordinate.
  const int64_t cell_stride = indexing.cell_stride = cells.stride[dim];
  const int64_t self_stride = indexing.self_stride = self.stride[dim];
  cells.stride[dim] = self.stride[dim] = 0;
  indexing.nest = Nest(index, {&index, &stream, &cells, &self});
  cells.stride[dim] = cell_stride;
  self.stride[dim] = self_stride;
}

// The checks that the two scatters share.
strew_status read_scatter(Call& call, const DLTensor* given_self, DLTensor* given_out, Tensor& self,
                          Tensor& out) {
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(call.read_data("self", given_self, out, self));
  return call.check_shape(out, self);
}

strew_status isolate_scatter(Call& call, Tensor& self, Tensor& index, Tensor& src, const Tensor& out) {
  STREW_TRY(call.isolate(self, out, true));
  STREW_TRY(call.isolate(index, out));
  return call.isolate(src, out);
}

}  // namespace
}  // namespace strew

using namespace strew;

strew_status strew_scatter(strew_context* context, const DLTensor* given_self, int32_t dim,
                           const DLTensor* given_index, const DLTensor* given_src,
                           const strew_scatter_options* options, DLTensor* given_out) {
  Call call("scatter", context);
  Tensor self, index, src, out;
  Scatter job;
  strew_index_mode mode = STREW_INDEX_ERROR;
  STREW_TRY(read_scatter(call, given_self, given_out, self, out));
  STREW_TRY(call.read_index("index", given_index, index));
  STREW_TRY(call.read_data("src", given_src, out, src));
  STREW_TRY(read_options(call, options, out, job.reduction, mode));
  STREW_TRY(check_dim_and_index(call, self, dim, index));
  if (src.rank > 0 && index.size > 0) STREW_TRY(check_index_within(call, index, src, -1));
  out.ensure_rank();
  STREW_TRY(isolate_scatter(call, self, index, src, out));
  if (index.size == 0) return STREW_RUN(broadcast, call, self, out);

  index_along(dim, index, src, out, self, mode, job.indexing);
  job.indices = {&index, &self.extent[dim], 1, mode};
  job.self = &self;
  job.out = &out;
  job.covers_self = true;
  for (int i = 0; i < self.rank; ++i) job.covers_self &= i == dim || index.extent[i] == self.extent[i];
  job.has_gaps = false;
  job.checked = mode == STREW_INDEX_SKIP;
  return STREW_RUN(scatter, call, std::move(job));
}

strew_status strew_scatter_nd(strew_context* context, const DLTensor* given_self,
                              const DLTensor* given_indices, const DLTensor* given_updates,
                              const strew_scatter_options* options, DLTensor* given_out) {
  Call call("scatter_nd", context);
  Tensor self, indices, updates, out;
  ScatterNd job;
  strew_index_mode mode = STREW_INDEX_ERROR;
  STREW_TRY(read_scatter(call, given_self, given_out, self, out));
  STREW_TRY(call.read_index("indices", given_indices, indices));
  STREW_TRY(call.read_data("updates", given_updates, out, updates));
  STREW_TRY(read_options(call, options, out, job.reduction, mode));
  if (indices.rank == 0 || indices.extent[indices.rank - 1] > self.rank) {
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "indices has shape %s, but must end in a dim of at most %d, the rank of self",
                indices.text().c_str(), self.rank);
  }
  const int axes = static_cast<int>(indices.extent[indices.rank - 1]);
  const int leading = indices.rank - 1;
  Shape wanted;
  wanted.rank = leading + self.rank - axes;
  if (wanted.rank > STREW_MAX_RANK) {
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "indices and self make updates of rank %d, above the limit of %d", wanted.rank,
                STREW_MAX_RANK);
  }
  std::copy_n(indices.extent, leading, wanted.extent);
  std::copy_n(self.extent + axes, self.rank - axes, wanted.extent + leading);
  STREW_TRY(updates.rank > 0 ? call.check_shape(updates, wanted)
                             : check_size(call.op(), "updates, broadcast,", wanted));
  STREW_TRY(isolate_scatter(call, self, indices, updates, out));
  if (std::find(wanted.extent, wanted.extent + leading, 0) != wanted.extent + leading) {
    return STREW_RUN(broadcast, call, self, out);
  }

  job.indices = {&indices, self.extent, axes, mode};
  job.self = &self;
  job.updates = &updates;
  job.out = &out;
  return STREW_RUN(scatter_nd, call, job);
}

strew_status strew_gather(strew_context* context, const DLTensor* given_self, int32_t dim,
                          const DLTensor* given_index, int32_t index_mode, DLTensor* given_out) {
  Call call("gather", context);
  Tensor self, index, out;
  strew_index_mode mode = STREW_INDEX_ERROR;
  STREW_TRY(call.read_out(given_out, out));
  STREW_TRY(call.read_data("self", given_self, out, self));
  STREW_TRY(call.read_index("index", given_index, index));
  STREW_TRY(call.check_width_built(out));
  STREW_TRY(read_mode(call, index_mode, mode));
  STREW_TRY(call.check_shape(out, index));
  STREW_TRY(check_dim_and_index(call, self, dim, index));
  if (out.size == 0) return STREW_OK;
  out.ensure_rank();
  SmallCopy copy_of_self;
  call.lend(copy_of_self.bytes);
  STREW_TRY(call.isolate(self, out));
  STREW_TRY(call.isolate(index, out));

  Gather job;
  index_along(dim, index, out, self, self, mode, job.indexing);
  job.indices = {&index, &self.extent[dim], 1, mode};
  return STREW_RUN(gather, call, job);
}
