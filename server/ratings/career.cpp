#include "server/ratings/career.hpp"

#include <algorithm>
#include <cmath>

#include "server/ratings/house_ratings.hpp"

namespace letterpile::server {
namespace {

/// Each week without a rated match counts as one empty rating period.
constexpr double seconds_per_idle_period = 7 * 24 * 3600;

Career rested(Career career, std::uint32_t date) {
  if (career.fixed() || date <= career.rated_at) return career;
  const double periods = (date - career.rated_at) / seconds_per_idle_period;
  career.rating = after_rest(career.rating, periods);
  career.proven = after_rest(career.proven, periods);
  return career;
}

/// Whether the result can show a player to be stronger than the best house bot. On a fair deal none can.
bool can_pass_the_house(const Career& opponent, const RatedResult& result) {
  if (result.in_tournament) return true;
  if (result.kind == RatingKind::fair || opponent.provisional()) return false;
  const double best = best_house_rating(result.kind);
  return opponent.proven.value > best || (opponent.fixed() && opponent.proven.value == best);
}

/// The longer a fair deal, the more surely the stronger player wins it. The power fits the arena's results.
double steepness_of(const Rating& own, const Rating& opponent, const RatedResult& result) {
  if (result.kind == RatingKind::contest) return contest_steepness(own.value, opponent.value);
  constexpr double usual_letters = 12;
  constexpr double power = 0.8;
  return result.in_tournament ? 1 : std::pow(result.letters / usual_letters, power);
}

/// An unbroken run of wins or losses says only that two players are far apart, so it cannot widen the gap without end.
double within_reach(double next, double own, double opponent) {
  // A program that always beats house-random on contest deals then ends near each house bot that does so.
  constexpr double widest_gap = 760;
  return std::clamp(next, std::min(own, opponent - widest_gap), std::max(own, opponent + widest_gap));
}

Rating after_game(const Rating& own, const Rating& opponent, const RatedResult& result, bool may_pass) {
  const RatedGame game{opponent, result.points, steepness_of(own, opponent, result)};
  Rating next = after_games(own, {&game, 1});
  if (!result.in_tournament) next.value = within_reach(next.value, own.value, opponent.value);
  const double ceiling = best_house_rating(result.kind);
  if (may_pass || next.value <= ceiling) return next;
  next.value = std::min(next.value, std::max(own.value, ceiling));
  // Nor does such a game confirm a rating that a lucky win has put above the ceiling.
  if (own.value > ceiling) next.deviation = std::max(next.deviation, own.deviation);
  return next;
}

}  // namespace

// The luck in a contest game comes from the weaker player's blunders, so the better that player, the more surely a lead
// wins. In plain Elo the house bots span nearly 1,800 points, and a game across most of that would measure nothing.
// Above the best of them there is nothing to measure against, and a point is plain Elo again.
double contest_steepness(double one, double another) {
  const auto [weaker, stronger] = std::minmax(one, another);
  const double best = best_house_rating(RatingKind::contest);
  if (weaker >= best) return 1;
  const double care = (weaker - house_ratings[0].contest) / (house_ratings[1].contest - house_ratings[0].contest);
  const double part_below_best = stronger <= best ? 1 : (best - weaker) / (stronger - weaker);
  return std::lerp(1, house_contest_steepness, std::clamp(care, 0.0, 1.0) * part_below_best);
}

int Career::rounded() const { return static_cast<int>(std::lround(rating.value)); }

Career after_result(Career own, const Career& opponent, const RatedResult& result) {
  ++(result.points == 1 ? own.wins : result.points == 0 ? own.losses : own.draws);
  const bool proves = result.in_tournament || !opponent.provisional();
  if (own.fixed() || (!proves && !own.provisional())) return own;

  const bool may_pass = can_pass_the_house(opponent, result);
  const Career against = rested(opponent, result.date);
  own = rested(own, result.date);
  own.rated_at = result.date;
  own.rating = after_game(own.rating, against.rating, result, may_pass);
  if (proves) own.proven = after_game(own.proven, against.proven, result, may_pass);
  if (!own.provisional()) own.rating = own.proven;
  return own;
}

}  // namespace letterpile::server
