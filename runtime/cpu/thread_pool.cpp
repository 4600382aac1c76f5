#include "runtime/cpu/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>

#include "runtime/cpu/parallel.h"

namespace strew::cpu {
namespace {

// A thread spins this long before it sleeps, which bridges the gap between two passes or two calls.
constexpr int64_t kSpinNanoseconds = 50'000;
constexpr size_t kStackBytes = size_t{1} << 20;

struct Job {
  strew_task task;
  void* closure;
  int count;
  int seats;  // how many more helpers may join
  Job* older = nullptr;
  std::atomic<int> next{0}, helping{0};

  void work() {
    for (int i = next.fetch_add(1); i < count; i = next.fetch_add(1)) task(closure, i);
  }
};

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
pthread_t workers[kMaxTasks];
int worker_count = 0;
int sleepers = 0;
bool stopping = false;
Job* newest = nullptr;
std::atomic<int> open_seats{0};

int64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

// Whether `done` came true in time.
template <class Done>
bool spin_until(const Done& done) {
  for (const int64_t start = now(); now() - start < kSpinNanoseconds;) {
    for (int i = 0; i < 16; ++i) {
      if (done()) return true;
      relax();
    }
  }
  return false;
}

// Sleeping on the mutex would cost more than the few instructions that it guards.
void lock() {
  for (int i = 0; i < 100; ++i) {
    if (pthread_mutex_trylock(&mutex) == 0) return;
    relax();
  }
  pthread_mutex_lock(&mutex);
}

void unlock() { pthread_mutex_unlock(&mutex); }

void* serve(void* /*unused*/) {
  for (;;) {
    const bool invited = spin_until([] { return open_seats.load(std::memory_order_relaxed) > 0; });
    lock();
    if (!invited && open_seats == 0 && !stopping) {
      ++sleepers;
      pthread_cond_wait(&wake, &mutex);
      --sleepers;
    }
    const bool stop = stopping;
    Job* job = stop ? nullptr : newest;
    while (job != nullptr && job->seats == 0) job = job->older;
    if (job != nullptr) {
      --job->seats;
      --open_seats;
      ++job->helping;
    }
    unlock();
    if (stop) return nullptr;
    if (job == nullptr) continue;
    job->work();
    --job->helping;
  }
}

// The child of a fork has none of the threads, and may have inherited the mutex locked.
void forget_workers() {
  pthread_mutex_init(&mutex, nullptr);
  pthread_cond_init(&wake, nullptr);
  worker_count = sleepers = 0;
  newest = nullptr;
  open_seats = 0;
}

// Workers block signals, which are the app's to handle. Blocking a fault would kill the process past its
// handlers.
void start_workers(int wanted) {
  sigset_t all, previous;
  sigfillset(&all);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  while (worker_count < wanted && pthread_create(&workers[worker_count], &attributes, serve, nullptr) == 0) {
    ++worker_count;
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

[[gnu::constructor]] void watch_for_fork() { pthread_atfork(nullptr, nullptr, forget_workers); }

// At exit or dlclose. The workers must be gone before their code is.
[[gnu::destructor]] void stop_workers() {
  lock();
  stopping = true;
  pthread_cond_broadcast(&wake);
  unlock();
  for (int i = 0; i < worker_count; ++i) pthread_join(workers[i], nullptr);
}

}  // namespace

int allowed_cpus() {
#if defined(__linux__)
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
#endif
  return static_cast<int>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

void run_on_pool(strew_task task, void* closure, int count, int helpers) {
  Job job{task, closure, count, helpers};
  lock();
  if (worker_count < helpers && !stopping) start_workers(helpers);
  job.older = newest;
  newest = &job;
  open_seats += helpers;
  const int to_wake = std::min(helpers, sleepers);
  unlock();
  for (int i = 0; i < to_wake; ++i) pthread_cond_signal(&wake);

  job.work();

  lock();
  Job** link = &newest;
  while (*link != &job) link = &(*link)->older;
  *link = job.older;
  open_seats -= job.seats;
  unlock();
  while (!spin_until([&] { return job.helping == 0; })) sched_yield();
}

}  // namespace strew::cpu
