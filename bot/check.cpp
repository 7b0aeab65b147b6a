#include "bot/check.hpp"

#include "bot/program/program.hpp"
#include "game/puzzle.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

/// A few hundredths of a second for a position that is too large to solve in that time. It is a count, so that a check
/// says the same on every machine.
Budget checking_budget(const Deal& deal) { return {.nodes = 100'000'000 / (deal.entries().size() + 100)}; }

/// Keeps the program's clock as a server does.
class CheckClock {
 public:
  explicit CheckClock(TimeControl control) : control_(control), left_(control.base) {}

  v1::YourTurn start() {
    started_ = std::chrono::steady_clock::now();
    v1::YourTurn turn;
    turn.set_clock_ms(control_.timed() ? static_cast<std::uint32_t>(left_.count()) : untimed_ms);
    if (first_) turn.set_first_move_ms(untimed_ms);
    return turn;
  }

  void stop() {
    if (!std::exchange(first_, false)) charge(std::chrono::floor<Millis>(std::chrono::steady_clock::now() - started_));
  }

  /// The same as the ladder does it.
  void stop(Millis cpu_time, Millis start_time) {
    charge(std::exchange(first_, false) ? std::max(cpu_time - start_time, Millis(0)) : cpu_time);
  }

 private:
  void charge(Millis used) { left_ = std::max(left_ - used, Millis(0)) + control_.increment; }

  TimeControl control_;
  Millis left_;
  bool first_ = true;
  std::chrono::steady_clock::time_point started_;
};

void judge_turn(CheckedGame& game, const CheckedTurn& turn) {
  if (turn.position.first_choice() == turn.position.second_choice()) return;
  ++(turn.values.exact ? game.choices : game.unsolved);
  if (!turn.values.exact || turn.given_away() == 0) return;
  ++game.mistakes;
  game.given_away += turn.given_away();
  if (!game.worst || turn.given_away() > game.worst->given_away()) game.worst = turn;
}

}  // namespace

Result<CheckedGame> check_game(ProgramSettings settings, const Deal& deal, Seat seat, TimeControl clock, int number) {
  client::MatchView match{.id = static_cast<client::MatchId>(number),
                          .deal = std::make_shared<const Deal>(deal),
                          .position = deal.start(),
                          .seat = seat};
  match.players[seat].set_name("check");
  client::Loop loop;
  Programs programs(loop);
  std::optional<Error> failure;
  settings.cannot_start = [&](const Error& why) { failure = why, loop.stop(); };
  TurnRecord record;
  if (settings.sandbox) settings.turn_ended = [&](const TurnRecord& turn) { record = turn; };
  const auto mover = programs.factory(settings)(match);
  CheckClock timer(clock);
  CheckedGame game;
  std::string input = format_puzzle(deal);

  for (Position& position = match.position; !position.over() && !game.fault;) {
    const Hint values = hint(deal, position, checking_budget(deal));
    if (position.to_move() != seat) {
      position = position.after(values.best);
      continue;
    }
    const v1::YourTurn turn = timer.start();
    input += turn_line(deal.pile(), position, turn.clock_ms()) + '\n';
    Result<int> answer;
    mover->think(match, turn, [&](const Result<int>& letter) { answer = letter, loop.stop(); });
    loop.run();
    if (failure) return fail(*failure);
    if (!answer && record.machine_failed) return fail(answer.error());
    settings.sandbox ? timer.stop(record.cpu_time, settings.start_time) : timer.stop();
    if (answer) {
      judge_turn(game, {position, input, *answer, values});
      position = position.after(*answer);
    } else {
      game.fault = answer.error();
      game.worst = {position, input};
    }
  }
  game.scores = deal.scores(match.position);
  return game;
}

}  // namespace letterpile::bot
