/* An app with a Halide runtime of its own keeps its handlers and threads, and strew uses none of them. */
#include <HalideRuntime.h>
#include <stdio.h>

#include "merge.h"

static int hooks_called;

static void on_error(void* user, const char* message) {
  (void)user;
  (void)message;
  ++hooks_called;
}

static void* on_malloc(void* user, size_t bytes) {
  ++hooks_called;
  return halide_default_malloc(user, bytes);
}

static int on_parallel_for(void* user, halide_task_t task, int first, int count, uint8_t* closure) {
  ++hooks_called;
  return halide_default_do_par_for(user, task, first, count, closure);
}

static int mark_done(void* user, int index, uint8_t* done) {
  (void)user;
  done[index] = 1;
  return 0;
}

static int fail(const char* reason) {
  fprintf(stderr, "%s\n", reason);
  return 1;
}

int main(void) {
  halide_set_error_handler(on_error);
  halide_set_custom_malloc(on_malloc);
  halide_set_custom_do_par_for(on_parallel_for);
  halide_set_num_threads(5);

  if (!linked_strew_merges()) return 1;
  if (strew_masked_scatter(NULL, NULL, NULL, NULL, NULL) == STREW_OK) return fail("strew took null tensors");
  if (hooks_called != 0) return fail("strew called the app's Halide handlers");

  uint8_t done[2] = {0, 0};
  halide_error(NULL, "the app's own");
  halide_free(NULL, halide_malloc(NULL, 64));
  halide_do_par_for(NULL, mark_done, 0, 2, done);
  if (hooks_called != 3 || !done[0] || !done[1]) return fail("the app's Halide handlers were replaced");
  if (halide_get_num_threads() != 5) return fail("the app's thread count changed");

  halide_shutdown_thread_pool();
  return linked_strew_merges() ? 0 : 1;
}
