// A job is a workload with its data: every contender runs on these buffers.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "timer.h"
#include "workloads/buffer.h"
#include "workloads/workload.h"

namespace strew::bench {

// The tensors of one call.
struct Operands {
  DLTensor self;
  DLTensor selector;
  DLTensor source;
  DLTensor out;
  DLTensor count;
};

// One way to do a job once.
using Call = std::function<void(Operands&)>;

// `layout` must outlive the tensor.
DLTensor make_tensor(void* data, DLDataType dtype, const Layout& layout);

// How many masks or indices a workload rotates through, so that no branch predictor learns them.
int64_t rotation_length(const Workload& workload);

class Job {
 public:
  // Draws the data and runs the reference. Another seed gives fresh data.
  explicit Job(Workload workload, uint64_t seed = 0);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  const Workload& workload() const { return workload_; }
  // These differ only in their mask or index.
  const std::vector<Operands>& rotation() const { return rotation_; }
  // What the memory of `out` holds after reset() and a right call on the first operands.
  const Buffer& expected() const { return expected_; }

  // All the memory that the operands point into.
  std::vector<std::span<std::byte>> memory();

  // Puts back what `out`, or an in-place `self`, held at first.
  void reset();
  // Whether `call` gives the reference's bits, and leaves any gaps in `out` alone.
  bool is_right(const Call& call);
  // Times `call` on the rotating operands. The job must outlive the contender.
  Contender contender(Call call);

 private:
  Workload workload_;
  uint64_t out_seed_;
  Buffer self_;
  Buffer selectors_;
  Buffer source_;
  Buffer out_;
  Buffer expected_;
  Layout scalar_;
  int64_t count_ = 0;
  std::vector<Operands> rotation_;
  size_t next_ = 0;
};

}  // namespace strew::bench
