#include "engine/search/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace letterpile::engine {
namespace {

/// By the number of letters, the chance that a coin gives them all to one side.
constexpr auto chance_of = [] {
  std::array<float, Pile::max_size + 1> chances{1};
  for (size_t count = 1; count < chances.size(); ++count) chances[count] = chances[count - 1] / 2;
  return chances;
}();

}  // namespace

Forecast::Forecast(const Subgame& game) : values_(static_cast<size_t>(game.letters)) {
  double variance = 0;
  for (const Term& term : game.terms) {
    const int count = std::popcount(term.needs);
    const float own = static_cast<float>(term.score[0]) * chance_of[count];
    const float theirs = static_cast<float>(term.score[1]) * chance_of[count];
    head_start_ += own - theirs;
    for (LetterSet rest = term.needs; rest != 0; rest &= rest - 1) worths_[std::countr_zero(rest)] += own + theirs;
    if (count > 1) variance += (double{own} * own + double{theirs} * theirs) * count / chance_of[count];
  }
  noise_ = static_cast<float>(std::sqrt(variance / game.letters));

  back_up(0);
  // Side 0 always takes the second letter, and in an odd pile also the one that side 1 leaves to the last.
  float seconds = 0;
  float cheapest = worths_[0];
  for (int letter = 0; letter < game.letters; ++letter) {
    seconds += letter % 2 == 0 ? -worths_[letter] : worths_[letter];
    if (letter % 2 == 0) cheapest = std::min(cheapest, worths_[letter]);
  }
  if (game.letters % 2 == 1) seconds += 2 * cheapest;
  // What the second letters cost, for each letter of the pile, is near the slope of the worths.
  constexpr float noise_in_least_slopes = 12;
  sloped_ = (values_[0][0] - seconds) / static_cast<float>(game.letters) > noise_ / noise_in_least_slopes;
  if (sloped_) back_up(noise_ / 4 + noise_ / 8);
}

Score Forecast::value() const { return std::llround(head_start_ + values_[0][0]); }

/// Where two letters are nearly as good, the mover will know more by then, and gains up to `doubt` by choosing.
void Forecast::back_up(float doubt) {
  values_.back() = worths_;
  for (int ply = static_cast<int>(values_.size()) - 2; ply >= 0; --ply) {
    for (int held = 0; held <= ply; ++held) {
      const float top = gain({.held = held, .ply = ply}, Take::first);
      const float second = gain({.held = held, .ply = ply}, Take::second);
      values_[ply][held] = std::max({top, second, (top + second) / 2 + doubt});
    }
  }
}

}  // namespace letterpile::engine
