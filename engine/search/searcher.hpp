// One thread's alpha-beta search of the top of the pile. The last `tail_letters` letters are solved with vectors.
//
// The order of moves decides the size of a proof. A side that takes the top letter lets its opponent split each pair,
// which doubles the positions every two plies. One that keeps taking the second gets every other letter whatever its
// opponent does, so the replies lead to few positions, and the table answers for most of them. So the second letter is
// tried first wherever it looks good enough, even if the top one looks better.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/search/forecast.hpp"
#include "engine/search/meter.hpp"
#include "engine/search/path.hpp"
#include "engine/search/table.hpp"

namespace letterpile::engine {

inline constexpr size_t busy_slots = 1024;

/// What the searchers of one search have in common.
struct Shared {
  Shared(const Subgame& searched, Meter& counter);

  std::atomic<std::uint64_t>& busy_slot(const Key& key) { return busy[(key.hash() >> 32) % busy_slots]; }

  const Subgame& game;
  Meter& meter;
  int tail_ply;  ///< The ply at which `tail_letters` letters are left.
  TermLists lists;
  Forecast forecast;
  KeyMaker keys;
  Table table;
  /// The hashes of the positions that some searcher is in, so that the others can start elsewhere. Empty for one
  /// searcher.
  std::vector<std::atomic<std::uint64_t>> busy;
  /// Ends the present probe: one searcher has its result, or the meter has run out.
  std::atomic<bool> halt = false;
  /// Some margin did not fit in the searchers' lanes.
  std::atomic<bool> overflowed = false;
};

template <typename Lane>
class Searcher {
 public:
  explicit Searcher(Shared& shared) : shared_(shared), path_(shared.game, shared.lists, shared.tail_ply) {}

  /// Tests whether the final margin of the side to move after `moves`, banked points aside, reaches `goal`. Gives a
  /// lower bound of at least `goal` or an upper bound below it; or nothing if halted, or after `most_nodes` nodes.
  std::optional<Score> probe(std::span<const Take> moves, Score goal, std::uint64_t most_nodes) {
    retreat_ = no_retreat;
    root_ply_ = static_cast<int>(moves.size());
    allowance_ = most_nodes;
    Node node{.key = shared_.keys.start(), .worth = shared_.forecast.head_start()};
    for (const Take take : moves) {
      path_.take(node.place, take);
      node = child(node, take);
    }
    const Score value = search(node, goal);
    shared_.meter.spend(std::exchange(unreported_, 0));
    return retreat_ < 0 ? std::nullopt : std::optional(value);
  }

 private:
  static constexpr std::uint64_t nodes_per_report = 128;
  /// Closer to the tail than this, keeping out of each other's way costs searchers more than it saves.
  static constexpr int least_shared_depth = 6;

  static constexpr int no_retreat = Pile::max_size;

  struct Question {
    Key key;
    Score goal = 0;
  };

  struct Node {
    Place place;
    Key key;
    float worth = 0;  ///< The margin of the side to move so far, by the forecast.
  };

  Node child(const Node& node, Take take) const {
    const Place place = node.place.after(take);
    const int letter = node.place.letter(take);
    return {place, shared_.keys.after(node.key, letter, place), -(node.worth + shared_.forecast.worth(letter))};
  }

  bool is_shared(int ply) const { return !shared_.busy.empty() && shared_.tail_ply - ply >= least_shared_depth; }

  /// Counts a node at `ply`, and now and then looks for a reason to leave it.
  void count_node(int ply) {
    if (++unreported_ < nodes_per_report) return;
    allowance_ -= std::min(allowance_, unreported_);
    if (!shared_.meter.spend(std::exchange(unreported_, 0))) shared_.halt = true;
    if (allowance_ == 0 || shared_.halt.load(std::memory_order_relaxed)) retreat_ = -1;
    for (int above = root_ply_; above < std::min(ply, retreat_) && is_shared(above); ++above) {
      if (shared_.table.find(questions_[above].key).settles(questions_[above].goal)) retreat_ = above;
    }
  }

