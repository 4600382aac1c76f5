#pragma once

#include <cstdint>

#include "runtime/context.h"
#include "runtime/errors.h"

namespace strew::gpu {

// One call's use of a GPU: its context, its stream and its scratch. All work is queued on the stream.
class Device {
 public:
  Device(const char* op, const strew_context& context) : op_(op), context_(context) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    if (is_open_) close();
  }

  // Makes a context of the device current, unless that has been done.
  strew_status open(int ordinal);
  void* stream() const { return context_.cuda_stream; }

  strew_status allocate(int64_t bytes, char*& memory);
  strew_status fill_words(char* memory, uint32_t word, int64_t count) const;
  // Puts up to 16 bytes on the device. They travel in the commands, so a captured graph keeps them.
  strew_status upload(const void* value, int bytes, char*& memory);
  // Waits for the stream.
  strew_status download(const char* memory, int bytes, void* value) const;

  // Turns the driver's result of doing `what` into a status.
  strew_status check(int result, const char* what) const;

  // Later kernels write nothing if the i64 at `found` is above `limit`.
  struct Guard {
    const char* found = nullptr;
    int64_t limit = -1;
  } guard;

 private:
  static constexpr int kMaxAllocations = 24, kUploadBytes = 256;

  void close();

  const char* op_;
  const strew_context& context_;
  int ordinal_ = 0;
  bool is_open_ = false, pushed_context_ = false;
  char* uploads_ = nullptr;
  int uploaded_ = 0, allocation_count_ = 0;
  Allocation allocations_[kMaxAllocations];
};

}  // namespace strew::gpu
