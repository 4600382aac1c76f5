#pragma once

#include "runtime/call.h"
#include "runtime/nest.h"

namespace strew::cpu {

constexpr int kMaxTasks = 256;

// The threads that a pass deserves, and the tasks that it is cut into.
class Team {
 public:
  // `traffic` is the bytes that the pass reads and writes.
  Team(const Call& call, double traffic) : context_(call.context()) {
    if (!call.is_small() && context_.threads != 1) recruit(traffic);
  }

  int threads() const { return threads_; }
  int tasks() const { return tasks_; }
  // For work that needs scratch, or repeats itself, for each task.
  void one_task_each() { tasks_ = threads_; }
  void limit(int64_t most_tasks);

  // Where a task's share of `total` starts, at a multiple of `step`. Task `tasks()` starts at `total`.
  int64_t start(int task, int64_t total, int64_t step = 1) const {
    return task == tasks_ ? total
           : task == 0
               ? 0
               : total / step / tasks_ * task * step + std::min<int64_t>(task, total / step % tasks_) * step;
  }

  // Calls body(task) for each task.
  template <class Body>
  void run(const Body& body) const {
    if (tasks_ == 1) return body(0);
    dispatch([](void* closure, int32_t task) { (*static_cast<const Body*>(closure))(task); },
             const_cast<Body*>(&body));
  }

  // Calls body(part) for parts that together make up `nest`.
  template <class Body>
  void run_parts(const Nest& nest, const Body& body) const {
    if (tasks_ == 1 || nest.rank == 0) return body(nest);
    const int loop = loop_to_split(nest);
    const int64_t extent = nest.loops[loop].extent, step = extent >= 256 * tasks_ ? 64 : 1;
    run([&](int task) {
      Nest part = nest;
      const int64_t first = start(task, extent, step);
      part.slice(loop, first, start(task + 1, extent, step) - first);
      if (part.loops[loop].extent > 0) body(part);
    });
  }

 private:
  void recruit(double traffic);
  void dispatch(strew_task task, void* closure) const;
  int loop_to_split(const Nest& nest) const;

  const strew_context& context_;
  int threads_ = 1, tasks_ = 1;
};

// The bytes of `count` elements, which for broadcast tensors can be past any integer.
inline double traffic(int64_t count, int64_t bytes_each) {
  return static_cast<double>(count) * static_cast<double>(bytes_each);
}

}  // namespace strew::cpu
