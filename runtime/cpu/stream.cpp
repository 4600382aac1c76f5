#include "runtime/cpu/stream.h"

#include <cstdlib>
#include <cstring>

#include "runtime/cpu/copy.h"
#include "runtime/cpu/isa.h"

namespace strew::cpu {

Stream::Stream(const Nest& nest, int operand, int width) : width_(width), size_(1), period_(1) {
  nest_.data[0] = nest.data[operand];
  for (int i = 0; i < nest.rank; ++i) {
    const int64_t extent = nest.loops[i].extent, stride = nest.loops[i].stride[operand];
    if (extent == 1) continue;
    size_ *= extent;
    if (stride != 0) period_ = size_;
    Loop* last = nest_.rank > 0 ? &nest_.loops[nest_.rank - 1] : nullptr;
    if (last != nullptr && last->stride[0] * last->extent == stride) {
      last->extent *= extent;
    } else {
      nest_.add({extent, {stride}});
    }
  }
  if (nest_.rank == 0) nest_.add({1, {width}});
  dense_ = nest_.rank == 1 && nest_.loops[0].stride[0] == width;
}

Stream Stream::without_repeats() const {
  if (repeats() == 1) return *this;
  Nest outer = nest_;
  outer.remove(0);
  return {outer, 0, width_};
}

int64_t Stream::positions_per_line() const {
  constexpr int64_t kLine = 64;
  int64_t inner = 1;
  for (int i = 0; i < nest_.rank; inner *= nest_.loops[i++].extent) {
    const int64_t stride = std::abs(nest_.loops[i].stride[0]);
    if (stride != 0 && stride < kLine) return inner * std::min(kLine / stride, nest_.loops[i].extent);
  }
  return 1;
}

char* Stream::at(int64_t position) const {
  char* address = nest_.data[0];
  for (int i = 0; i + 1 < nest_.rank; position /= nest_.loops[i++].extent) {
    address += position % nest_.loops[i].extent * nest_.loops[i].stride[0];
  }
  return address + position * nest_.loops[nest_.rank - 1].stride[0];
}

char* Stream::dense_within_row(int64_t position, int64_t count) const {
  const Loop& row = nest_.loops[0];
  const bool fits =
      row.stride[0] == width_ && count <= row.extent && position % row.extent + count <= row.extent;
  return fits ? at(position) : nullptr;
}

// Cuts the stretch into boxes: each takes whole inner loops, and as many steps as it can of the next one.
void Stream::transfer(int64_t position, int64_t count, void* dense, bool loading) const {
  char* packed = static_cast<char*>(dense);
  if (char* own = count > 0 ? dense_at(position, count) : nullptr) {
    std::memcpy(loading ? packed : own, loading ? own : packed, count * width_);
    return;
  }
  const int own_side = loading ? kFrom : kTo, packed_side = loading ? kTo : kFrom;
  while (count > 0) {
    Nest box;
    int64_t volume = 1, coordinate = position;
    for (bool whole = true; whole && box.rank < nest_.rank;) {
      const Loop& loop = nest_.loops[box.rank];
      const int64_t steps = std::min(loop.extent - coordinate % loop.extent, count / volume);
      if (steps == 0) break;
      box.add({steps, {}});
      box.loops[box.rank - 1].stride[own_side] = loop.stride[0];
      whole = steps == loop.extent;
      volume *= steps;
      coordinate /= loop.extent;
    }
    box.data[own_side] = at(position);
    box.make_dense(packed_side, packed, width_);
    copy(box, width_);
    packed += volume * width_;
    position += volume;
    count -= volume;
  }
}

void copy_stretch(const Stream& to, int64_t to_position, const Stream& from, int64_t from_position,
                  int64_t count) {
  if (char* dense = to.dense_at(to_position, count)) return from.load(from_position, count, dense);
  if (const char* dense = from.dense_at(from_position, count)) return to.store(to_position, count, dense);
  Reader reader(from, from_position + count);
  const int64_t most = kStretchBytes / to.width();
  for (int64_t done = 0; done < count; done += most) {
    const int64_t now = std::min(most, count - done);
    to.store(to_position + done, now, reader.read(from_position + done, now));
  }
}

strew_status Windows::reserve(Call& call, const Stream& stream, int tasks, int64_t budget) {
  if (budget < 2 * kStretchBytes || stream.is_dense() || call.is_small()) return STREW_OK;
  const int64_t wanted =
      round_up(std::min(stream.positions_per_line(), kMaxKernelExtent) * stream.width(), kStretchBytes);
  bytes_ = std::min({wanted, cache_bytes(), budget / tasks / kStretchBytes * kStretchBytes});
  return bytes_ > kStretchBytes ? call.allocate(bytes_ * tasks, memory_) : STREW_OK;
}

Staging::Staging(const Stream& stream, const Windows& windows, int task)
    : stream_(stream), buffer_(windows.memory(task)) {
  capacity_ = (buffer_ != nullptr ? windows.bytes() : kStretchBytes) >> __builtin_ctz(stream.width());
  if (buffer_ == nullptr) buffer_ = local_;
}

const char* Reader::stage(int64_t position, int64_t count) {
  // A sequence that repeats may already be in the buffer from an earlier period.
  const int64_t offset = position >= first_ ? (position - first_) % stream_.period() : count_;
  if (offset + count <= count_) return slot(first_ + offset);
  first_ = position;
  count_ = std::max(count, std::min(capacity_, end_ - position));
  stream_.load(first_, count_, buffer_);
  return buffer_;
}

char* Writer::stage(int64_t position, int64_t count) {
  if (position != first_ + count_ || count_ + count > capacity_) {
    flush();
    first_ = position;
  }
  count_ += count;
  return slot(position);
}

}  // namespace strew::cpu
