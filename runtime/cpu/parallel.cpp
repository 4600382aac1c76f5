#include "runtime/cpu/parallel.h"

#include "runtime/cpu/isa.h"
#include "runtime/cpu/thread_pool.h"

namespace strew::cpu {
namespace {

// A thread's rounding mode, and whether it flushes subnormals.
#if defined(__x86_64__)
uint64_t float_mode() { return __builtin_ia32_stmxcsr(); }
void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }
#else
uint64_t float_mode() {
  uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

// Tasks take the caller's mode, so that the bits do not depend on which thread runs them.
struct Pass {
  strew_task task;
  void* closure;
  uint64_t mode = float_mode();

  static void run(void* given, int32_t index) {
    const Pass& pass = *static_cast<const Pass*>(given);
    const uint64_t own = float_mode();
    if (own != pass.mode) set_float_mode(pass.mode);
    pass.task(pass.closure, index);
    if (own != pass.mode) set_float_mode(own);
  }
};

}  // namespace

void Team::recruit(double traffic) {
  const int shares = static_cast<int>(
      std::min<double>(traffic / 1024 / static_cast<double>(tuning().thread_kib), kMaxTasks));
  if (shares < 2) return;
  threads_ = std::min(shares, context_.threads > 0 ? context_.threads : allowed_cpus());
  if (threads_ > 1)
    tasks_ = threads_ * static_cast<int>(std::min<int64_t>(tuning().tasks_per_thread, shares / threads_));
}

void Team::limit(int64_t most_tasks) {
  tasks_ = static_cast<int>(std::clamp<int64_t>(most_tasks, 1, tasks_));
  threads_ = std::min(threads_, tasks_);
}

void Team::dispatch(strew_task task, void* closure) const {
  Pass pass{task, closure};
  if (context_.parallel_for != nullptr) {
    context_.parallel_for(context_.parallel_for_user, Pass::run, &pass, tasks_);
  } else {
    run_on_pool(Pass::run, &pass, tasks_, threads_ - 1);
  }
}

// The outermost loop that shares out evenly, or else the longest.
int Team::loop_to_split(const Nest& nest) const {
  int longest = nest.rank - 1;
  for (int i = nest.rank - 1; i >= 0; --i) {
    if (nest.loops[i].extent % tasks_ == 0 || nest.loops[i].extent >= 8 * tasks_) return i;
    if (nest.loops[i].extent > nest.loops[longest].extent) longest = i;
  }
  return longest;
}

}  // namespace strew::cpu
