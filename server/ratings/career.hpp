// A player's rating on one kind of deal, and what a result does to it. docs/playing.md gives the rules in words.
#pragma once

#include <array>
#include <cstdint>

#include "server/ratings/glicko.hpp"

namespace letterpile::server {

enum class RatingKind { fair, contest };

inline constexpr std::array rating_kinds{RatingKind::fair, RatingKind::contest};

struct Career {
  /// The one that is shown. It equals `proven` whenever that is settled.
  Rating rating;
  /// From the games against settled opponents and in tournaments alone. A name costs nothing to make, so a game
  /// against a new one proves nothing.
  Rating proven;
  std::uint32_t rated_at = 0;  ///< In seconds since 1970.
  std::uint32_t wins = 0;
  std::uint32_t draws = 0;
  std::uint32_t losses = 0;

  bool provisional() const { return proven.provisional(); }
  /// A house bot's rating is certain, and no result moves it.
  bool fixed() const { return proven.deviation == 0; }
  bool has_played() const { return wins + draws + losses > 0; }
  int rounded() const;
  bool operator==(const Career&) const = default;
};

struct RatedResult {
  RatingKind kind = RatingKind::fair;
  double points = 0;           ///< 1 for a win, 0.5 for a draw.
  int letters = 12;            ///< The size of the pile.
  bool in_tournament = false;  ///< The host then answers for the opponent and the deal.
  std::uint32_t date = 0;
};

/// How many Elo each point between two contest ratings is worth.
double contest_steepness(double one, double another);

/// `own` after one game, which is one rating period.
Career after_result(Career own, const Career& opponent, const RatedResult& result);

}  // namespace letterpile::server
