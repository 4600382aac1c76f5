#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <numeric>
#include <vector>

namespace strew::test {

// SplitMix64. Unlike <random>'s distributions, it draws the same values with every standard library.
class Rng {
 public:
  explicit Rng(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  double unit() { return static_cast<double>(static_cast<int64_t>(bits() >> 11)) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }
  int64_t below(int64_t limit) { return static_cast<int64_t>(unit() * static_cast<double>(limit)); }
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }

  // In [1, high], with each power of two about as likely as the next.
  int64_t log_uniform(int64_t high) {
    const int64_t low =
        int64_t{1} << below(static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(high))));
    return between(low, std::min(2 * low - 1, high));
  }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

  template <typename Container>
  auto pick(const Container& choices) {
    return choices[below(std::ssize(choices))];
  }

  std::vector<int64_t> permutation(int64_t size) {
    std::vector<int64_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    for (int64_t i = size - 1; i > 0; --i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }

 private:
  uint64_t state_;
};

}  // namespace strew::test
