// One thread's alpha-beta search of the top of the pile. The last `tail_letters` letters are solved with vectors.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/kernels.hpp"
#include "engine/meter.hpp"
#include "engine/table.hpp"

namespace letterpile::engine {

/// What the workers of one search have in common.
struct Shared {
  Shared(const Subgame& searched, size_t table_bytes, Meter& counter);

  /// The terms that need `letter`, one of those that the search itself may take.
  std::span<const Term> terms_of(int letter) const {
    return {&by_letter[starts[letter]], &by_letter[starts[letter + 1]]};
  }
  std::atomic<std::uint64_t>& busy_slot(const Place& place) { return busy[(place.key() * 0x9e3779b97f4a7c15) >> 54]; }

  const Subgame& game;
  Meter& meter;
  int tail_ply;  ///< The ply at which `tail_letters` letters are left.
  std::vector<Term> by_letter;
  std::array<size_t, Pile::max_size + 1> starts{};
  Table table;
  /// The keys of the places that some worker is in, so that the others can start elsewhere. Empty for one worker.
  std::vector<std::atomic<std::uint64_t>> busy;
  /// Ends the present probe: one worker has its result, or the meter has run out.
  std::atomic<bool> halt = false;
};

template <typename Lane>
class Worker {
 public:
  explicit Worker(Shared& shared)
      : shared_(shared),
        lanes_(level_start[tail_letters + 1] + lane_block + static_cast<size_t>(shared.tail_ply + 1) * row_lanes),
        levels_(lanes_.data()),
        patterns_(3 * shared.game.terms.size() + 3) {
    size_t count = 0;
    for (const Term& term : shared.game.terms) {
      if ((term.needs & top_) != 0) continue;
      for (const int side : {0, 1}) patterns_[count++] = pattern(term, side, 0);
    }
    kernels_.add_patterns(row(0), row(0), tail_tilings, {patterns_.data(), count});
  }

  /// Tests whether the final margin of the side to move after `moves`, banked points aside, reaches `goal`. Gives a
  /// lower bound of at least `goal` or an upper bound below it; or nothing if halted, or after `most_nodes` nodes.
  std::optional<Score> probe(std::span<const Take> moves, Score goal, std::uint64_t most_nodes) {
    stopped_ = false;
    allowance_ = most_nodes;
    Node node{.tail = row(0)};
    for (const Take take : moves) {
      enter(node);
      node = child(node, take, weigh(node, take));
    }
    const Score value = search(node, goal);
    shared_.meter.spend(std::exchange(unreported_, 0));
    return stopped_ ? std::nullopt : std::optional(value);
  }

 private:
  static constexpr size_t tail_tilings = tilings[tail_letters];
  static constexpr size_t row_lanes = padded(tail_tilings);
  static constexpr std::uint64_t nodes_per_report = 32;
  /// Closer to the tail than this, keeping out of each other's way costs workers more than it saves.
  static constexpr int least_shared_depth = 6;

  struct Node {
    Place place;
    std::array<LetterSet, 2> hands{};
    int taken = -1;      ///< The letter of the last move, until `enter` has counted its words.
    Score made = 0;      ///< The mover's margin from words that need nothing from the tail.
    Score expected = 0;  ///< The mover's margin if coins shared out the rest, in the units of `weigh`.
    /// For each tiling of the tail, the margin (of the side that moves first in it) from words that lack nothing else.
    const Lane* tail = nullptr;
  };

  Lane* row(int ply) {
    return levels_ + level_start[tail_letters + 1] + lane_block + static_cast<size_t>(ply) * row_lanes;
  }

  /// In the tail, letter 0 is the one passed over, and `held` says whether the term needs it.
  Pattern<Lane> pattern(const Term& term, int side, LetterSet held) const {
    const auto needs = static_cast<Lane>((term.needs & ~top_) >> shared_.tail_ply | held);
    if (side == shared_.tail_ply % 2) return {needs, needs, static_cast<Lane>(term.score[side])};
    return {needs, 0, static_cast<Lane>(-term.score[side])};
  }

  Score weigh(const Node& node, Take take) const {
    return kernels_.weigh(shared_.terms_of(node.place.letter(take)), node.hands);
  }

  static Node child(const Node& node, Take take, Score weight) {
    Node next{node.place.after(take),  node.hands, node.place.letter(take), -node.made,
              -node.expected - weight, node.tail};
    next.hands[node.place.side()] |= letter_bit(next.taken);
    return next;
  }

