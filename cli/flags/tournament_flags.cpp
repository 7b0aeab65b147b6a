#include "cli/flags/tournament_flags.hpp"

#include "base/path_parts.hpp"
#include "cli/flags/tournament_date.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/model/limits.hpp"

namespace letterpile::cli {
namespace {

Result<void> read_player_list(std::string_view list, std::vector<std::string>& players) {
  const auto names = path_parts::split(list, ", \t\r\n");
  if (names.empty()) return fail("the list holds no name");
  for (const std::string_view given : names) {
    auto name = check_name(given);
    if (!name) return fail(name.error());
    players.push_back(std::move(*name));
  }
  return {};
}

Result<std::vector<std::string>> parse_house_bots(const std::string& list) {
  std::vector<std::string> names;
  if (list == "none") return names;
  if (auto read = read_player_list(list, names); !read) return fail(read.error());
  for (std::string& name : names) {
    if (!is_house_name(name)) name.insert(0, house_prefix);
  }
  return names;
}

Result<void> apply_format(v1::TournamentRules& rules, const TournamentFlags& flags) {
  const auto format = flags.champion.empty() ? flags.format : v1::TOURNAMENT_FORMAT_GAUNTLET;
  if (format && *format != rules.format()) {
    rules.set_format(*format);
    rules.clear_champion(), rules.clear_rounds(), rules.clear_minutes(), rules.clear_absence_ms(),
        rules.clear_max_matches();
  }
  const bool swiss = rules.format() == v1::TOURNAMENT_FORMAT_SWISS;
  const bool timed = rules.format() == v1::TOURNAMENT_FORMAT_TIMED;
  if (flags.rounds && !swiss) return fail("--rounds needs --format swiss");
  if (flags.minutes && !timed) return fail("--minutes needs --format timed");
  if (flags.absence_time && !swiss && !timed) return fail("--absence-time needs --format swiss or timed");
  if (!flags.champion.empty()) rules.set_champion(flags.champion);
  if (flags.rounds) rules.set_rounds(*flags.rounds);
  if (flags.minutes) rules.set_minutes(*flags.minutes);
  return {};
}

}  // namespace

Result<v1::TournamentFormat> parse_format(const std::string& word) {
  return one_of<v1::TournamentFormat>({{"round-robin", v1::TOURNAMENT_FORMAT_ROUND_ROBIN},
                                       {"swiss", v1::TOURNAMENT_FORMAT_SWISS},
                                       {"timed", v1::TOURNAMENT_FORMAT_TIMED}})(word);
}

void add_tournament_flags(Command command, TournamentFlags& flags) {
  command.text("--title", "TEXT", flags.title, "What it is called");
  command.parsed("--format", "FORMAT", flags.format, parse_format, "round-robin, swiss or timed")
      .shown_default("round-robin");
  command.number("--rounds", "N", flags.rounds, 1U, server::most_swiss_rounds, "The rounds of a Swiss")
      .shown_default(std::to_string(server::default_swiss_rounds));
  command
      .number("--minutes", "N", flags.minutes, 1U, server::most_timed_minutes,
              "For how long a timed one pairs its players")
      .shown_default(std::to_string(server::default_timed_minutes));
  command.toggle("--wait", flags.wait, "Play nothing before `tournament start`");
  command.parsed("--house-bots", "LEVEL,LEVEL...|none", flags.house_bots, parse_house_bots, "House bots that play too");
  command
      .option("--players", "NAME,NAME...", "Exactly these play (default: anyone who joins before it is closed)",
              [&flags](const std::string& given) { return read_player_list(given, flags.players); })
      .repeatable();
  command
      .parsed("--champion", "NAME", flags.champion, check_name,
              "A gauntlet, in which the others play only this one (default: a round robin)")
      .excludes(command.flag("--format"));
  command.number("--pairs", "N", flags.pairs, 1U, server::most_tournament_pairs, "Pairs of games for each pairing")
      .shown_default("1");
  command.number(
      "--max-matches", "N", flags.max_matches, 1U, 1'000'000U,
      fmt::format("Matches at once (default: {}, or all in a Swiss or timed one)", server::default_tournament_matches));
  command.parsed("--until", "DATE", flags.until, parse_date, "When the games not yet played are forfeited");
  command.toggle("--unrated", flags.unrated, "Keep its games out of the ratings");
  command.parsed("--clock", "SECONDS+INCREMENT|none", flags.clock, TimeControl::parse,
                 "Each seat's time (default: the server's)");
  command.parsed("--move-allowance", "SECONDS", flags.move_allowance, parse_seconds,
                 "How much of each move is not charged to the clock (default: the server's)");
  command.parsed("--first-move-time", "SECONDS", flags.first_move_time, parse_seconds,
                 "The time for each seat's first move (default: the server's)");
  command
      .parsed("--ready-time", "SECONDS", flags.ready_time, parse_seconds, "The countdown before each game in the page")
      .shown_default(format_seconds(server::default_ready_time));
  command.parsed(
      "--absence-time", "SECONDS", flags.absence_time, parse_seconds,
      fmt::format("How long it waits for a player who has left (default: {} in a Swiss, {} in a timed one)",
                  format_seconds(server::default_swiss_absence), format_seconds(server::default_timed_absence)));
  command.toggle("--same-deals", flags.same_deals, "Give every pairing the same deals; the games are then unrated");

  // The deals are the server's to make, so the flags for files on this machine are left out.
  add_spec_flags(command, flags.deal.spec, "Fixes the deals; the games are then unrated");
  command.text("--dictionary", "NAME", flags.deal.dictionary, "A word list that the server offers")
      .shown_default(std::string(builtin_list_name));
}

Result<v1::TournamentRules> apply_flags(v1::TournamentRules rules, const TournamentFlags& flags) {
  if (auto usable = check_deal_flags(flags.deal); !usable) return fail(usable.error());
  if (auto usable = apply_format(rules, flags); !usable) return fail(usable.error());
  const auto in_ms = [](Millis time) { return static_cast<std::uint32_t>(time.count()); };
  if (!flags.title.empty()) rules.set_title(compose(flags.title).value_or(printable(flags.title)));
  if (flags.pairs) rules.set_pairs(*flags.pairs);
  if (flags.max_matches) rules.set_max_matches(*flags.max_matches);
  if (flags.until) rules.set_until(*flags.until);
  if (flags.wait) rules.set_wait_for_start(true);
  if (flags.unrated) rules.set_unrated(true);
  if (flags.same_deals) rules.set_same_deals(true);
  const v1::DealSpec deal = to_proto(flags.deal.spec, flags.deal.dictionary);
  if (!rules.has_deal() || deal.SerializeAsString() != to_proto(DealSpec(), "").SerializeAsString()) {
    *rules.mutable_deal() = deal;
  }
  if (flags.clock) *rules.mutable_time_control() = to_proto(*flags.clock);
  if (flags.move_allowance) rules.set_move_allowance_ms(in_ms(*flags.move_allowance));
  if (flags.first_move_time) rules.set_first_move_ms(in_ms(*flags.first_move_time));
  if (flags.ready_time) rules.set_ready_ms(in_ms(*flags.ready_time));
  if (flags.absence_time) rules.set_absence_ms(in_ms(*flags.absence_time));
  return rules;
}

}  // namespace letterpile::cli
