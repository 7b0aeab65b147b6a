// The transposition table: what is known of the positions already searched.
#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>

#include "engine/search/key.hpp"

namespace letterpile::engine {

/// Bounds on the margin of the side to move, its key's settled points aside.
struct Known {
  Score lower = -score_limit;
  Score upper = score_limit;

  /// Whether the bounds say if the margin reaches `goal`, and the one that says so.
  bool settles(Score goal) const { return lower >= goal || upper < goal; }
  Score bound(Score goal) const { return lower >= goal ? lower : upper; }
};

/// Threads share it without locks: each word of a key is stored mixed with the slot's words before it, so a slot that
/// two threads wrote at once matches no key.
class Table {
 public:
  /// Takes at most `bytes`, or less if the system has less to give.
  explicit Table(size_t bytes);

  void prefetch(const Key& key) const { __builtin_prefetch(&bucket(key)); }

  Known find(const Key& key) const {
    for (Slot& stored : bucket(key).slots) {
      const Slot slot = load(stored);
      if (!holds(slot, key)) continue;
      return {static_cast<Score>(slot[0]) >> tag_bits, static_cast<Score>(slot[1]) >> tag_bits};
    }
    return {};
  }

  /// Of a bucket's two slots, the first keeps the position nearest the root and the second the latest.
  void save(const Key& key, Score lower, Score upper) {
    auto& [nearest, latest] = bucket(key).slots;
    const Slot rival = load(nearest);
    const bool nearer = depth_tag(key) >= (rival[0] & tag_mask);
    if (nearer && !holds(rival, key)) store(latest, rival);
    const std::uint64_t low = static_cast<std::uint64_t>(lower) << tag_bits | depth_tag(key);
    const std::uint64_t high = static_cast<std::uint64_t>(upper) << tag_bits | key.held;
    const std::uint64_t first = key.words[0] ^ mix(low, high);
    store(nearer ? nearest : latest, {low, high, first, key.words[1] ^ mix(first, key.words[0])});
  }

 private:
  /// The lower bound above the depth tag; the upper bound above the top letter; the key's two words.
  using Slot = std::array<std::uint64_t, 4>;
  struct alignas(64) Bucket {
    std::array<Slot, 2> slots;
  };

  static constexpr int tag_bits = 8;
  static constexpr std::uint64_t tag_mask = (1 << tag_bits) - 1;

  /// Larger nearer the root, and zero only in an empty slot.
  static std::uint64_t depth_tag(const Key& key) { return tag_mask - key.ply; }
  static std::uint64_t mix(std::uint64_t one, std::uint64_t two) {
    return std::rotl(one * 0xbf58476d1ce4e5b9, 32) + two * 0x94d049bb133111eb;
  }
  static bool holds(const Slot& slot, const Key& key) {
    return slot[2] == (key.words[0] ^ mix(slot[0], slot[1])) &&
           slot[3] == (key.words[1] ^ mix(slot[2], key.words[0])) && (slot[0] & tag_mask) == depth_tag(key) &&
           (slot[1] & tag_mask) == key.held;
  }
  static Slot load(Slot& slot) {
    const auto word = [&](size_t index) { return std::atomic_ref(slot[index]).load(std::memory_order_relaxed); };
    return {word(0), word(1), word(2), word(3)};
  }
  static void store(Slot& slot, const Slot& words) {
#pragma GCC unroll 4
    for (size_t index = 0; index < slot.size(); ++index) {
      std::atomic_ref(slot[index]).store(words[index], std::memory_order_relaxed);
    }
  }
  Bucket& bucket(const Key& key) const { return buckets_[(key.hash() >> 32) * count_ >> 32]; }

  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  Bucket* buckets_ = nullptr;
  std::uint64_t count_ = 0;
};

}  // namespace letterpile::engine
