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

/// The last line that the program was sent.
std::string last_input(const bot::CheckedTurn& turn) {
  const std::string_view text = ascii::trim(turn.input);
  return std::string(text.substr(text.rfind('\n') + 1));
}

const char* result_word(const CheckReport::Game& game) {
  const auto winner = leader(game.scores);
  return game.forfeited ? "forfeited" : !winner ? "drew" : winner == game.seat ? "won" : "lost";
}

Json replay_json(const CheckReport::Replay& replay) { return or_null(!replay.command.empty(), replay.command); }

Json smallest_json(const CheckReport& report) {
  if (!report.smallest) return nullptr;
  Json json = mistake_json(*report.smallest);
  json["replay"] = replay_json(report.smallest_replay);
  return json;
}

Json exhibit_json(const CheckReport& report) {
  if (!report.exhibit) return nullptr;
  const auto& [game, pile, turn] = *report.exhibit;
  Json json{{"game", game}, {"line", last_input(turn)}, {"replay", replay_json(report.replay)}};
  if (report.total.fault) return json;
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
  const bot::CheckedGame& total = report.total;
  if (total.fault) {
    fmt::print("\nFault: {}\n", total.fault->message);
  } else {
    fmt::print("\nNo fault. Points given away against perfect play: {} ({:.1f} a game), in {} of {}.\n",
               total.given_away, static_cast<double>(total.given_away) / static_cast<double>(report.games.size()),
               total.mistakes, counted(total.choices, "choice"));
    if (total.unsolved > 0) fmt::print("Too large to solve, and not counted: {} more.\n", total.unsolved);
  }
  if (report.smallest) {
    fmt::print("\n{}{}", format_mistake(*report.smallest), format_mistake_tree(*report.smallest));
    if (const auto& [file, command] = report.smallest_replay; !file.empty()) {
      fmt::print("To replay it, and to solve it:\n  {}\n  letterpile solve {}{}\n", printable(command),
                 report.smallest->letters() <= most_tree_letters ? "--tree " : "", printable(file));
    }
    fmt::print("\n");
  }
  if (!report.exhibit) return;
  const auto& [game, pile, turn] = *report.exhibit;
  fmt::print("{} in game {}:\n  <- {}\n", total.fault ? "It happened" : "Its worst position was", game,
             last_input(turn));
  if (!total.fault) {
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
  const bot::CheckedGame& total = report.total;
  return json_line({{"fault", total.fault ? Json(total.fault->message) : Json()},
                    {"games", std::move(games)},
                    {"given_away", total.given_away},
                    {"choices", total.choices},
                    {"mistakes", total.mistakes},
                    {"unsolved", total.unsolved},
                    {"worst", exhibit_json(report)},
                    {"smallest", smallest_json(report)}});
}

}  // namespace letterpile::cli
