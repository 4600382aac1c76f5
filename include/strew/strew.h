/* strew: masked_scatter, scatter and the ops around them. Valid C99 and C++.
 *
 * Tensors are DLPack DLTensors of rank 0 to STREW_MAX_RANK with any strides. The caller allocates every
 * output, and `out` may be exactly `self`. docs/api.md has the full semantics. */
#ifndef STREW_STREW_H_
#define STREW_STREW_H_

#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define STREW_API __attribute__((visibility("default")))
#else
#define STREW_API
#endif

#define STREW_MAX_RANK 16

#ifdef __cplusplus
extern "C" {
#endif

typedef enum strew_status {
  STREW_OK = 0,
  STREW_INVALID_ARGUMENT,
  STREW_UNSUPPORTED,
  STREW_INDEX_OUT_OF_RANGE,
  STREW_SOURCE_TOO_SHORT,
  STREW_OUTPUT_TOO_SMALL,
  STREW_OUT_OF_MEMORY,
  STREW_DEVICE_ERROR
} strew_status;

/* "major.minor.patch". */
STREW_API const char* strew_version(void);

/* This thread's last failure as a sentence, valid until its next failure. */
STREW_API const char* strew_last_error(void);

/* The instruction set that CPU calls use: "avx512", "avx2", "baseline" or "neon". STREW_MAX_ISA in the
 * environment caps the choice, and is read once. It is "none", and every op fails, if none can be used. */
STREW_API const char* strew_isa(void);

/* ---- Context ----
 * Every function that runs an op accepts NULL for the defaults. Concurrent calls may share a context, but
 * it must not be set while it is in use. */

typedef struct strew_context strew_context;

STREW_API strew_status strew_context_create(strew_context** out);
STREW_API void strew_context_destroy(strew_context* context);

/* The most threads that one call uses, the caller's included. 0 means the CPUs the process is allowed. */
STREW_API strew_status strew_context_set_threads(strew_context* context, int32_t threads);

/* Must call task(closure, i) once for each i in [0, count), in any order and on any threads, and return
 * when all have finished. Tasks never wait for each other. */
typedef void (*strew_task)(void* closure, int32_t index);
typedef void (*strew_parallel_for)(void* user, strew_task task, void* closure, int32_t count);

/* Runs tasks on the app's threads. NULL restores strew's own pool. */
STREW_API strew_status strew_context_set_parallel_for(strew_context* context, strew_parallel_for parallel_for,
                                                      void* user);

/* `allocate` returns NULL on failure. Both run only on the thread that called the op, and everything is
 * released, in reverse order, before the op returns, with the size and alignment that were asked for.
 * `release` may be NULL, as for an arena. */
typedef void* (*strew_allocate)(void* user, size_t bytes, size_t alignment);
typedef void (*strew_release)(void* user, void* memory, size_t bytes, size_t alignment);

/* Takes scratch memory from the app. A NULL `allocate` restores the C heap. */
STREW_API strew_status strew_context_set_allocator(strew_context* context, strew_allocate allocate,
                                                   strew_release release, void* user);

/* The CUstream that CUDA calls queue their work on. The default is NULL, the default stream. */
STREW_API strew_status strew_context_set_cuda_stream(strew_context* context, void* stream);

/* Takes device scratch from the app. It is released while its work may still be queued, so the allocator must
 * reuse it only in stream order. A NULL `allocate` restores strew's own pool. */
STREW_API strew_status strew_context_set_cuda_allocator(strew_context* context, strew_allocate allocate,
                                                        strew_release release, void* user);

/* With a word of device memory set, CUDA calls never wait, and can be captured in a graph. A failure that
 * only the data reveals is written to the word as a strew_status, and the call returns STREW_OK. strew never
 * clears the word. NULL restores calls that wait for their status. */
STREW_API strew_status strew_context_set_cuda_status(strew_context* context, int32_t* device_word);

/* ---- Masked ops ---- Masks are bool or u8, and any non-zero byte is true. */

/* The k-th true position of `mask` takes the k-th element of `source`, both in row-major order, and the
 * other positions take `self`. `self` and `mask` broadcast against each other. */
STREW_API strew_status strew_masked_scatter(strew_context* context, const DLTensor* self,
                                            const DLTensor* mask, const DLTensor* source, DLTensor* out);

/* Packs the elements of `self` at true positions into the front of the 1-D `out`. `count` (0-d i64)
 * receives their number, also with STREW_OUTPUT_TOO_SMALL. */
STREW_API strew_status strew_masked_select(strew_context* context, const DLTensor* self, const DLTensor* mask,
                                           DLTensor* out, DLTensor* count);

/* The inclusive count of true positions in row-major order. `out` is i64, or i32 below 2^31 elements. */
STREW_API strew_status strew_mask_scan(strew_context* context, const DLTensor* mask, DLTensor* out);

/* ---- Elementwise ops ---- */

/* mask ? if_true : if_false, broadcast three ways. With a 0-d `if_true` it is masked_fill. */
STREW_API strew_status strew_where(strew_context* context, const DLTensor* mask, const DLTensor* if_true,
                                   const DLTensor* if_false, DLTensor* out);

/* Copies `self`, broadcast to the shape of `out`. */
STREW_API strew_status strew_broadcast(strew_context* context, const DLTensor* self, DLTensor* out);

/* `pads` holds (before, after) pairs from the last dim, and negative pads crop. `value` is 0-d. */
STREW_API strew_status strew_constant_pad(strew_context* context, const DLTensor* self, const int64_t* pads,
                                          int32_t pad_count, const DLTensor* value, DLTensor* out);

/* ---- Indexed ops ---- Indices are i32 or i64. */

typedef enum strew_reduce {
  STREW_REDUCE_NONE = 0,
  STREW_REDUCE_SUM,
  STREW_REDUCE_PROD,
  STREW_REDUCE_MEAN,
  STREW_REDUCE_MAX,
  STREW_REDUCE_MIN
} strew_reduce;

typedef enum strew_index_mode {
  STREW_INDEX_ERROR = 0, /* outside [0, n) fails */
  STREW_INDEX_WRAP,      /* [-n, 0) counts from the end, and outside [-n, n) fails */
  STREW_INDEX_SKIP       /* outside [0, n) is ignored, and gathers zero */
} strew_index_mode;

/* NULL or all zero means torch.scatter. */
typedef struct strew_scatter_options {
  int32_t reduce;       /* a strew_reduce */
  int32_t index_mode;   /* a strew_index_mode */
  int32_t exclude_self; /* non-zero: cells that are hit start from the reduction's identity */
  int32_t reserved[5];  /* must be zero */
} strew_scatter_options;

/* torch.scatter and torch.scatter_reduce. A 0-d `src` is written at every index. Duplicates combine in
 * order along `dim`, so the last one wins. */
STREW_API strew_status strew_scatter(strew_context* context, const DLTensor* self, int32_t dim,
                                     const DLTensor* index, const DLTensor* src,
                                     const strew_scatter_options* options, DLTensor* out);

/* ONNX ScatterND: `indices` is [..., k], and `updates` is indices.shape[:-1] + self.shape[k:], or 0-d. */
STREW_API strew_status strew_scatter_nd(strew_context* context, const DLTensor* self, const DLTensor* indices,
                                        const DLTensor* updates, const strew_scatter_options* options,
                                        DLTensor* out);

/* torch.gather. `out` has the shape of `index`, and `index_mode` is a strew_index_mode. */
STREW_API strew_status strew_gather(strew_context* context, const DLTensor* self, int32_t dim,
                                    const DLTensor* index, int32_t index_mode, DLTensor* out);

/* ---- Output shapes ---- The scatters' output has the shape of `self`. */

/* The shape that `count` tensors broadcast to: the output of masked_scatter and where. Its element count is
 * a capacity that always suffices for masked_select. */
STREW_API strew_status strew_broadcast_shape(const DLTensor* const* tensors, int32_t count,
                                             int64_t shape[STREW_MAX_RANK], int32_t* rank);

/* The output shape of constant_pad, whose rank is that of `self`. */
STREW_API strew_status strew_constant_pad_shape(const DLTensor* self, const int64_t* pads, int32_t pad_count,
                                                int64_t shape[STREW_MAX_RANK]);

#ifdef __cplusplus
}
#endif

#endif /* STREW_STREW_H_ */
