// What a worker would report, for programs that are one word in place of code.
#pragma once

#include "game/pile.hpp"
#include "game/position.hpp"
#include "letterpile/v1/worker.pb.h"

namespace letterpile::test {

/// A turn of the program `script`, which writes its own name to standard error:
///
///     crash     a fault at its second turn
///     slow      a minute of CPU time at its second turn
///     second    takes the second letter on offer
///
/// Any other takes the first letter on offer, in 7 ms.
inline v1::PlayedTurn scripted_turn(const std::string& script, const Pile& pile, const Position& position) {
  v1::PlayedTurn turn;
  turn.set_cpu_ms(script == "slow" && position.ply() >= 2 ? 60'000 : 7);
  turn.set_errors(script + " thinks\n");
  if (script == "crash" && position.ply() >= 2) {
    turn.set_fault("the program ended with status 1");
  } else {
    turn.set_letter(pile.letter(script == "second" ? position.second_choice() : position.first_choice()));
  }
  return turn;
}

inline v1::PlayedGame scripted_game(const BySeat<std::string>& scripts, const Pile& pile) {
  v1::PlayedGame game;
  for (Position position(pile); !position.over();) {
    const v1::PlayedTurn& turn = *game.add_turns() = scripted_turn(scripts[position.to_move()], pile, position);
    if (turn.letter().empty() || turn.cpu_ms() > 7) break;
    position = position.after(pile.find(turn.letter()).value());
  }
  return game;
}

/// The result of a build, a pair or a test run. `script_of` gives the text of a HostedProgram; "broken" fails its
/// build.
template <typename ScriptOf>
v1::FinishJob scripted_result(const v1::Job& job, ScriptOf script_of) {
  const auto build = [](const std::string& script, v1::BuildReport& report) {
    report.set_accepted(script != "broken");
    report.set_language("script");
    report.set_log(report.accepted() ? "it passed the check\n" : "bot.txt:1: error: it is broken\n");
    return report.accepted();
  };
  const auto script = [&](const v1::Contestant& side) -> std::string {
    return side.has_program() ? script_of(side.program()) : "anchor";
  };
  const auto play = [&](const std::string& one, const std::string& another, v1::PairReport& report) {
    const Pile pile = Pile::parse(job.deal().pile()).value();
    *report.add_games() = scripted_game({one, another}, pile);
    *report.add_games() = scripted_game({another, one}, pile);
  };
  v1::FinishJob result;
  result.set_job_id(job.job_id());
  if (job.has_build()) {
    build(script_of(job.build().program()), *result.mutable_build());
  } else if (job.has_test()) {
    const std::string& own = job.test().bundle().files(0).content();
    v1::TestReport& report = *result.mutable_test();
    if (build(own, *report.mutable_build())) play(own, script(job.test().opponent()), *report.mutable_pair());
  } else {
    play(script(job.pair().one()), script(job.pair().another()), *result.mutable_pair());
  }
  return result;
}

}  // namespace letterpile::test
