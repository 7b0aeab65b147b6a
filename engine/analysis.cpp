#include "engine/analysis.hpp"

#include <algorithm>
#include <tuple>

#include "engine/search/deepen.hpp"

namespace letterpile {
namespace {

using namespace engine;

Hint hint_of(const Estimate& estimate, const Position& position) {
  const Answer& answer = estimate.answer;
  const bool first_is_best = answer.best.moves[0] == Take::first;
  return {{position.first_choice(), (first_is_best ? answer.best : answer.other).value},
          {position.second_choice(), (first_is_best ? answer.other : answer.best).value},
          first_is_best ? position.first_choice() : position.second_choice(),
          estimate.exact};
}

Position end_of(const Answer::Line& line, const Position& position) {
  return position.after_all(letters_of(line.moves, position));
}

/// What changes hands if the mover in `position` passes up the best line for the other.
std::vector<WordSwing> swings(const Deal& deal, const Position& position, const Answer& answer) {
  const Position best = end_of(answer.best, position);
  const Position played = end_of(answer.other, position);
  std::vector<WordSwing> words;
  for (const Entry& entry : deal.entries()) {
    for (const Seat seat : both_seats) {
      const bool gained = entry.made_by(played.hand(seat));
      if (gained == entry.made_by(best.hand(seat)) || entry.score == 0) continue;
      words.push_back({entry.word, seat, gained, gained == (seat == position.to_move()) ? -entry.score : entry.score});
    }
  }
  std::ranges::sort(words, {}, [](const WordSwing& swing) { return std::tuple(-swing.cost, swing.word, swing.seat); });
  return words;
}

std::optional<int> find_losing_ply(const std::vector<PlyAnalysis>& plies) {
  if (plies.empty()) return std::nullopt;
  const PlyAnalysis& last = plies.back();
  if (!last.hint.exact) return std::nullopt;
  const Score outcome = last.hint.value_of(last.played);
  if (outcome == 0) return std::nullopt;
  const Seat loser = outcome < 0 ? last.seat : other(last.seat);
  for (int index = static_cast<int>(plies.size()) - 1; index >= 0; --index) {
    const PlyAnalysis& ply = plies[static_cast<size_t>(index)];
    if (!ply.hint.exact) break;
    if (ply.seat == loser && ply.hint.value_of(ply.hint.best) >= 0 && ply.hint.value_of(ply.played) < 0) return index;
  }
  return std::nullopt;
}

}  // namespace

Hint hint(const Deal& deal, const Position& position, const Budget& budget) {
  assert(!position.over());
  Meter meter(budget);
  return hint_of(deepen(subgame_of(deal.entries(), position), Ask::both, meter), position);
}

bool Analysis::exact() const {
  return std::ranges::all_of(plies, [](const PlyAnalysis& ply) { return ply.hint.exact; });
}

Analysis analyse(const Deal& deal, std::span<const int> moves, const Budget& budget) {
  Meter whole(budget);
  std::vector<Position> positions{deal.start()};
  for (const int letter : moves) positions.push_back(positions.back().after(letter));
  Analysis analysis{std::vector<PlyAnalysis>(moves.size()), {}, deal.scores(positions.back()), positions.back().over()};

  // From the end, where plies are cheap. Each may have a third of what is left until one cannot be solved. No ply
  // before that one can be either, so they get a short look, however much is left.
  constexpr int parts_while_exact = 3;
  constexpr std::uint64_t nodes_for_an_estimate = 40'000;
  bool exact = true;
  for (size_t index = moves.size(); index-- > 0;) {
    const Position& position = positions[index];
    const int plies_left = static_cast<int>(index) + 1;
    Budget share = whole.share(exact ? std::min(parts_while_exact, plies_left) : plies_left);
    if (!exact) share.nodes = std::min(share.nodes.value_or(UINT64_MAX), nodes_for_an_estimate);
    Meter meter(share);
    const Estimate estimate = deepen(subgame_of(deal.entries(), position), Ask::both, meter);
    whole.spend(meter.nodes());
    exact = estimate.exact;

    PlyAnalysis& ply = analysis.plies[index];
    ply = {position.to_move(), moves[index], hint_of(estimate, position)};
    if (exact) ply.given_away = ply.hint.value_of(ply.hint.best) - ply.hint.value_of(ply.played);
    if (ply.given_away > 0) ply.words = swings(deal, position, estimate.answer);
  }
  analysis.losing_ply = find_losing_ply(analysis.plies);
  return analysis;
}

}  // namespace letterpile
