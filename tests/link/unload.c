/* Loads the shared library named by the argument, runs it on threads and unloads it, several times over. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "merge.h"

/* ISO C has no cast from dlsym's result to a function pointer. */
static int find(void* library, const char* name, void* function) {
  void* address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

static int fail(const char* reason) {
  fprintf(stderr, "%s\n", reason);
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 2) return fail("usage: strew_unload LIBRARY");
  for (int round = 0; round < 5; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    api strew;
    if (library == NULL || !find(library, "strew_context_create", &strew.context_create) ||
        !find(library, "strew_context_set_threads", &strew.context_set_threads) ||
        !find(library, "strew_context_destroy", &strew.context_destroy) ||
        !find(library, "strew_masked_scatter", &strew.masked_scatter)) {
      return fail(dlerror());
    }
    if (!merges_on_threads(&strew)) return 1;
    if (dlclose(library) != 0) return fail(dlerror());
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != NULL) return fail("the library stayed loaded");

    /* A thread or a fork handler left behind would now run unmapped code. */
    const struct timespec pause = {0, 20000000};
    nanosleep(&pause, NULL);
    const pid_t child = fork();
    if (child == 0) _exit(0);
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
      return fail("fork failed after dlclose");
  }
  return 0;
}
