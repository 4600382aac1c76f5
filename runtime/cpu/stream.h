// The broadcast stage on the CPU: operands of any layout, seen as flat sequences. A stretch that is not dense
// in memory passes through a small buffer, so each kernel needs only a dense variant.
#pragma once

#include <span>

#include "runtime/call.h"
#include "runtime/nest.h"

namespace strew::cpu {

// Whether an innermost loop is so short and dense that it acts as one element, as the halves of a wide one
// do.
constexpr bool is_one_element(int64_t extent, int64_t stride) { return extent <= 16 / stride; }

// One operand of a nest, in the nest's order. Positions count elements of `width` bytes.
class Stream {
 public:
  struct Dim {
    int64_t extent, stride;
  };

  Stream(const Nest& nest, int operand, int width);
  // Row-major order.
  explicit Stream(const Tensor& tensor) : Stream(Nest(tensor, tensor.size, {&tensor}), 0, tensor.unit) {}

  int width() const { return width_; }
  int64_t size() const { return size_; }
  bool is_dense() const { return dense_; }
  bool is_scalar() const { return period_ == 1; }
  // After how many positions the sequence repeats.
  int64_t period() const { return period_; }
  // How many neighbouring positions share each element, and the stream with them counted once.
  int64_t repeats() const { return dims_[0].stride == 0 ? dims_[0].extent : 1; }
  Stream without_repeats() const { return every(repeats()); }
  // Whether each stretch of `row` positions is dense.
  bool has_dense_rows(int64_t row) const {
    return row == 1 || (dims_[0].stride == width_ && dims_[0].extent % row == 0);
  }
  // The positions that are a multiple of `step`, which divides the innermost dim.
  Stream every(int64_t step) const;
  std::span<const Dim> dims() const { return {dims_, dims_ + rank_}; }
  // The elements of a cache line: `count` of them, which are `apart` positions from each other.
  struct Lines {
    int64_t apart, count;
  };
  Lines lines() const;
  // How many positions a buffer must hold to use the whole of each cache line that it touches.
  int64_t positions_per_line() const { return lines().apart * lines().count; }

  char* at(int64_t position) const;
  // The stretch's own memory if it is dense there, or null.
  char* dense_at(int64_t position, int64_t count) const {
    return dense_ ? data_ + position * width_ : dense_within_row(position, count);
  }
  void load(int64_t position, int64_t count, void* dense) const { transfer(position, count, dense, true); }
  void store(int64_t position, int64_t count, const void* dense) const {
    transfer(position, count, const_cast<void*>(dense), false);
  }

 private:
  char* dense_within_row(int64_t position, int64_t count) const;
  void transfer(int64_t position, int64_t count, void* dense, bool loading) const;

  char* data_;
  int width_, rank_;
  int64_t size_, period_;
  bool dense_;
  Dim dims_[kMaxLoops];
};

// Copies a stretch of one stream to a stretch of another.
void copy_stretch(const Stream& to, int64_t to_position, const Stream& from, int64_t from_position,
                  int64_t count);

// The most bytes that one read or write asks for.
constexpr int64_t kStretchBytes = 16384;

// The buffer of a Reader or a Writer, which holds `count_` positions from `first_`.
class Staging {
 public:
  explicit Staging(const Stream& stream)
      : stream_(stream), capacity_(kStretchBytes >> log2_width(stream.width())) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

 protected:
  char* slot(int64_t position) { return buffer_ + (position - first_) * stream_.width(); }
  // Where to end a transfer, from `least` to `most`, so that it is whole tiles of a transposed stream.
  int64_t last_cut(int64_t least, int64_t most) const;
  // Drops what the buffer holds before `position`.
  void keep_from(int64_t position);

  const Stream& stream_;
  int64_t capacity_, first_ = 0, count_ = 0;
  alignas(64) char buffer_[kStretchBytes];
};

class Reader : Staging {
 public:
  // Reads no further ahead than `end`.
  Reader(const Stream& stream, int64_t end) : Staging(stream), end_(end) {}

  // A dense view of a stretch, until the next read.
  const char* read(int64_t position, int64_t count) {
    const char* own = stream_.dense_at(position, count);
    return own != nullptr ? own : stage(position, count);
  }

 private:
  const char* stage(int64_t position, int64_t count);

  int64_t end_;
};

// Stretches must be written in order. They reach the stream by the time the Writer is destroyed.
class Writer : Staging {
 public:
  explicit Writer(const Stream& stream) : Staging(stream) {}
  ~Writer() { flush(); }

  // Dense memory that the caller must fill before the next write.
  char* write(int64_t position, int64_t count) {
    char* own = stream_.dense_at(position, count);
    return own != nullptr ? own : stage(position, count);
  }

 private:
  char* stage(int64_t position, int64_t count);
  void flush() {
    if (count_ > 0) stream_.store(first_, count_, buffer_);
    count_ = 0;
  }
};

}  // namespace strew::cpu
