#include "workloads/job.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "workloads/api.h"
#include "workloads/random_data.h"

namespace strew::bench {

DLTensor make_tensor(void* data, DLDataType dtype, const Layout& layout) {
  return {.data = data,
          .device = {kDLCPU, 0},
          .ndim = layout.rank(),
          .dtype = dtype,
          .shape = const_cast<int64_t*>(layout.shape.data()),
          .strides = const_cast<int64_t*>(layout.strides.data()),
          .byte_offset = 0};
}

int64_t rotation_length(const Workload& workload) {
  // More branches than a predictor holds, in few enough bytes to leave small rows in their cache level.
  constexpr int64_t kRotatedElements = 1 << 18;
  if (!is_masked(workload.op) && !is_indexed(workload.op)) return 1;
  return std::clamp<int64_t>(kRotatedElements / workload.selector.stored().elements(), 2, 256);
}

Job::Job(Workload workload, uint64_t seed) : workload_(std::move(workload)) {
  const Workload& w = workload_;
  test::Rng random(seed);
  const auto random_values = [&](const Layout& layout) {
    Buffer buffer(layout.span() * w.width());
    fill_values(w, buffer, random.bits());
    return buffer;
  };
  out_seed_ = random.bits();
  out_ = Buffer(w.out.span() * w.width());
  source_ = random_values(w.source);
  if (!w.in_place) self_ = random_values(w.self);

  const int64_t selector_bytes = w.selector.span() * test::width_of(w.selector_dtype);
  const int64_t pitch = (selector_bytes + kCacheLineBytes - 1) / kCacheLineBytes * kCacheLineBytes;
  selectors_ = Buffer(pitch * rotation_length(w));
  for (int64_t at = 0; at < selectors_.size(); at += pitch) {
    rotation_.push_back({.self = make_tensor((w.in_place ? out_ : self_).data(), w.dtype, w.self),
                         .selector = make_tensor(selectors_.data() + at, w.selector_dtype, w.selector),
                         .source = make_tensor(source_.data(), w.dtype, w.source),
                         .out = make_tensor(out_.data(), w.dtype, w.out),
                         .count = make_tensor(&count_, test::kI64, scalar_)});
    if (is_masked(w.op) || is_indexed(w.op)) fill_selector(w, rotation_.back().selector, random);
  }

  reset();
  call_through(reference_api(), nullptr, w)(rotation_.front());
  const bool packs = w.op == Op::kMaskedSelect;
  expected_ = Buffer(packs ? w.trues() * w.width() : out_.size());
  std::memcpy(expected_.data(), out_.data(), expected_.size());
}

void Job::reset() {
  fill_values(workload_, out_, out_seed_);
  count_ = -1;
}

std::vector<std::span<std::byte>> Job::memory() {
  std::vector<std::span<std::byte>> all{std::as_writable_bytes(std::span(&count_, 1))};
  for (const Buffer* buffer : {&self_, &selectors_, &source_, &out_})
    all.emplace_back(buffer->data(), buffer->size());
  return all;
}

bool Job::is_right(const Call& call) {
  reset();
  call(rotation_.front());
  if (workload_.op == Op::kMaskedSelect && count_ != workload_.trues()) return false;
  return std::memcmp(out_.data(), expected_.data(), expected_.size()) == 0;
}

Contender Job::contender(Call call) {
  return [this, call = std::move(call)](int64_t calls) {
    const Stopwatch stopwatch;
    for (; calls > 0; --calls) {
      call(rotation_[next_]);
      next_ = next_ + 1 == rotation_.size() ? 0 : next_ + 1;
    }
    return stopwatch.seconds();
  };
}

}  // namespace strew::bench
