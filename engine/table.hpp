// The transposition table: what is known of the positions already searched.
#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <optional>

#include "engine/tiling.hpp"
#include "game/dictionary.hpp"

namespace letterpile::engine {

/// Bounds on the final margin of the side to move.
struct Known {
  Score lower = -score_limit;
  Score upper = score_limit;
  std::optional<Take> best;
};

/// Threads share it without locks: an entry's key is stored mixed with its bounds, so a torn entry matches no place.
class Table {
 public:
  /// Takes at most `bytes`, or less if the system has less to give.
  explicit Table(size_t bytes);

  void prefetch(const Place& place) const { __builtin_prefetch(&bucket(place)); }

  Known find(const Place& place) const {
    for (Slot& slot : bucket(place).slots) {
      const std::uint64_t lower = load(slot.lower);
      const std::uint64_t upper = load(slot.upper);
      const std::uint64_t tag = load(slot.check) ^ mix(lower, upper);
      if (tag >> 1 == place.key()) return {Score(lower), Score(upper), Take(tag & 1)};
    }
    return {};
  }

  /// Of a bucket's two slots, the first keeps the position nearest the root and the second the latest.
  void save(const Place& place, Score lower, Score upper, Take best) {
    Bucket& home = bucket(place);
    Slot& first = home.slots[0];
    const std::uint64_t rival = (load(first.check) ^ mix(load(first.lower), load(first.upper))) >> 1;
    constexpr std::uint64_t ply_bits = 127;
    const bool nearer = rival == 0 || (place.key() & ply_bits) <= (rival & ply_bits);
    if (nearer && rival != 0 && rival != place.key()) {
      write(home.slots[1], load(first.check), load(first.lower), load(first.upper));
    }
    const auto low = static_cast<std::uint64_t>(lower);
    const auto high = static_cast<std::uint64_t>(upper);
    write(home.slots[nearer ? 0 : 1], (place.key() << 1 | static_cast<std::uint64_t>(best)) ^ mix(low, high), low,
          high);
  }

 private:
  struct Slot {
    std::uint64_t check, lower, upper;
  };
  struct alignas(64) Bucket {
    std::array<Slot, 2> slots;
  };

  static std::uint64_t load(std::uint64_t& word) { return std::atomic_ref(word).load(std::memory_order_relaxed); }
  static void write(Slot& slot, std::uint64_t check, std::uint64_t lower, std::uint64_t upper) {
    std::atomic_ref(slot.check).store(check, std::memory_order_relaxed);
    std::atomic_ref(slot.lower).store(lower, std::memory_order_relaxed);
    std::atomic_ref(slot.upper).store(upper, std::memory_order_relaxed);
  }
  static std::uint64_t mix(std::uint64_t lower, std::uint64_t upper) {
    return lower * 0xbf58476d1ce4e5b9 + upper * 0x94d049bb133111eb;
  }
  Bucket& bucket(const Place& place) const {
    return buckets_[((place.key() * 0x9e3779b97f4a7c15) >> 32) * count_ >> 32];
  }

  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  Bucket* buckets_ = nullptr;
  std::uint64_t count_ = 0;
};

}  // namespace letterpile::engine
