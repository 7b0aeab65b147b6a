// `letterpile arena`: a whole tournament between bots, in one command. local/arena/ plays it.
#include "local/arena/arena.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "bot/program/program_log.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/csv_flags.hpp"
#include "cli/flags/deal_flags.hpp"
#include "cli/flags/language_flags.hpp"
#include "cli/flags/limit_flags.hpp"
#include "cli/reports/arena_report.hpp"
#include "cli/reports/match_report.hpp"
#include "game/random.hpp"
#include "game/record.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/core/options.hpp"
#include "server/model/limits.hpp"

namespace letterpile::cli {
namespace {

using local::ArenaBot;
using local::ArenaPlan;
using local::ArenaResults;

constexpr std::uint32_t default_arena_pairs = 50;
constexpr std::uint32_t default_test_pairs = 100'000;
constexpr double widest_test_elo = 1000;
constexpr std::string_view sandbox_prefix = "sandbox:";

struct ArenaOptions {
  ArenaPlan plan;
  DealFlags deal;
  std::string champion;
  std::string languages;
  std::map<std::string, std::string> sandboxed_paths;  ///< By bot.
  bool sprt = false;
  server::Sprt test;
  bool trace = false;
  bool json = false;
  CsvFlags csv;
};

Result<ArenaBot> parse_arena_bot(std::string_view given, std::map<std::string, std::string>& sandboxed_paths) {
  constexpr std::string_view exec = "exec:";
  const size_t equals = given.find('=');
  if (equals == std::string_view::npos) {
    return fail("{} is not NAME=LEVEL, NAME=LEVEL@SECONDS or NAME=exec:COMMAND", quote(given));
  }
  auto name = check_name(given.substr(0, equals));
  if (!name) return fail(name.error());
  if (is_house_name(*name)) return fail("names that start with '{}' belong to the server's own bots", house_prefix);
  ArenaBot entrant{std::move(*name)};
  const std::string_view what = given.substr(equals + 1);
  if (what.starts_with(exec)) {
    entrant.command = what.substr(exec.size());
    if (ascii::trim(entrant.command).empty()) return fail("{} names no command", quote(given));
    return entrant;
  }
  if (what.starts_with(sandbox_prefix)) {
    if (what == sandbox_prefix) return fail("{} names no file, folder or zip", quote(given));
    sandboxed_paths[entrant.name] = what.substr(sandbox_prefix.size());
    entrant.command = what;
    return entrant;
  }
  const size_t at = what.find('@');
  const auto level = parse_level(what.substr(0, at));
  if (!level) return fail("{}, or write exec:COMMAND for a program", level.error().message);
  entrant.engine.level = *level;
  if (at == std::string_view::npos) return entrant;
  if (constexpr std::string_view unit = "nodes"; what.ends_with(unit)) {
    const std::string_view count = what.substr(at + 1);
    entrant.engine.nodes = number_from<std::uint64_t>(count.substr(0, count.size() - unit.size()));
    if (entrant.engine.nodes) return entrant;
    return fail("{} is not a count of nodes, such as 20000nodes", quote(count));
  }
  const auto time = parse_seconds(what.substr(at + 1));
  if (!time) return fail(time.error());
  entrant.engine.most_time = *time;
  return entrant;
}

/// A test is of a program for the ladder, so it plays as the ladder does wherever it is not told otherwise. On small
/// deals any two good programs tie.
void default_to_the_ladder(ArenaOptions& options, Command command) {
  DealFlags& deal = options.deal;
  if (leaves_all_open(deal.spec) && deal.puzzle.empty() && deal.dictionary.empty()) deal.spec.kind = DealKind::contest;
  if (command.flag("--clock").given()) return;
  // The ladder counts CPU time, so it charges nothing for the way to the program and back.
  constexpr Millis there_and_back{10};
  options.plan.clock = server::LadderOptions().clock;
  if (!command.flag("--move-allowance").given()) options.plan.move_allowance = there_and_back;
  if (!command.flag("--start-time").given()) options.plan.start_time = server::hosted_start_time;
}

Result<ArenaPlan> complete_plan(const ArenaOptions& options, bool has_program_flags) {
  ArenaPlan plan = options.plan;
  if (plan.bots.size() < 2) return fail("an arena needs at least two bots, such as --bot a=hard --bot b=exec:./mine");
  std::set<std::string> keys;
  for (const ArenaBot& entrant : plan.bots) {
    if (!keys.insert(name_key(entrant.name)).second) return fail("two bots are called {}", entrant.name);
  }
  if (has_program_flags &&
      std::ranges::all_of(plan.bots, [](const ArenaBot& entrant) { return entrant.command.empty(); })) {
    return fail("--trace and --start-time are for programs, so they need a --bot NAME=exec:COMMAND");
  }
  if (!options.champion.empty()) {
    const auto champion = std::ranges::find_if(
        plan.bots, [&](const ArenaBot& entrant) { return name_key(entrant.name) == name_key(options.champion); });
    if (champion == plan.bots.end()) return fail("the champion {} is not one of the bots", options.champion);
    std::rotate(plan.bots.begin(), champion, std::next(champion));
    plan.gauntlet = true;
  }
  if (options.sprt) {
    if (plan.bots.size() != 2) return fail("--sprt compares two bots, not {}", plan.bots.size());
    if (options.test.elo0 >= options.test.elo1) return fail("--elo0 must be below --elo1");
    plan.test = options.test;
  }
  return check_deal_flags(options.deal).map([&] { return plan; });
}

void tell_of_bot(const std::string& name, const std::string& line) { tell(name + ": " + line); }

void print_arena_match(const client::MatchView& match, const ArenaOptions& options) {
  if (!options.csv.on) print_result(summary_of(match), options.json);
  const std::string& detail = match.outcome->detail();
  if (detail.empty()) return;
  const auto winner = from_proto(match.outcome->winner());
  tell(fmt::format("match {}: {}{}", match.id, winner ? match.name(other(*winner)) + " forfeits: " : "",
                   printable(detail)));
}

Result<void> load_arena_deals(ArenaPlan& plan, const DealFlags& flags) {
  plan.seed_is_free = !flags.spec.seed;
  plan.seed = flags.spec.seed ? *flags.spec.seed : fresh_seed();
  if (flags.puzzle.empty()) {
    return DealSource::load(flags).map([&](const DealSource& source) {
      plan.deal = [source, spec = flags.spec](std::uint64_t seed, std::uint32_t /*pair*/) {
        return source.deal(spec, seed);
      };
    });
  }
  return read_records(flags.puzzle, flags.list.encoding).map([&](std::vector<Record> records) {
    plan.given_deals = static_cast<std::uint32_t>(records.size());
    plan.deal = [given = std::make_shared<const std::vector<Record>>(std::move(records))](std::uint64_t /*seed*/,
                                                                                          std::uint32_t pair) {
      return Result<Deal>((*given)[pair % given->size()].deal);
    };
  });
}

/// The time that the bots have beyond their clocks.
std::string describe_free_time(const ArenaPlan& plan) {
  const std::string allowance = fmt::format("{} s of each move is free", format_seconds(plan.move_allowance));
  if (plan.first_move_time)
    return fmt::format("{}, a first move has {} s", allowance, format_seconds(*plan.first_move_time));
  const Millis usual = plan.clock.timed() ? plan.clock.base : bot::ProgramSettings().untimed_limit;
  return fmt::format("{}, a program's first move has {} s", allowance, format_seconds(usual + plan.start_time));
}

void print_arena_results(const ArenaResults& results, const ArenaOptions& options) {
  if (options.json) {
    fmt::print("{}\n", arena_json(results));
  } else if (options.csv.on) {
    fmt::print("{}", format_arena_csv(results, options.csv.decimal_comma));
    fmt::print(stderr, "{}", format_arena_ending(results));
  } else {
    fmt::print("\n{}", format_arena(results));
  }
  std::fflush(stdout);
}

Result<void> play_arena(ArenaPlan plan, const ArenaOptions& options) {
  if (auto loaded = load_arena_deals(plan, options.deal); !loaded) return loaded;
  const std::uint32_t usual_pairs = options.sprt ? default_test_pairs : default_arena_pairs;
  if (plan.pairs == 0)
    plan.pairs = plan.given_deals > 1 ? std::min(plan.given_deals, server::most_tournament_pairs) : usual_pairs;
  plan.log_directory = bot::default_log_directory().value_or("");
  for (ArenaBot& entrant : plan.bots) {
    if (!options.sandboxed_paths.contains(entrant.name)) continue;
    const auto built = build_path(options.sandboxed_paths.at(entrant.name), options.languages);
    if (!built) return fail(built.error());
    entrant.sandbox = *built;
  }

  std::string last_progress;
  local::ArenaCallbacks callbacks{.notice = tell_of_bot, .remark = tell};
  if (options.trace) callbacks.trace = tell_of_bot;
  callbacks.started = [&](const ArenaResults& results) {
    tell(fmt::format("{} bots, {}{} games a pairing, clock {}, seed {}", plan.bots.size(), plan.test ? "up to " : "",
                     2 * plan.pairs, plan.clock.text(), results.seed));
    tell(describe_free_time(plan));
    if (const auto count = results.table.games_played(); count > 0) {
      tell(fmt::format("going on from {} in {}", counted(count, "game"), printable(plan.directory)));
    }
    last_progress = format_arena_progress(results);
  };
  callbacks.match_ended = [&](const client::MatchView& match) { print_arena_match(match, options); };
  callbacks.progress = [&](const ArenaResults& results) {
    if (std::string line = format_arena_progress(results); line != last_progress) tell(last_progress = std::move(line));
  };
  callbacks.finished = [&](const ArenaResults& results) { print_arena_results(results, options); };
  return local::run_arena(plan, callbacks);
}

}  // namespace

void add_arena(Command root) {
  const auto options = std::make_shared<ArenaOptions>();
  ArenaPlan& plan = options->plan;
  Command command = root.subcommand("arena", "Play bots against each other here, and rank them",
                                    "letterpile arena --bot hard=hard --bot mine='exec:python3 mine.py'\n"
                                    "letterpile arena --bot new=exec:./new --bot old=exec:./old --sprt");
  const auto add_bot_of = [&plan, &paths = options->sandboxed_paths](const std::string& given) {
    return parse_arena_bot(given, paths).map([&](ArenaBot entrant) { plan.bots.push_back(std::move(entrant)); });
  };
  command
      .option("--bot", "NAME=LEVEL[@SECONDS]|NAME=exec:COMMAND|NAME=sandbox:PATH",
              "A level of the engine, with the longest that it may think about a move; a program; or source to build "
              "and run in the ladder's sandbox",
              add_bot_of)
      .repeatable();
  command.number(
      "--pairs", "N", plan.pairs, 1U, server::most_tournament_pairs,
      fmt::format("Pairs of games for each pairing (default: {}; {} with --sprt; one for each of several puzzles)",
                  default_arena_pairs, default_test_pairs));
  command.parsed("--champion", "NAME", options->champion, check_name,
                 "A gauntlet, in which the others play only this one (default: a round robin)");
  command.number("--max-matches", "N", plan.max_matches, 1U, 1'000U, "Matches at once").shown_default("1");
  command.parsed("--clock", "SECONDS+INCREMENT|none", plan.clock, TimeControl::parse, "Each seat's time")
      .shown_default(plan.clock.text());
  add_seconds_flag(command, "--start-time", plan.start_time, "A program's extra time for its first answer", Millis(0))
      .excludes(command.parsed("--first-move-time", "SECONDS", plan.first_move_time, parse_seconds,
                               "The whole time for any bot's first move, in place of its clock and --start-time"));
  add_seconds_flag(command, "--move-allowance", plan.move_allowance,
                   "How much of each move is not charged to the clock", Millis(0));
  command.toggle("--same-deals", plan.same_deals, "Give every pairing the same deals");
  command.text("--out", "DIR", plan.directory, "Keep every game here, and go on from those that are here already");

  server::Sprt& test = options->test;
  const Flag sprt = command.toggle("--sprt", options->sprt,
                                   "Stop once it is decided whether the first of two bots is better; the default deal "
                                   "and clock are then the ladder's");
  command
      .number("--elo0", "ELO", test.elo0, -widest_test_elo, widest_test_elo, "The lead at which the test should fail")
      .shown_default(fmt::format("{}", test.elo0))
      .needs(sprt);
  command.number("--elo1", "ELO", test.elo1, -widest_test_elo, widest_test_elo, "The lead at which it should pass")
      .shown_default(fmt::format("{}", test.elo1))
      .needs(sprt);
  command.number("--error-rate", "P", test.error_rate, 0.0001, 0.4, "How often it may be wrong at either lead")
      .shown_default(fmt::format("{}", test.error_rate))
      .needs(sprt);
  command.toggle("--trace", options->trace, "Show every line to and from the programs");
  command.toggle("--json", options->json, "Print each result, and then the standings, as a line of JSON");
  add_csv_flags(command, options->csv, "Print only the standings, for a spreadsheet");
  add_languages_flag(command, options->languages);
  add_deal_flags(command, options->deal);
  command.action([options, command, start_time = command.flag("--start-time")] {
    if (options->sprt) default_to_the_ladder(*options, command);
    const auto whole = complete_plan(*options, options->trace || start_time.given());
    return whole ? report(play_arena(*whole, *options)) : report(whole.error(), Exit::usage);
  });
}

}  // namespace letterpile::cli
