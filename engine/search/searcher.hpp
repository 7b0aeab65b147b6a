// One thread's alpha-beta search of the top of the pile. The last `tail_letters` letters are solved with vectors.
//
// The second letter is always tried first. A side that keeps taking it gets every other letter whatever its opponent
// does, so the opponent's replies lead to few positions, and the table answers for most of them. That saves far more
// than trying the likelier letter first would.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/search/meter.hpp"
#include "engine/search/path.hpp"
#include "engine/search/table.hpp"

namespace letterpile::engine {

inline constexpr size_t busy_slots = 1024;

/// What the searchers of one search have in common.
struct Shared {
  Shared(const Subgame& searched, size_t table_bytes, Meter& counter);

  std::atomic<std::uint64_t>& busy_slot(const Key& key) { return busy[(key.hash() >> 32) % busy_slots]; }

  const Subgame& game;
  Meter& meter;
  int tail_ply;  ///< The ply at which `tail_letters` letters are left.
  TermLists lists;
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
    Node node{.key = shared_.keys.start()};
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
  };

  Node child(const Node& node, Take take) const {
    const Place place = node.place.after(take);
    return {place, shared_.keys.after(node.key, node.place.letter(take), place)};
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

  /// The letter to try first.
  Take choose_lead(const Node& node, const std::array<Node, 2>& children, Score goal) {
    const auto& [first, second] = children;
    shared_.table.prefetch(second.key);
    if (-(first.key.settled + shared_.table.find(first.key).upper) >= goal) return Take::first;
    // A letter that another searcher is trying is left for later.
    if (!is_shared(node.place.ply)) return Take::second;
    const bool busy = shared_.busy_slot(second.key).load(std::memory_order_relaxed) == second.key.hash();
    return busy ? Take::first : Take::second;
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
