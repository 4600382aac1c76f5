#include "runtime/gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>

namespace strew::gpu {
namespace {

Driver functions;
char problem[256];
pthread_once_t once = PTHREAD_ONCE_INIT;
pthread_mutex_t setup_mutex = PTHREAD_MUTEX_INITIALIZER;

void load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    std::snprintf(problem, sizeof problem, "there is no CUDA driver (%s)", dlerror());
    return;
  }
  const char* missing = nullptr;
#define STREW_FIND(name, ...)                                                         \
  functions.name = reinterpret_cast<decltype(functions.name)>(dlsym(library, #name)); \
  if (functions.name == nullptr) missing = #name;
  STREW_DRIVER_FUNCTIONS(STREW_FIND)
#undef STREW_FIND
  if (missing != nullptr) {
    std::snprintf(problem, sizeof problem, "the CUDA driver lacks %s: it must support CUDA 12 or later",
                  missing);
  } else if (const Result result = functions.cuInit(0); result != 0) {
    std::snprintf(problem, sizeof problem, "the CUDA driver did not start: %s", describe(result));
  }
}

}  // namespace

const char* load_driver() {
  pthread_once(&once, load);
  return problem[0] == '\0' ? nullptr : problem;
}

const Driver& driver() { return functions; }

const char* describe(Result result) {
  const char* text = nullptr;
  return functions.cuGetErrorString(result, &text) == 0 && text != nullptr ? text : "an unknown error";
}

SetupLock::SetupLock() { pthread_mutex_lock(&setup_mutex); }
SetupLock::~SetupLock() { pthread_mutex_unlock(&setup_mutex); }

}  // namespace strew::gpu
