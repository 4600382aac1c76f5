#include "runtime/context.h"

#include <cstdlib>

#include "runtime/config.h"
#include "runtime/errors.h"

namespace {

strew_status check_given(const char* function, const strew_context* context) {
  if (context != nullptr) return STREW_OK;
  return strew::fail(function, STREW_INVALID_ARGUMENT, "context is NULL, and the defaults cannot be changed");
}

}  // namespace

const char* strew_version() { return strew::config::kVersion; }

strew_status strew_context_create(strew_context** out) {
  if (out == nullptr) return strew::fail("context_create", STREW_INVALID_ARGUMENT, "out is NULL");
  *out = static_cast<strew_context*>(std::calloc(1, sizeof(strew_context)));
  if (*out == nullptr) return strew::fail("context_create", STREW_OUT_OF_MEMORY, "the heap is exhausted");
  return STREW_OK;
}

void strew_context_destroy(strew_context* context) { std::free(context); }

strew_status strew_context_set_threads(strew_context* context, int32_t threads) {
  STREW_TRY(check_given("context_set_threads", context));
  if (threads < 0) {
    return strew::fail("context_set_threads", STREW_INVALID_ARGUMENT,
                       "threads is %d, but must be positive, or 0 for the default", threads);
  }
  context->threads = threads;
  return STREW_OK;
}

strew_status strew_context_set_parallel_for(strew_context* context, strew_parallel_for parallel_for,
                                            void* user) {
  STREW_TRY(check_given("context_set_parallel_for", context));
  context->parallel_for = parallel_for;
  context->parallel_for_user = user;
  return STREW_OK;
}

strew_status strew_context_set_allocator(strew_context* context, strew_allocate allocate,
                                         strew_release release, void* user) {
  STREW_TRY(check_given("context_set_allocator", context));
  context->allocator = {allocate, release, user};
  return STREW_OK;
}

strew_status strew_context_set_cuda_stream(strew_context* context, void* stream) {
  STREW_TRY(check_given("context_set_cuda_stream", context));
  context->cuda_stream = stream;
  return STREW_OK;
}

strew_status strew_context_set_cuda_allocator(strew_context* context, strew_allocate allocate,
                                              strew_release release, void* user) {
  STREW_TRY(check_given("context_set_cuda_allocator", context));
  context->cuda_allocator = {allocate, release, user};
  return STREW_OK;
}

strew_status strew_context_set_cuda_status(strew_context* context, int32_t* device_word) {
  STREW_TRY(check_given("context_set_cuda_status", context));
  context->cuda_status = device_word;
  return STREW_OK;
}
