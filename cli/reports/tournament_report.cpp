#include "cli/reports/tournament_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/reports/match_report.hpp"
#include "client/terminal/match_text.hpp"
#include "proto/convert.hpp"
#include "server/documents/tables.hpp"

namespace letterpile::cli {
namespace {

/// A wider cross table would not fit a terminal.
constexpr int crossed_players = 16;

std::string state_word(const v1::Tournament& tournament) {
  if (tournament.stopped()) return "stopped";
  switch (tournament.state()) {
    case v1::TOURNAMENT_STATE_OPEN:
      return "open";
    case v1::TOURNAMENT_STATE_CLOSED:
      return "closed";
    default:
      return "finished";
  }
}

std::string format_word(const v1::TournamentRules& rules) {
  switch (rules.format()) {
    case v1::TOURNAMENT_FORMAT_GAUNTLET:
      return "gauntlet of " + printable(rules.champion());
    case v1::TOURNAMENT_FORMAT_SWISS:
      return "Swiss of " + counted(rules.rounds(), "round");
    case v1::TOURNAMENT_FORMAT_TIMED:
      return "timed, " + counted(rules.minutes(), "minute");
    default:
      return "round robin";
  }
}

bool is_swiss(const v1::Tournament& tournament) { return tournament.rules().format() == v1::TOURNAMENT_FORMAT_SWISS; }

/// Empty, or a clause that begins with a comma.
std::string describe_stage(const v1::Tournament& tournament) {
  if (tournament.unstarted() && (tournament.rules().wait_for_start() || is_swiss(tournament))) return ", not started";
  if (tournament.has_seconds_left()) {
    return fmt::format(", {}:{:02} left", tournament.seconds_left() / 60, tournament.seconds_left() % 60);
  }
  return tournament.round() == 0 ? "" : fmt::format(", round {}", tournament.round());
}

/// A line, or nothing for a tournament that was stored before it had such rules.
std::string describe_move_rules(const v1::TournamentRules& rules) {
  if (!rules.has_move_allowance_ms()) return "";
  return fmt::format("{}{} s of each move is free, a first move has {} s\n",
                     rules.same_deals() ? "the same deals for all, " : "",
                     format_seconds(Millis(rules.move_allowance_ms())), format_seconds(Millis(rules.first_move_ms())));
}

std::string presence_word(const v1::TournamentStanding& line) {
  if (line.disqualified()) return "disqualified";
  if (line.withdrawn()) return "withdrawn";
  return line.games_left() == 0 ? "" : line.present() ? "here" : "away";
}

}  // namespace

client::Rows standings_rows(const v1::Tournament& tournament) {
  client::Rows rows{{"", "name", "points", "won", "drawn", "lost", "forfeits", "margin"}};
  for (const v1::TournamentStanding& line : tournament.standings()) {
    // A final that was stopped ranks nobody.
    rows.push_back({tournament.stopped() ? "" : std::to_string(line.rank()), printable(line.player().name()),
                    fmt::format("{:.1f}", line.points()), std::to_string(line.wins()), std::to_string(line.draws()),
                    std::to_string(line.losses()), std::to_string(line.forfeits()),
                    fmt::format("{:+.1f}", line.mean_margin())});
  }
  return rows;
}

std::string format_cross_table(const v1::Tournament& tournament) {
  if (!server::has_cross_table(tournament)) return "";
  client::Rows rows{{"points against"}};
  for (const v1::TournamentStanding& line : tournament.standings()) {
    rows.front().push_back(printable(line.player().name()));
    rows.push_back({printable(line.player().name())});
    for (int column = 0; column < tournament.standings_size(); ++column) {
      const std::uint32_t games = line.games_against(column);
      rows.back().push_back(games == 0 ? "-" : fmt::format("{}/{}", line.points_against(column), games));
    }
  }
  return client::format_columns(rows, "l" + std::string(rows.size() - 1, 'r'));
}

std::string format_tournament(const v1::Tournament& tournament) {
  const v1::TournamentRules& rules = tournament.rules();
  std::string text = fmt::format(
      "tournament {}: {}\n{}, {} a pairing, clock {}, {}{}\n{}{}\n{}\n", tournament.tournament_id(),
      printable(rules.title()), format_word(rules), counted(rules.pairs(), "pair"),
      from_proto(rules.time_control()).value_or(TimeControl()).text(), rules.unrated() ? "unrated" : "rated",
      rules.until() == 0 ? "" : ", until " + format_date(rules.until()),
      tournament.stopped() ? "" : state_word(tournament) + describe_stage(tournament) + ", ",
      client::games_so_far(tournament), describe_move_rules(rules));
  if (tournament.standings().empty()) return text + "Nobody has entered.\n";

  client::Rows rows = standings_rows(tournament);
  if (is_swiss(tournament)) rows.front().insert(rows.front().end(), {"byes", "buchholz"});
  rows.front().emplace_back("left");
  size_t row = 0;
  for (const v1::TournamentStanding& line : tournament.standings()) {
    std::vector<std::string>& cells = rows[++row];
    if (is_swiss(tournament))
      cells.insert(cells.end(), {std::to_string(line.byes()), fmt::format("{:.1f}", line.buchholz())});
    cells.insert(cells.end(), {std::to_string(line.games_left()), presence_word(line)});
  }
  text += client::format_columns(rows, std::string(standings_alignment) + (is_swiss(tournament) ? "rrrl" : "rl"));
  if (tournament.games_played() > 0 && tournament.standings_size() <= crossed_players) {
    text += "\n" + format_cross_table(tournament);
  }
  if (!tournament.live_matches().empty()) text += "\nlive matches\n" + format_live_matches(tournament.live_matches());
  return text;
}

std::string format_standings_csv(const v1::Tournament& tournament, bool decimal_comma) {
  if (tournament.state() != v1::TOURNAMENT_STATE_FINISHED) {
    fmt::print(stderr, "It has not finished, so these standings can still change.\n");
  }
  return server::standings_csv(tournament, decimal_comma);
}

std::string format_tournament_list(const v1::Tournaments& list) {
  if (list.tournaments().empty()) return "This server has no tournaments.\n";
  client::Rows rows{{"id", "state", "players", "games", "format", "title"}};
  for (const v1::Tournament& tournament : list.tournaments()) {
    rows.push_back({std::to_string(tournament.tournament_id()), state_word(tournament),
                    std::to_string(tournament.player_count()),
                    fmt::format("{}/{}", tournament.games_played(), tournament.games_total()),
                    format_word(tournament.rules()), printable(tournament.rules().title())});
  }
  return client::format_columns(rows, "rlrrll");
}

}  // namespace letterpile::cli
