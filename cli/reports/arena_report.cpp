#include "cli/reports/arena_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/tournament_report.hpp"
#include "server/documents/tables.hpp"

namespace letterpile::cli {
namespace {

using local::ArenaResults;
using Verdict = server::Sprt::Verdict;

/// Adding zero turns -0 into 0.
std::string format_elo(double elo) { return fmt::format("{:+.0f}", std::round(elo) + 0.0); }

const char* verdict_word(Verdict verdict) {
  return verdict == Verdict::undecided ? "undecided" : verdict == Verdict::elo1 ? "passed" : "failed";
}

std::string describe_test(const ArenaResults::Test& test) {
  const auto& [sprt, candidate, baseline, pairs, never_ran] = test;
  if (!never_ran.empty()) return fmt::format("sprt: no verdict, because {} never ran", never_ran);
  const Verdict verdict = test.verdict();
  std::string text = fmt::format("sprt: {} after {} (log ratio {:+.2f}, bounds +/-{:.2f})", verdict_word(verdict),
                                 counted(server::count_pairs(pairs), "pair"), sprt.log_ratio(pairs), sprt.bound());
  if (verdict == Verdict::undecided) return text;
  const bool passed = verdict == Verdict::elo1;
  return fmt::format("{}: for {} over {}, a lead of {:+g} Elo is likelier than {:+g}", text, candidate, baseline,
                     passed ? sprt.elo1 : sprt.elo0, passed ? sprt.elo0 : sprt.elo1);
}

Json test_json(const ArenaResults::Test& test) {
  const server::Sprt& sprt = test.sprt;
  return {{"verdict", verdict_word(test.verdict())},
          {"elo0", sprt.elo0},
          {"elo1", sprt.elo1},
          {"error_rate", sprt.error_rate},
          {"log_ratio", sprt.log_ratio(test.pairs)},
          {"bound", sprt.bound()}};
}

Json standing_json(const v1::TournamentStanding& line, const ArenaResults::Strength& strength) {
  const auto [elo, low, high] = server::estimate_elo(strength.pairs);
  return {{"rank", line.rank()},
          {"name", line.player().name()},
          {"points", line.points()},
          {"wins", line.wins()},
          {"draws", line.draws()},
          {"losses", line.losses()},
          {"forfeits", line.forfeits()},
          {"mean_margin", line.mean_margin()},
          {"pairs", strength.pairs},
          {"elo", or_null(server::count_pairs(strength.pairs) > 0, elo)},
          {"elo_low", low},
          {"elo_high", high},
          {"given_away", strength.given_away ? Json(*strength.given_away) : Json()},
          {"points_against", Json::array_t(line.points_against().begin(), line.points_against().end())},
          {"games_against", Json::array_t(line.games_against().begin(), line.games_against().end())},
          {"never_ran", strength.never_ran.has_value()}};
}

}  // namespace

std::string format_arena_progress(const ArenaResults& results) {
  if (results.test) return describe_test(*results.test);
  const v1::Tournament& table = results.table;
  return fmt::format("{} of {} games; {} leads at {} Elo", table.games_played(), table.games_total(),
                     table.standings(0).player().name(),
                     format_elo(server::estimate_elo(results.strengths.front().pairs).elo));
}

std::string format_arena_ending(const ArenaResults& results) {
  const v1::Tournament& table = results.table;
  std::string text;
  int place = 0;
  for (const ArenaResults::Strength& strength : results.strengths) {
    const std::string& name = table.standings(place++).player().name();
    if (strength.never_ran)
      text += fmt::format("{} never ran as far as its first move: {}\n", name, printable(*strength.never_ran));
  }
  if (results.test) return text + describe_test(*results.test) + "\n";
  if (table.games_played() == table.games_total()) return text;
  return text + fmt::format("stopped after {} of {} games\n", table.games_played(), table.games_total());
}

std::string format_arena(const ArenaResults& results) {
  const v1::Tournament& table = results.table;
  client::Rows rows = standings_rows(table);
  rows.front().insert(rows.front().end(), {"elo", "95% interval", "given away"});
  size_t row = 0;
  for (const auto& [pairs, given_away, never_ran] : results.strengths) {
    const auto [elo, low, high] = server::estimate_elo(pairs);
    const bool paired = server::count_pairs(pairs) > 0;
    rows[++row].push_back(paired ? format_elo(elo) : "-");
    rows[row].push_back(paired ? format_elo(low) + " to " + format_elo(high) : "-");
    rows[row].push_back(given_away ? fmt::format("{:.2f}", *given_away) : "-");
  }
  std::string text = client::format_columns(rows, std::string(standings_alignment) + "rrr");
  if (const std::string cross = format_cross_table(table); !cross.empty()) text += "\n" + cross;
  const std::string ending = format_arena_ending(results);
  return ending.empty() ? text : text + "\n" + ending;
}

std::string format_arena_csv(const ArenaResults& results, bool decimal_comma) {
  client::Rows more{{"elo", "elo_low", "elo_high", "given_away", "never_ran"}};
  for (const auto& [pairs, given_away, never_ran] : results.strengths) {
    const auto [elo, low, high] = server::estimate_elo(pairs);
    const auto cell = [paired = server::count_pairs(pairs) > 0](double value) {
      return paired && std::isfinite(value) ? fmt::format("{:.0f}", std::round(value) + 0.0) : "";
    };
    more.push_back({cell(elo), cell(low), cell(high), given_away ? fmt::format("{:.2f}", *given_away) : "",
                    never_ran ? "yes" : "no"});
  }
  return server::standings_csv(results.table, decimal_comma, more);
}

std::string arena_json(const ArenaResults& results) {
  Json standings = Json::array();
  for (const v1::TournamentStanding& line : results.table.standings()) {
    standings.push_back(standing_json(line, results.strengths.at(standings.size())));
  }
  return json_line({{"games_played", results.table.games_played()},
                    {"games_total", results.table.games_total()},
                    {"standings", std::move(standings)},
                    {"sprt", results.test ? test_json(*results.test) : Json()},
                    {"seed", std::to_string(results.seed)}});
}

}  // namespace letterpile::cli
