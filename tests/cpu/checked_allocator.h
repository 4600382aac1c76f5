#pragma once

#include <gtest/gtest.h>
#include <strew/strew.h>

#include <bit>
#include <thread>
#include <vector>

#include "harness/context.h"
#include "support/tensor.h"

namespace strew::test {

// A context's allocator that holds strew to the header's promises. Each block is dirty, and ends at a guard
// page.
class CheckedAllocator {
 public:
  explicit CheckedAllocator(strew_context* context) {
    require_ok(strew_context_set_allocator(context, allocate, release, this));
  }
  CheckedAllocator(const CheckedAllocator&) = delete;
  CheckedAllocator& operator=(const CheckedAllocator&) = delete;
  ~CheckedAllocator() { EXPECT_TRUE(blocks_.empty()) << "scratch was not released"; }

  int64_t failing_request = -1;
  int64_t limit = int64_t{1} << 30;  // on the bytes held at once
  int64_t requests = 0;
  int64_t peak = 0;

 private:
  static void* allocate(void* user, size_t bytes, size_t alignment) {
    auto& self = *static_cast<CheckedAllocator*>(user);
    EXPECT_EQ(std::this_thread::get_id(), self.caller_);
    EXPECT_TRUE(std::has_single_bit(alignment)) << alignment;
    const auto size = static_cast<int64_t>(bytes);
    if (self.requests++ == self.failing_request || bytes > static_cast<size_t>(self.limit - self.held_))
      return nullptr;
    self.alignment_ = alignment;
    self.held_ += size;
    self.peak = std::max(self.peak, self.held_);
    const Layout layout{.margin = static_cast<int64_t>(-bytes % alignment)};
    return self.blocks_.emplace_back(kU8, Shape{size}, layout).get()->data;
  }

  static void release(void* user, void* memory, size_t bytes, size_t alignment) {
    auto& self = *static_cast<CheckedAllocator*>(user);
    EXPECT_EQ(std::this_thread::get_id(), self.caller_);
    ASSERT_TRUE(!self.blocks_.empty() && self.blocks_.back().get()->data == memory)
        << "not released in reverse order";
    EXPECT_EQ(bytes, static_cast<size_t>(self.blocks_.back().size()));
    EXPECT_EQ(alignment, self.alignment_);
    self.held_ -= self.blocks_.back().size();
    self.blocks_.pop_back();
  }

  std::thread::id caller_ = std::this_thread::get_id();
  std::vector<Tensor> blocks_;
  int64_t held_ = 0;
  size_t alignment_ = 0;
};

}  // namespace strew::test
