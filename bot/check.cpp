#include "bot/check.hpp"

#include "bot/playing.hpp"
#include "game/puzzle.hpp"

namespace letterpile::bot {
namespace {

/// It takes a few hundredths of a second for a position that is too large to solve in that time. Its budget is a count,
/// so that a check says the same on every machine.
Hint quick_hint(const Deal& deal, const Position& position) {
  return hint(deal, position, {.nodes = 100'000'000 / (deal.entries().size() + 100)});
}

void judge_turn(Check& check, const Mistake& turn) {
  if (turn.position.first_choice() == turn.position.second_choice()) return;
  ++(turn.values.exact ? check.choices : check.unsolved);
  if (!turn.values.exact || turn.given_away() == 0) return;
  ++check.mistakes;
  check.given_away += turn.given_away();
  check.games.back().given_away += turn.given_away();
  if (!check.smallest || turn.letters() < check.smallest->letters()) check.smallest = turn;
  if (check.worst && turn.given_away() <= check.worst->given_away()) return;
  check.worst = turn;
  check.worst_game = check.games.size();
}

}  // namespace

Result<void> check_game(ProgramSettings settings, const Deal& deal, Seat seat, TimeControl clock, Check& check) {
  const auto number = static_cast<client::MatchId>(check.games.size() + 1);
  const GameTerms terms{.deal = std::make_shared<const Deal>(deal), .clock = clock, .number = number};
  const auto program = seat_program(std::move(settings), terms, "check");
  if (!program) return fail(program.error());
  BySeat<SeatedPlayer> players;
  players[seat] = *program;
  players[other(seat)] = seat_function([&](const Position& position) { return quick_hint(deal, position).best; });
  const auto turns = play_game(players, deal.start(), terms);
  if (!turns) return fail(turns.error());

  const Turn& last = turns->back();
  const Position end = last.letter ? last.position.after(*last.letter) : last.position;
  check.games.push_back({seat, deal.pile().size(), deal.scores(end), 0, !last.letter});
  std::string input = format_puzzle(deal);
  for (const Turn& turn : *turns) {
    input += turn.line;
    if (!turn.letter) {
      check.fault = turn.letter.error();
      check.worst = {.deal = terms.deal, .position = turn.position, .input = input};
      check.worst_game = number;
    } else if (turn.position.to_move() == seat) {
      judge_turn(check, {terms.deal, turn.position, quick_hint(deal, turn.position), *turn.letter, input});
    }
  }
  return {};
}

Result<Mistake> check_small_positions(ProgramSettings settings, const Mistake& known, TimeControl clock) {
  settings.log_directory.clear();
  settings.trace = nullptr;
  settings.notice = nullptr;
  const auto ask = [&](const Question& question) {
    return seat_program(settings, {.deal = question.deal, .clock = clock})
        .and_then([&](const SeatedPlayer& program) {
          return program(question.position, clock.timed() ? std::optional(clock.base) : std::nullopt);
        })
        .map([&](const Turn& turn) { return Answer{format_puzzle(*question.deal) + turn.line, turn.letter}; });
  };
  return smallest_mistake(known, ask, {});
}

}  // namespace letterpile::bot
