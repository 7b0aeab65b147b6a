#include "engine/search/deepen.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/search/forecast.hpp"
#include "engine/search/kernels.hpp"
#include "engine/search/search.hpp"
#include "engine/search/sweep.hpp"

namespace letterpile::engine {
namespace {

/// Each look takes about three times as long as the one before. The step is even because the side that takes the last
/// letter before the horizon should be the one that takes the last letter of the pile.
constexpr int depth_step = 4;

/// What side 0 gains beyond the horizon from the letters' own scores, which no coin shares out. It changes no choice,
/// but on a slope it is most of the value.
double slope_beyond(const Subgame& game, int depth) {
  Subgame letters{.letters = game.letters};
  std::ranges::copy_if(game.terms, std::back_inserter(letters.terms),
                       [](const Term& term) { return std::has_single_bit(term.needs); });
  return Forecast(letters).gain_from(depth);
}

std::optional<Estimate> look(const Subgame& game, int depth, Ask ask, std::optional<Score> guess, Meter& meter) {
  const auto answer_of = [&](const Subgame& solved, std::optional<Score> near) {
    return suits_sweep(solved, meter.hash_bytes()) ? sweep(solved, meter) : search(solved, ask, near, meter);
  };
  if (depth >= game.letters) {
    auto answer = answer_of(game, guess);
    if (!answer) return std::nullopt;
    return Estimate{std::move(*answer), game.letters, true};
  }
  Horizon horizon = cut(game, depth);
  horizon.bonus += slope_beyond(game, depth);
  if (guess) guess = std::llround((static_cast<double>(*guess) - horizon.bonus) / horizon.unit);
  auto answer = answer_of(horizon.game, guess);
  if (!answer) return std::nullopt;
  for (Answer::Line* line : {&answer->best, &answer->other}) line->value = horizon.points(line->value);
  return Estimate{std::move(*answer), depth, false};
}

}  // namespace

Estimate glance(const Subgame& game, int depth, Meter& meter) {
  assert(depth <= pattern_letters);
  return *look(game, depth, Ask::both, std::nullopt, meter);
}

Estimate deepen(const Subgame& game, Ask ask, Meter& meter, const std::function<void(const Estimate&)>& heard) {
  if (!meter.limited() && !heard) return *look(game, game.letters, ask, std::nullopt, meter);
  int depth = game.letters;
  while (depth > pattern_letters) depth -= depth_step;
  Estimate estimate = glance(game, depth, meter);
  while (!estimate.exact && meter.spend(0)) {
    if (heard) heard(estimate);
    // The next look would hardly finish, and what a move leaves on the clock is there for the next.
    if (ask == Ask::move && meter.half_spent()) break;
    auto deeper = look(game, estimate.depth + depth_step, ask, estimate.answer.best.value, meter);
    if (!deeper) break;
    estimate = std::move(*deeper);
  }
  return estimate;
}

std::vector<int> letters_of(std::span<const Take> moves, Position position) {
  std::vector<int> letters;
  letters.reserve(moves.size());
  for (const Take take : moves) {
    letters.push_back(take == Take::first ? position.first_choice() : position.second_choice());
    position = position.after(letters.back());
  }
  return letters;
}

}  // namespace letterpile::engine
