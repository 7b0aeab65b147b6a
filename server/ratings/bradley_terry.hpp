// The strengths of players who never change, fitted to all of their games at once: the Bradley-Terry model, with a
// normal prior for each player. A draw is half a win.
#pragma once

#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

namespace letterpile::server {

/// The lead at which the odds of winning are e to 1.
inline constexpr double elo_per_unit = 400 / std::numbers::ln10;

struct Contender {
  /// The prior, in Elo.
  double expected = 1500;
  double deviation = 1000;
  /// Anchors give the scale its place: on average over their games, they have their expected ratings.
  bool anchor = false;
  /// Whether its interval is worth a pass over all the meetings. The others' are estimated from these, and so
  /// are most of these where the meetings are very many.
  bool exact = true;
};

/// Games between two contenders.
struct Meeting {
  std::uint32_t one = 0;
  std::uint32_t another = 0;
  double games = 0;
  double points = 0;    ///< Won by `one`.
  double handicap = 0;  ///< The Elo that `one` gave away in them.
};

struct Strength {
  double rating = Contender().expected;
  /// Half the width of the 95% interval, on the anchors' scale.
  double interval = 1.96 * Contender().deviation;
  /// What its own games say of it. An even game adds 1/4, and a lopsided one less.
  double information = 0;
};

/// One for each contender.
std::vector<Strength> fit_strengths(std::span<const Contender> contenders, std::span<const Meeting> meetings);

/// The interval that `information` gives if the opponents' strengths are taken as known.
double interval_from(double information);

}  // namespace letterpile::server
