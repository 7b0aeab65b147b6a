#include "server/documents/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "server/documents/csv.hpp"

namespace letterpile::server {

bool has_cross_table(const v1::Tournament& tournament) {
  return std::ranges::all_of(tournament.standings(), [&](const v1::TournamentStanding& line) {
    return line.points_against_size() == tournament.standings_size() &&
           line.games_against_size() == tournament.standings_size();
  });
}

std::string standings_csv(const v1::Tournament& tournament, bool decimal_comma,
                          const std::vector<std::vector<std::string>>& more) {
  Csv csv(decimal_comma);
  const auto number = [&](std::string cell) { return csv.number(std::move(cell)); };
  const bool swiss = tournament.rules().format() == v1::TOURNAMENT_FORMAT_SWISS;
  const bool crossed = has_cross_table(tournament);

  std::vector<std::string> cells{"rank",   "name",     "points",      "wins",       "draws",
                                 "losses", "forfeits", "mean_margin", "games_left", "withdrawn"};
  const bool disqualified = std::ranges::any_of(tournament.standings(), &v1::TournamentStanding::disqualified);
  if (disqualified) cells.emplace_back("disqualified");
  if (swiss) cells.insert(cells.end(), {"byes", "buchholz"});
  if (!more.empty()) cells.insert(cells.end(), more.front().begin(), more.front().end());
  for (const v1::TournamentStanding& line : tournament.standings()) {
    if (crossed) cells.push_back(text_cell("against " + line.player().name()));
  }
  csv.add_row(cells);
  size_t row = 0;
  for (const v1::TournamentStanding& line : tournament.standings()) {
    cells = {tournament.stopped() ? "" : std::to_string(line.rank()),
             name_cell(line.player().name()),
             number(fmt::format("{}", line.points())),
             std::to_string(line.wins()),
             std::to_string(line.draws()),
             std::to_string(line.losses()),
             std::to_string(line.forfeits()),
             number(fmt::format("{:.3f}", line.mean_margin())),
             std::to_string(line.games_left()),
             line.withdrawn() ? "yes" : "no"};
    if (disqualified) cells.emplace_back(line.disqualified() ? "yes" : "no");
    if (swiss) cells.insert(cells.end(), {std::to_string(line.byes()), number(fmt::format("{}", line.buchholz()))});
    if (!more.empty()) std::ranges::transform(more.at(++row), std::back_inserter(cells), number);
    for (int column = 0; crossed && column < tournament.standings_size(); ++column) {
      cells.push_back(line.games_against(column) == 0 ? "" : number(fmt::format("{}", line.points_against(column))));
    }
    csv.add_row(cells);
  }
  return csv.text();
}

std::string ladder_csv(const v1::Ladder& ladder, bool decimal_comma) {
  using std::to_string;
  Csv csv(decimal_comma);
  csv.add_row(
      {"rank", "name", "version", "rating", "interval", "language", "games", "wins", "draws", "losses", "faults"});
  for (const v1::LadderEntry& entry : ladder.entries()) {
    const v1::GameCounts& games = entry.games();
    csv.add_row({to_string(entry.rank()), name_cell(entry.name()), to_string(entry.version()),
                 to_string(entry.rating().value()), to_string(entry.rating().interval()), name_cell(entry.language()),
                 to_string(games.wins() + games.draws() + games.losses()), to_string(games.wins()),
                 to_string(games.draws()), to_string(games.losses()), to_string(games.faults())});
  }
  return csv.text();
}

std::string cards_csv(const v1::Enrolment& enrolment, bool decimal_comma) {
  Csv csv(decimal_comma);
  csv.add_row({"name", "full_name", "code", "link", "token"});
  for (const v1::Card& card : enrolment.cards()) {
    csv.add_row({name_cell(card.name()), name_cell(card.full_name()), text_cell(card.code()), text_cell(card.link()),
                 text_cell(card.token())});
  }
  return csv.text();
}

}  // namespace letterpile::server
