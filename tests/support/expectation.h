// What a call must do to every byte of its tensors' storage, gaps included.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/call.h"

namespace strew::test {

// A copy of the storage behind some tensors.
class Snapshot {
 public:
  explicit Snapshot(const std::vector<Tensor>& tensors);

  bool matches() const;
  void restore() const;
  // The copy of the byte at `address`, which is in the storage of `tensor`.
  const std::byte* copy_of(const Tensor& tensor, const std::byte* address) const;

 private:
  std::vector<std::pair<Storage*, Bytes>> copies_;
};

// Runs the reference on a well-formed call, and then puts the call's memory back as it was.
class Expectation {
 public:
  // `tolerance` is relative, and applies to floating-point sums, products and means.
  explicit Expectation(const Call& call, double tolerance = 0);

  strew_status status() const { return status_; }
  // Puts the memory back, so that the call can run again.
  void reset() const { before_.restore(); }
  // What is wrong after a run that returned `status` on this thread, or "" if nothing is. Bytes that the API
  // leaves open are overwritten with the reference's.
  std::string find_fault(strew_status status) const;

 private:
  std::string find_message_fault() const;
  std::string find_memory_fault() const;
  std::string compare(const Tensor& tensor, const std::string& name, int64_t size) const;
  bool is_close(const std::byte* actual, const std::byte* expected) const;
  bool is_hit(int64_t cell) const;

  Call call_;
  double tolerance_;
  Snapshot before_;
  strew_status status_;
  Snapshot after_;
  mutable Bytes hits_;
};

}  // namespace strew::test
