// What is left of a match, in the form that the searches work on.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/search/tiling.hpp"
#include "game/deal.hpp"

namespace letterpile::engine {

/// All the words that lack the same letters.
struct Term {
  LetterSet needs = 0;           ///< Never empty.
  std::array<Score, 2> score{};  ///< What each side gains by taking them all.
};

/// The letters that are left are numbered from 0, and side 0 is to move. Words that neither side can finish are gone.
struct Subgame {
  int letters = 0;
  Score banked = 0;         ///< The margin of side 0 from the words already made.
  std::vector<Term> terms;  ///< In rising order of `needs`.

  /// No margin of the terms lies further from zero.
  Score reach() const;
  /// The sum of the scores, without their signs, that the two sides can still get from the tail when the search reaches
  /// it, on average over the ways there. It is at least the largest score.
  Score usual_load() const;
  /// What is left after `moves`.
  Subgame after(std::span<const Take> moves) const;
};

/// A search of a game with no greater `usual_load` seldom has a margin that needs more than 16 bits.
inline constexpr Score narrow_load = 22'000;

/// What is left in `position`, counting the words of `entries` only.
Subgame subgame_of(std::span<const Entry> entries, const Position& position);

/// A short game that stands in for a long one.
struct Horizon {
  Subgame game;      ///< Nothing is banked.
  double unit = 1;   ///< The points that one of its points stands for.
  double bonus = 0;  ///< The margin of side 0 that does not depend on its moves.

  Score points(Score value) const;
};

/// The game that ends after `letters` letters, as if a coin then shared out the rest: a word counts for half its score
/// for each letter that it needs from beyond the horizon.
Horizon cut(const Subgame& game, int letters);

/// The search's answer about a subgame. Values are final margins of side 0.
struct Answer {
  struct Line {
    Score value = 0;
    std::vector<Take> moves;
  };

  Line best;
  Line other;  ///< The best line that starts with the other letter, where that was asked for.
};

/// How much of an answer is needed. A search may give more.
enum class Ask {
  move,  ///< The first move of the best line, and any value from that of the worse letter to that of the better.
  line,  ///< The best line and its value.
  both,  ///< The other line too.
};

}  // namespace letterpile::engine