  /// Null-window, fail-soft negamax. The value means nothing if the search is retreating to a ply above.
  Score search(const Node& node, Score goal) {
    const int ply = node.place.ply;
    const Score settled = node.key.settled;
    const Known known = shared_.table.find(node.key);
    if (known.settles(goal - settled)) return settled + known.bound(goal - settled);
    count_node(ply);
    if (ply == shared_.tail_ply) {
      const std::optional<Score> value = path_.solve_tail();
      if (value) {
        shared_.table.save(node.key, *value - settled, *value - settled);
      } else {
        shared_.overflowed = shared_.halt = true;
        retreat_ = -1;
      }
      return value.value_or(0);
    }

    const std::array children{child(node, Take::first), child(node, Take::second)};
    const Take lead = choose_lead(node, children, goal);
    if (is_shared(ply)) {
      shared_.busy_slot(node.key).store(node.key.hash(), std::memory_order_relaxed);
      questions_[ply] = {node.key, goal - settled};
    }
    path_.take(node.place, lead);
    Score best = -search(children[size_t(lead)], 1 - goal);
    if (best < goal && retreat_ > ply) {
      path_.take(node.place, other(lead));
      best = std::max(best, -search(children[size_t(other(lead))], 1 - goal));
    }
    if (is_shared(ply)) shared_.busy_slot(node.key).store(0, std::memory_order_relaxed);

    if (retreat_ < ply) return 0;
    if (retreat_ == ply) {
      retreat_ = no_retreat;
      return search(node, goal);
    }
    const bool reached = best >= goal;
    shared_.table.save(node.key, reached ? best - settled : known.lower, reached ? known.upper : best - settled);
    return best;
  }

  /// What the table knows of the final margin of the side to move.
  Known known_of(const Node& node) const {
    const Known known = shared_.table.find(node.key);
    return {node.key.settled + known.lower, node.key.settled + known.upper};
  }

  /// The letter to try first.
  Take choose_lead(const Node& node, const std::array<Node, 2>& children, Score goal) {
    const auto& [first, second] = children;
    shared_.table.prefetch(second.key);
    if (!shared_.forecast.sloped()) {
      return -known_of(first).upper >= goal ? Take::first : unless_busy(Take::second, node, children);
    }

    // If the opponent answers the second letter with the top one, the hands are those of a line that may be known.
    const Node rejoined = child(second, Take::first);
    shared_.table.prefetch(rejoined.key);
    const Known after_first = known_of(first);
    const Known after_second = known_of(second);
    if (-after_first.upper >= goal || -after_second.lower < goal) return Take::first;
    if (-after_second.upper >= goal || -after_first.lower < goal) return Take::second;
    if (const Known known = known_of(rejoined); known.settles(goal)) {
      return known.lower >= goal ? Take::second : Take::first;
    }

    const Forecast& forecast = shared_.forecast;
    const auto surplus = [&](Take take) {
      return node.worth + forecast.gain(node.place, take) - static_cast<float>(goal);
    };
    const float with_first = surplus(Take::first);
    const float with_second = surplus(Take::second);
    const float to_spare = std::max(with_second - forecast.noise() / 4, 0.0F) * 3 / 4;
    const Take lead = with_first - with_second < to_spare ? Take::second : Take::first;
    // Where one letter is likely to be enough, work on the other would be wasted.
    return std::max(with_first, with_second) < 0 ? unless_busy(lead, node, children) : lead;
  }

  /// A letter that another searcher is trying is left for later.
  Take unless_busy(Take lead, const Node& node, const std::array<Node, 2>& children) const {
    if (!is_shared(node.place.ply)) return lead;
    const Key& key = children[size_t(lead)].key;
    return shared_.busy_slot(key).load(std::memory_order_relaxed) == key.hash() ? other(lead) : lead;
  }

  Shared& shared_;
  Path<Lane> path_;
  std::uint64_t unreported_ = 0;
  std::uint64_t allowance_ = 0;
  int root_ply_ = 0;
  std::array<Question, Pile::max_size> questions_;  ///< By ply, what the nodes above the present one are asking.
  /// The ply to go back to because another searcher has answered its question; -1 to give up the probe.
  int retreat_ = no_retreat;
};

}  // namespace letterpile::engine
