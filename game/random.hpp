// Random numbers that are the same for a seed on every machine, which the standard distributions do not promise.
#pragma once

#include <cassert>
#include <cstdint>
#include <iterator>
#include <utility>

namespace letterpile {

/// SplitMix64. Not for secrets.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t bits = state_;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Uniform from 0 to `count` - 1.
  std::uint64_t below(std::uint64_t count) {
    assert(count > 0);
    // The lowest 2^64 % `count` values would make it uneven. The first test nearly always saves that division.
    std::uint64_t bits = next();
    while (bits < count && bits < -count % count) bits = next();
    return bits % count;
  }

  /// Uniform from `low` to `high`, both included.
  int between(int low, int high) {
    const auto count = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return static_cast<int>(low + static_cast<std::int64_t>(below(count)));
  }

  /// True `percent` times in a hundred.
  bool chance(int percent) { return between(0, 99) < percent; }

  template <typename Range>
  auto& pick(Range& items) {
    return items[below(std::size(items))];
  }

  template <typename Range>
  void shuffle(Range& items) {
    for (auto count = std::size(items); count > 1; --count) std::swap(items[count - 1], items[below(count)]);
  }

 private:
  std::uint64_t state_;
};

/// A seed from the operating system, for a run that was given none.
std::uint64_t fresh_seed();

}  // namespace letterpile
