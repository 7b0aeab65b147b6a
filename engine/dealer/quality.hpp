// What makes a deal worth playing, and how far a deal is from that.
#pragma once

#include <compare>

#include "engine/dealer/perfect_play.hpp"
#include "game/deal.hpp"
#include "game/deal_spec.hpp"

namespace letterpile {

/// In a lively deal each seat makes this many words under perfect play, and half of the plies matter.
inline constexpr int lively_words = 4;

/// What a deal lacks to be fair or winnable. Less is better, and the members rank in their order.
struct Shortfall {
  int words = 0;     ///< Words that the seats lack to make `lively_words` each.
  Score points = 0;  ///< The distance from the result that the kind asks for.
  int plies = 0;     ///< Plies that should change the value and do not. Not looked at until the rest is met.

  bool none() const { return *this == Shortfall{}; }
  auto operator<=>(const Shortfall&) const = default;
};

struct Verdict {
  Shortfall lacks;
  BySeat<LetterSet> hands;  ///< At the end of perfect play.
};

/// Measures deals against one kind, and counts the work.
class Judge {
 public:
  /// `kind` is fair or winnable.
  Judge(DealKind kind, Seat favoured) : kind_(kind), favoured_(favoured) {}

  /// No word of a winnable deal may need more than eight distinct letters. Work is saved on a deal that is worse than
  /// `to_beat`: its shortfall is then only known to be the greater.
  Verdict judge(const Pile& pile, std::span<const Entry> words, const Shortfall& to_beat);
  /// How often the engine has been called.
  int solves() const { return solves_; }

 private:
  int idle_plies(Position position, const std::vector<int>& line, Score value);
  Score greedy_margin(std::span<const Entry> words, Position position, std::vector<int> line);

  /// Of the favoured seat.
  Score margin(const Position& position) const;

  PerfectPlay perfect_;
  DealKind kind_;
  Seat favoured_;
  int solves_ = 0;
};

}  // namespace letterpile
