#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace strew::bench {

inline constexpr int64_t kCacheLineBytes = 64;

// Uninitialised memory, aligned as PyTorch aligns its tensors. All timed memory comes from here.
class Buffer {
 public:
  explicit Buffer(int64_t bytes = 0)
      : data_(static_cast<std::byte*>(::operator new(bytes, kAlignment))), size_(bytes) {}

  std::byte* data() const { return data_.get(); }
  int64_t size() const { return size_; }

 private:
  static constexpr std::align_val_t kAlignment{kCacheLineBytes};
  struct Release {
    void operator()(std::byte* data) const { ::operator delete(data, kAlignment); }
  };

  std::unique_ptr<std::byte, Release> data_;
  int64_t size_;
};

}  // namespace strew::bench