  /// Banks the words that the last move finished, and lists those that it left to the tail. Gives how many it listed.
  size_t collect(Node& node) {
    if (node.taken < 0) return 0;
    const int side = 1 - node.place.side();
    const LetterSet lacking = top_ & ~node.hands[side];
    size_t count = 0;
    Score made = 0;
    for (const Term& term : shared_.terms_of(node.taken)) {
      const Score score = term.score[side] & -static_cast<Score>((term.needs & lacking) == 0);
      const bool in_tail = term.needs > top_;
      patterns_[count] = pattern(term, side, 0);
      count += static_cast<size_t>(in_tail) & static_cast<size_t>(score != 0);
      made += score & (static_cast<Score>(in_tail) - 1);
    }
    node.made -= made;
    return count;
  }

  void enter(Node& node) {
    const size_t count = collect(node);
    if (count == 0) return;
    kernels_.add_patterns(row(node.place.ply), node.tail, tail_tilings, {patterns_.data(), count});
    node.tail = row(node.place.ply);
  }

  Score solve_tail(Node& node) {
    size_t count = collect(node);
    // Words that lack only the letter passed over are many and alike, so they share one pattern for each side.
    std::array<Score, 2> alone{};
    const LetterSet held = letter_bit(node.place.held);
    for (const Term& term : shared_.terms_of(node.place.held)) {
      const bool in_tail = term.needs > top_;
      for (const int side : {0, 1}) {
        const Score score = term.score[side] & -static_cast<Score>((term.needs & top_ & ~node.hands[side]) == held);
        patterns_[count] = pattern(term, side, 1);
        count += static_cast<size_t>(in_tail) & static_cast<size_t>(score != 0);
        alone[side] += score & (static_cast<Score>(in_tail) - 1);
      }
    }
    for (const int side : {0, 1}) patterns_[count++] = pattern({held, alone}, side, 1);
    kernels_.add_patterns(levels_ + level_start[tail_letters], node.tail, tail_tilings, {patterns_.data(), count});
    kernels_.back_up_tail(levels_);
    return node.made + levels_[0];
  }

  void count_node() {
    if (++unreported_ < nodes_per_report) return;
    allowance_ -= std::min(allowance_, unreported_);
    if (!shared_.meter.spend(std::exchange(unreported_, 0))) shared_.halt = true;
    stopped_ = allowance_ == 0 || shared_.halt.load(std::memory_order_relaxed);
  }

  /// Null-window, fail-soft negamax. The value means nothing once `stopped_` is set.
  Score search(Node& node, Score goal) {
    const Known known = shared_.table.find(node.place);
    if (known.lower >= goal) return known.lower;
    if (known.upper < goal) return known.upper;
    count_node();
    if (node.place.ply == shared_.tail_ply) {
      const Score value = solve_tail(node);
      shared_.table.save(node.place, value, value, Take::first);
      return value;
    }

    const std::array places{node.place.after(Take::first), node.place.after(Take::second)};
    for (const Place& place : places) shared_.table.prefetch(place);
    const std::array weights{weigh(node, Take::first), weigh(node, Take::second)};
    Take lead = known.best.value_or(weights[1] > weights[0] ? Take::second : Take::first);
    if (-shared_.table.find(places[size_t(other(lead))]).upper >= goal) lead = other(lead);
    enter(node);

    const bool sharing = !shared_.busy.empty() && shared_.tail_ply - node.place.ply >= least_shared_depth;
    if (sharing) {
      // Where both letters will probably have to be tried, leave the one that another worker is trying for later.
      const Place& next = places[size_t(lead)];
      const bool failing = node.expected + (weights[size_t(lead)] - weights[size_t(other(lead))]) < goal * weight_unit;
      if (failing && shared_.busy_slot(next).load(std::memory_order_relaxed) == next.key()) lead = other(lead);
      shared_.busy_slot(node.place).store(node.place.key(), std::memory_order_relaxed);
    }

    Score best = -score_limit;
    Take chosen = lead;
    for (const Take take : {lead, other(lead)}) {
      Node next = child(node, take, weights[size_t(take)]);
      const Score value = -search(next, 1 - goal);
      if (value > best) best = value;
      if (value >= goal) chosen = take;
      if (value >= goal || stopped_) break;
    }
    if (sharing) shared_.busy_slot(node.place).store(0, std::memory_order_relaxed);
    if (stopped_) return 0;
    shared_.table.save(node.place, best >= goal ? best : known.lower, best >= goal ? known.upper : best, chosen);
    return best;
  }

  Shared& shared_;
  const Kernels<Lane>& kernels_ = kernels<Lane>();
  const LetterSet top_ = first_letters(shared_.tail_ply + 1);  ///< The letters that are on offer before the tail.
  Lanes<Lane> lanes_;  ///< The levels of the tail, then a row of its tilings for each ply.
  Lane* levels_;
  std::vector<Pattern<Lane>> patterns_;
  std::uint64_t unreported_ = 0;
  std::uint64_t allowance_ = 0;
  bool stopped_ = false;
};

}  // namespace letterpile::engine
