// Hints, and the review of a match. Values are final margins (own score minus the opponent's) of the seat to move.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/budget.hpp"
#include "game/deal.hpp"

namespace letterpile {

/// A letter on offer, and what taking it is worth if both seats play perfectly from then on.
struct Option {
  int letter = 0;
  Score value = 0;

  bool operator==(const Option&) const = default;
};

struct Hint {
  /// The top letter and the one below it. On the last move they are the same.
  Option first;
  Option second;
  int best = 0;  ///< The better letter; the first on a tie.
  /// False if the budget ran out, so that the values are estimates.
  bool exact = true;

  /// `letter` must be on offer.
  Score value_of(int letter) const { return letter == first.letter ? first.value : second.value; }
  bool operator==(const Hint&) const = default;
};

/// The match must not be over.
Hint hint(const Deal& deal, const Position& position, const Budget& budget);

/// A word that a seat makes under perfect play after one letter on offer, but not after the other.
struct WordSwing {
  std::uint32_t word = 0;  ///< Its index in the dictionary.
  Seat seat = Seat::first;
  bool gained = false;  ///< True if the seat makes it after the letter played, false if after the best letter.
  Score cost = 0;       ///< What that costs the mover. Negative for what the mover got in return.

  bool operator==(const WordSwing&) const = default;
};

struct PlyAnalysis {
  Seat seat = Seat::first;
  int played = 0;
  Hint hint;
  /// The value of the best letter less that of the one played. It is 0 unless the hint is exact: an estimate blames no
  /// move.
  Score given_away = 0;
  /// The words that went with those points, dearest first. Their costs add up to them.
  std::vector<WordSwing> words;

  bool operator==(const PlyAnalysis&) const = default;
};

struct Analysis {
  std::vector<PlyAnalysis> plies;
  /// The index in `plies` of the move that lost the match: the loser's last that turned a win or a draw into a loss.
  /// Nothing for a draw, if the loser never had a chance, or if no such move is proven. In an unfinished match, the
  /// loser is the seat that stands to lose.
  std::optional<int> losing_ply;
  /// The scores after the last move, and whether that move emptied the pile.
  BySeat<Score> scores;
  bool finished = false;

  bool exact() const;
  bool operator==(const Analysis&) const = default;
};

/// Reviews `moves`, which must be legal from the start of the deal and need not reach its end. The budget is for the
/// whole call; where it is short, the early plies of a long pile are estimates.
Analysis analyse(const Deal& deal, std::span<const int> moves, const Budget& budget);

}  // namespace letterpile
