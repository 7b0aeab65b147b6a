#include "cli/reports/ladder_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/tournament_report.hpp"
#include "client/terminal/match_text.hpp"
#include "proto/convert.hpp"

namespace letterpile::cli {
namespace {

std::uint32_t game_count(const v1::GameCounts& games) { return games.wins() + games.draws() + games.losses(); }

std::string record_text(const v1::GameCounts& games) {
  return fmt::format("+{} ={} -{}", games.wins(), games.draws(), games.losses());
}

Json entries_json(const google::protobuf::RepeatedPtrField<v1::LadderEntry>& entries) {
  Json list = Json::array();
  for (const v1::LadderEntry& entry : entries) {
    list.push_back({{"rank", entry.rank()},
                    {"name", entry.name()},
                    {"player", entry.player()},
                    {"version", entry.version()},
                    {"language", entry.language()},
                    {"rating", entry.rating().value()},
                    {"interval", entry.rating().interval()},
                    {"games", game_count(entry.games())},
                    {"wins", entry.games().wins()},
                    {"draws", entry.games().draws()},
                    {"losses", entry.games().losses()},
                    {"faults", entry.games().faults()},
                    {"settled", entry.settled()}});
  }
  return list;
}

std::string version_state(const v1::Version& version) {
  if (version.removed()) return "removed";
  switch (version.state()) {
    case v1::VERSION_STATE_ACCEPTED:
      if (version.frozen()) return version.current() ? "current, frozen" : "frozen";
      return version.current() ? "current" : "accepted";
    case v1::VERSION_STATE_REJECTED:
      return "rejected";
    case v1::VERSION_STATE_BUILDING:
      return "building";
    default:
      return "waiting";
  }
}

std::vector<std::string> ladder_row(const v1::LadderEntry& entry) {
  const bool anchor = entry.rank() == 0;
  return {anchor ? "" : std::to_string(entry.rank()),
          printable(anchor ? entry.player() : entry.name()),
          anchor ? "" : std::to_string(entry.version()),
          std::to_string(entry.rating().value()),
          anchor ? "" : fmt::format("±{}", entry.rating().interval()),
          printable(entry.language()),
          std::to_string(game_count(entry.games())),
          std::to_string(entry.games().faults()),
          !entry.trouble().empty() ? printable(entry.trouble())
          : entry.settled()        ? ""
                                   : "playing"};
}

std::string pair_text(const v1::PairResult& pair) {
  return fmt::format("{} {:+}", pair.points() == 0 ? "lost" : pair.points() == 1 ? "won" : "tied", pair.margin());
}

std::string rough_time(std::uint32_t seconds) {
  if (seconds < 100) return counted(seconds, "second");
  return seconds < 100 * 60 ? counted((seconds + 30) / 60, "minute") : counted((seconds + 1800) / 3600, "hour");
}

std::string warning_lines(const google::protobuf::RepeatedPtrField<std::string>& warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += fmt::format("warning: {}\n", printable(warning));
  return text;
}

}  // namespace

std::string format_ladder(const v1::Ladder& ladder) {
  std::string text = fmt::format(
      "{} letters, clock {}, {}; {}\n", ladder.deal().letters(),
      from_proto(ladder.time_control()).value_or(TimeControl()).text(), counted(ladder.games(), "game"),
      ladder.slots() == 0 ? "no worker is connected"
                          : fmt::format("{} of {} busy", ladder.busy_slots(), counted(ladder.slots(), "slot")));
  if (ladder.freeze_at() != 0)
    text += fmt::format("The final takes the versions of {}.\n", format_date(ladder.freeze_at()));
  if (ladder.entries().empty()) return text + "Nobody is on the ladder yet; 'letterpile submit' hands a program in.\n";
  client::Rows rows{{"", "name", "version", "rating", "", "language", "games", "faults", ""}};
  auto anchor = ladder.anchors().begin();
  for (const v1::LadderEntry& entry : ladder.entries()) {
    for (; anchor != ladder.anchors().end() && anchor->rating().value() > entry.rating().value(); ++anchor) {
      rows.push_back(ladder_row(*anchor));
    }
    rows.push_back(ladder_row(entry));
  }
  std::transform(anchor, ladder.anchors().end(), std::back_inserter(rows), ladder_row);
  return text + "\n" + client::format_columns(rows, "rlrrllrrl");
}

std::string ladder_json(const v1::Ladder& ladder) {
  return json_line({{"entries", entries_json(ladder.entries())},
                    {"anchors", entries_json(ladder.anchors())},
                    {"letters", ladder.deal().letters()},
                    {"clock", from_proto(ladder.time_control()).value_or(TimeControl()).text()},
                    {"games", ladder.games()},
                    {"slots", ladder.slots()},
                    {"busy_slots", ladder.busy_slots()},
                    {"freeze_at", or_null(ladder.freeze_at() != 0, ladder.freeze_at())},
                    {"finals", ladder.finals()}});
}

std::string format_versions(const v1::Versions& list) {
  if (list.versions().empty()) return "No version has been handed in.\n";
  client::Rows rows{
      {"version", "handed in", "state", "language", "rating", "games", "faults", "against the one before"}};
  for (const v1::Version& version : list.versions()) {
    rows.push_back({std::to_string(version.number()), format_date(version.submitted_at()), version_state(version),
                    printable(version.language())});
    if (!version.has_rating()) continue;
    rows.back().insert(rows.back().end(),
                       {fmt::format("{} ±{}", version.rating().value(), version.rating().interval()),
                        record_text(version.games()), std::to_string(version.games().faults()),
                        version.previous() == 0 ? ""
                                                : fmt::format("{} against {}", record_text(version.against_previous()),
                                                              version.previous())});
  }
  std::string text = client::format_columns(rows, "rllllrrl");
  for (const v1::Version& version : list.versions()) {
    if (version.trouble().empty()) continue;
    text += fmt::format("Version {} {}.\n", version.number(), printable(version.trouble()));
  }
  return text;
}

std::string format_version_games(const v1::VersionGames& page) {
  if (page.games().empty()) return "It has played no game yet.\n";
  client::Rows rows{{"match", "result", "score", "seat", "opponent", "pair", ""}};
  std::uint32_t last_pair = 0;
  for (const v1::VersionGame& game : page.games()) {
    const v1::Outcome& outcome = game.match().outcome();
    const bool first = game.seat() == v1::SEAT_FIRST;
    const std::string version = game.opponent_version() == 0 ? "" : fmt::format(" {}", game.opponent_version());
    const std::string how = outcome.reason() == v1::END_REASON_FINISHED ? "" : reason_name(outcome.reason());
    rows.push_back(
        {std::to_string(game.match().match_id()),
         outcome.winner() == v1::SEAT_UNSPECIFIED ? "draw"
         : outcome.winner() == game.seat()        ? "won"
                                                  : "lost",
         fmt::format("{}-{}", (first ? outcome.first() : outcome.second()).score(),
                     (first ? outcome.second() : outcome.first()).score()),
         first ? "first" : "second", printable((first ? game.match().second() : game.match().first()).name()) + version,
         !game.has_pair() || std::exchange(last_pair, game.pair().first_match_id()) == game.pair().first_match_id()
             ? ""
             : pair_text(game.pair()),
         outcome.detail().empty() ? how : how + ": " + printable(outcome.detail())});
  }
  return client::format_columns(rows, "rlrllll");
}

std::string format_final(const v1::Final& final) {
  const v1::Tournament& table = final.tournament();
  const v1::TournamentRules& rules = table.rules();
  const std::string plan = fmt::format(
      "{}{} a pairing", rules.rounds() == 0 ? "" : fmt::format("Swiss of {}, ", counted(rules.rounds(), "round")),
      counted(rules.pairs(), "pair"));
  const std::string time = final.has_seconds_left() ? rough_time(final.seconds_left())
                                                    : rough_time(final.slot_seconds_left()) + " on one slot";
  if (final.number() == 0) {
    return fmt::format("a final of {} entries: {}, {} games, about {}\n{}", table.player_count(), plan,
                       table.games_total(), time, warning_lines(final.warnings()));
  }
  client::Rows rows = standings_rows(table);
  rows.front().emplace_back("version");
  for (int line = 0; line < std::min(final.versions_size(), table.standings_size()); ++line) {
    const v1::TournamentStanding& standing = table.standings(line);
    std::vector<std::string>& cells = rows[static_cast<size_t>(line) + 1];
    cells.push_back(std::to_string(final.versions(line)));
    if (standing.withdrawn() || standing.disqualified())
      cells.emplace_back(standing.disqualified() ? "disqualified" : "withdrawn");
  }
  const std::string state = table.stopped()                                  ? ""
                            : table.state() == v1::TOURNAMENT_STATE_FINISHED ? ", finished"
                                                                             : fmt::format(", about {} left", time);
  return fmt::format("final {}: {}, {}{}\nIt is tournament {}{}.\n{}\n{}", final.number(), plan,
                     client::games_so_far(table), state, table.tournament_id(),
                     rules.pairs_decide() ? ", and its results count pairs" : "", warning_lines(final.warnings()),
                     client::format_columns(rows, std::string(standings_alignment) + "rl"));
}

std::string format_workers(const v1::Workers& list) {
  if (list.workers().empty()) return "No worker is connected.\n";
  client::Rows rows{{"name", "address", "busy", "done", "languages", "last failure"}};
  for (const v1::WorkerStatus& worker : list.workers()) {
    rows.push_back({printable(worker.name()), printable(worker.address()),
                    fmt::format("{}/{}", worker.jobs(), worker.slots()), std::to_string(worker.jobs_done()),
                    printable(fmt::format("{}", fmt::join(worker.languages(), " "))),
                    printable(worker.last_failure())});
  }
  return client::format_columns(rows, "llrrll") + warning_lines(list.warnings());
}

}  // namespace letterpile::cli
