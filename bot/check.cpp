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

void judge_turn(CheckedGame& game, const std::shared_ptr<const Deal>& deal, const CheckedTurn& turn) {
  if (turn.position.first_choice() == turn.position.second_choice()) return;
  ++(turn.values.exact ? game.choices : game.unsolved);
  if (!turn.values.exact || turn.given_away() == 0) return;
  ++game.mistakes;
  game.last_mistake = {deal, turn.position, turn.values, turn.taken, turn.input};
  game.given_away += turn.given_away();
  if (!game.worst || turn.given_away() > game.worst->given_away()) game.worst = turn;
}

}  // namespace

Result<CheckedGame> check_game(ProgramSettings settings, const Deal& deal, Seat seat, TimeControl clock, int number) {
  const GameTerms terms{
      .deal = std::make_shared<const Deal>(deal), .clock = clock, .number = static_cast<client::MatchId>(number)};
  const auto program = seat_program(std::move(settings), terms, "check");
  if (!program) return fail(program.error());
  BySeat<SeatedPlayer> players;
  players[seat] = *program;
  players[other(seat)] = seat_function([&](const Position& position) { return quick_hint(deal, position).best; });
  const auto turns = play_game(players, deal.start(), terms);
  if (!turns) return fail(turns.error());

  CheckedGame game;
  std::string input = format_puzzle(deal);
  for (const Turn& turn : *turns) {
    input += turn.line;
    if (!turn.letter) {
      game.fault = turn.letter.error();
      game.worst = {turn.position, input};
    } else if (turn.position.to_move() == seat) {
      judge_turn(game, terms.deal, {turn.position, input, *turn.letter, quick_hint(deal, turn.position)});
    }
  }
  const Turn& last = turns->back();
  game.scores = deal.scores(last.letter ? last.position.after(*last.letter) : last.position);
  return game;
}

Result<Mistake> check_small_positions(ProgramSettings settings, const Mistake& known, TimeControl clock) {
  settings.log_directory.clear();
  settings.trace = nullptr;
  settings.notice = nullptr;
  const auto ask = [&](const std::shared_ptr<const Deal>& deal, const Position& position) {
    return seat_program(settings, {.deal = deal, .clock = clock})
        .and_then([&](const SeatedPlayer& program) {
          return program(position, clock.timed() ? std::optional(clock.base) : std::nullopt);
        })
        .map([&](const Turn& turn) { return Answer{format_puzzle(*deal) + turn.line, turn.letter}; });
  };
  return smallest_mistake(known, ask, {});
}

}  // namespace letterpile::bot
