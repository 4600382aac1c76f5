// Where a job's tensors live while it is measured. This is all that differs between a CPU and a GPU.
#pragma once

#include <memory>
#include <string>

#include "workloads/job.h"

namespace strew::tuner {

// Leaves the tensors in host memory. A GPU overrides the four steps.
class Placement {
 public:
  explicit Placement(bench::Job& job) : job_(job) {}
  virtual ~Placement() = default;

  // As the job's own, but on the device. The placement must outlive the contender.
  bool is_right(const bench::Call& call);
  bench::Contender contender(const bench::Call& call);

 protected:
  // Copies every tensor of the job's rotation, as it is now, to the device.
  virtual void upload() {}
  // The device's twin of one member of the rotation.
  virtual bench::Operands& on_device(bench::Operands& host) { return host; }
  virtual void wait() {}
  // Copies the results back.
  virtual void download() {}

  bench::Job& job_;
};

// Throws std::runtime_error if this program cannot reach the device of `isa`.
std::unique_ptr<Placement> place(bench::Job& job, const std::string& isa);

}  // namespace strew::tuner
