#include "contenders/copy_floor.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <thread>

#include "workloads/buffer.h"

namespace strew::bench {
namespace {

// One thread's share. A copied byte is read once and written once, so it copies half of the traffic.
class alignas(kCacheLineBytes) Lane {
 public:
  Lane(const Traffic& traffic, int lanes)
      : step_(share(traffic.bytes, lanes)), from_(share(traffic.footprint, lanes)), to_(from_.size()) {
    std::memset(from_.data(), 1, from_.size());
    std::memset(to_.data(), 0, to_.size());
  }

  void copy(int64_t calls) {
    for (; calls > 0; --calls) {
      for (int64_t left = step_; left > 0;) {
        const int64_t bytes = std::min(left, from_.size() - at_);
        std::memcpy(to_.data() + at_, from_.data() + at_, bytes);
        left -= bytes;
        at_ = at_ + bytes == from_.size() ? 0 : at_ + bytes;
      }
    }
  }

 private:
  static int64_t share(int64_t bytes, int lanes) {
    return std::max<int64_t>(bytes / 2 / lanes / kCacheLineBytes, 1) * kCacheLineBytes;
  }

  int64_t step_;
  Buffer from_;
  Buffer to_;
  int64_t at_ = 0;
};

// The lanes start together and time themselves, so that starting threads is not charged to the floor.
double time_lanes(std::vector<Lane>& lanes, int64_t calls) {
  std::atomic<size_t> ready = 0;
  const auto work = [&](Lane& lane) {
    for (++ready; ready < lanes.size();) std::this_thread::yield();
    const Stopwatch stopwatch;
    lane.copy(calls);
    return stopwatch.seconds();
  };
  std::vector<double> seconds(lanes.size());
  std::vector<std::thread> helpers;
  for (size_t i = 1; i < lanes.size(); ++i) helpers.emplace_back([&, i] { seconds[i] = work(lanes[i]); });
  seconds[0] = work(lanes[0]);
  for (std::thread& helper : helpers) helper.join();
  return *std::max_element(seconds.begin(), seconds.end());
}

}  // namespace

Contender copy_floor(const Traffic& traffic, int threads) {
  auto lanes = std::make_shared<std::vector<Lane>>();
  for (int i = 0; i < threads; ++i) lanes->emplace_back(traffic, threads);
  return [lanes](int64_t calls) { return time_lanes(*lanes, calls); };
}

}  // namespace strew::bench
