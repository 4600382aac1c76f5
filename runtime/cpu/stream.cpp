#include "runtime/cpu/stream.h"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "runtime/cpu/copy.h"

namespace strew::cpu {

Stream::Stream(const Nest& nest, int operand, int width) : width_(width) {
  Dim* last = dims_;
  *last = {1, width};
  int64_t size = 1, period = 1;
  for (const Loop* loop = nest.loops; loop != nest.loops + nest.rank; ++loop) {
    const Dim dim{loop->extent, loop->stride[operand]};
    if (dim.extent == 1) continue;
    if (size == 1) {
      *last = dim;
    } else if (last->stride * last->extent == dim.stride) {
      last->extent *= dim.extent;
    } else {
      *++last = dim;
    }
    size *= dim.extent;
    if (dim.stride != 0) period = size;
  }
  data_ = nest.data[operand];
  rank_ = static_cast<int>(last - dims_) + 1;
  size_ = size;
  period_ = period;
  dense_ = rank_ == 1 && dims_[0].stride == width;
}

Stream Stream::every(int64_t step) const {
  Nest outer;
  outer.data[0] = data_;
  outer.add({dims_[0].extent / step, {dims_[0].stride * step}});
  for (int i = 1; i < rank_; ++i) outer.add({dims_[i].extent, {dims_[i].stride}});
  return {outer, 0, width_};
}

Stream::Lines Stream::lines() const {
  constexpr int64_t kLine = 64;
  int64_t inner = 1;
  for (int i = 0; i < rank_; inner *= dims_[i++].extent) {
    const int64_t stride = std::abs(dims_[i].stride);
    if (stride == 0 || (i == 0 && is_one_element(dims_[i].extent, stride))) continue;
    if (stride < kLine) return {inner, std::min(kLine / stride, dims_[i].extent)};
  }
  return {1, 1};
}

char* Stream::at(int64_t position) const {
  char* address = data_;
  for (int i = 0; i + 1 < rank_; position /= dims_[i++].extent) {
    address += position % dims_[i].extent * dims_[i].stride;
  }
  return address + position * dims_[rank_ - 1].stride;
}

char* Stream::dense_within_row(int64_t position, int64_t count) const {
  const Dim& row = dims_[0];
  const bool fits =
      row.stride == width_ && count <= row.extent && position % row.extent + count <= row.extent;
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
    for (bool whole = true; whole && box.rank < rank_;) {
      const Dim& loop = dims_[box.rank];
      const int64_t steps = std::min(loop.extent - coordinate % loop.extent, count / volume);
      if (steps == 0) break;
      box.add({steps, {}});
      box.loops[box.rank - 1].stride[own_side] = loop.stride;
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

int64_t Staging::last_cut(int64_t least, int64_t most) const {
  const auto [apart, count] = stream_.lines();
  for (int64_t lines = count; lines >= 1; lines = static_cast<int64_t>(std::bit_ceil<uint64_t>(lines) / 2)) {
    const int64_t step = apart * lines;
    if (step <= capacity_ && most / step * step >= least) return most / step * step;
  }
  return most;
}

void Staging::keep_from(int64_t position) {
  count_ = position >= first_ ? std::max<int64_t>(first_ + count_ - position, 0) : 0;
  if (count_ > 0) std::memmove(buffer_, slot(position), count_ * stream_.width());
  first_ = position;
}

const char* Reader::stage(int64_t position, int64_t count) {
  // A sequence that repeats may already be in the buffer from an earlier period.
  const int64_t offset = position >= first_ && count_ > 0 ? (position - first_) % stream_.period() : count_;
  if (offset + count <= count_) return slot(first_ + offset);
  keep_from(position);
  const int64_t loaded = position + count_, least = position + count, most = position + capacity_;
  const int64_t end = end_ <= most                        ? std::max(end_, least)
                      : stream_.period() <= capacity_ / 2 ? most
                                                          : last_cut(least, most);
  stream_.load(loaded, end - loaded, slot(loaded));
  count_ = end - position;
  return buffer_;
}

char* Writer::stage(int64_t position, int64_t count) {
  if (position != first_ + count_) {
    flush();
    first_ = position;
  } else if (count_ + count > capacity_) {
    const int64_t cut = last_cut(position + count - capacity_, position);
    stream_.store(first_, cut - first_, buffer_);
    keep_from(cut);
  }
  count_ += count;
  return slot(position);
}

}  // namespace strew::cpu
