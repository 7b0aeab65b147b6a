#include "cli/reports/check_report.hpp"

#include <cstdio>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/reports/analysis_report.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/mistake_report.hpp"
#include "client/terminal/phrases.hpp"
#include "engine/tree.hpp"
#include "game/puzzle.hpp"

namespace letterpile::cli {
namespace {

const char* result_word(const CheckReport::Game& game) {
  const auto winner = leader(game.scores);
  return game.forfeited ? "forfeited" : !winner ? "drew" : winner == game.seat ? "won" : "lost";
}

Json smallest_json(const CheckReport& report) {
  if (!report.smallest) return nullptr;
  Json json = mistake_json(*report.smallest);
  json["replay"] = or_null(report.smallest_replay.command);
  return json;
}

Json worst_json(const CheckReport& report) {
  if (!report.worst) return nullptr;
  const bot::Mistake& turn = *report.worst;
  const Pile& pile = turn.deal->pile();
  Json json{
      {"game", report.worst_game}, {"line", ascii::final_line(turn.input)}, {"replay", or_null(report.replay.command)}};
  if (report.fault) return json;
  json["taken"] = pile.letter(turn.taken);
  json["best"] = pile.letter(turn.values.best);
  json["given_away"] = turn.given_away();
  return json;
}

}  // namespace

void print_last_game(const CheckReport& report) {
  const CheckReport::Game& game = report.games.back();
  fmt::print("game {}: {} {} as {} on {} letters, and gave away {}\n", report.games.size(), result_word(game),
             format_scores({game.scores[game.seat], game.scores[other(game.seat)]}), seat_label(game.seat),
             game.letters, game.given_away);
  std::fflush(stdout);
}

void print_check(const CheckReport& report) {
  if (report.fault) {
    fmt::print("\nFault: {}\n", report.fault->message);
  } else {
    fmt::print("\nNo fault. Points given away against perfect play: {} ({:.1f} a game), in {} of {}.\n",
               report.given_away, static_cast<double>(report.given_away) / static_cast<double>(report.games.size()),
               report.mistakes, counted(report.choices, "choice"));
    if (report.unsolved > 0) fmt::print("Too large to solve, and not counted: {} more.\n", report.unsolved);
  }
  if (report.smallest) {
    fmt::print("\n{}{}", format_mistake(*report.smallest), format_mistake_tree(*report.smallest));
    if (const auto& [file, command] = report.smallest_replay; !file.empty()) {
      fmt::print("To replay it, and to solve it:\n  {}\n  letterpile solve {}{}\n", printable(command),
                 report.smallest->letters() <= most_tree_letters ? "--tree " : "", printable(file));
    }
    fmt::print("\n");
  }
  if (!report.worst) return;
  const bot::Mistake& turn = *report.worst;
  const Pile& pile = turn.deal->pile();
  fmt::print("{} in game {}:\n  <- {}\n", report.fault ? "It happened" : "Its worst position was", report.worst_game,
             ascii::final_line(turn.input));
  if (!report.fault) {
    fmt::print("  -> {}\nThat leads to a margin of {}, and {} to {}.\n", pile.letter(turn.taken),
               client::format_margin(turn.values.value_of(turn.taken)), pile.letter(turn.values.best),
               client::format_margin(turn.values.value_of(turn.values.best)));
  }
  if (report.replay.command.empty()) return;
  fmt::print("To replay the game up to that turn:\n  {}\n", printable(report.replay.command));
}

std::string check_json(const CheckReport& report) {
  Json games = Json::array();
  for (const CheckReport::Game& game : report.games) {
    games.push_back({{"seat", seat_label(game.seat)},
                     {"letters", game.letters},
                     {"result", result_word(game)},
                     {"score", game.scores[game.seat]},
                     {"opponent_score", game.scores[other(game.seat)]},
                     {"given_away", game.given_away}});
  }
  return json_line({{"fault", report.fault ? Json(report.fault->message) : Json()},
                    {"games", std::move(games)},
                    {"given_away", report.given_away},
                    {"choices", report.choices},
                    {"mistakes", report.mistakes},
                    {"unsolved", report.unsolved},
                    {"worst", worst_json(report)},
                    {"smallest", smallest_json(report)}});
}

}  // namespace letterpile::cli
