// `letterpile bot`: our engine, or anyone's program, as a player on a server.
#include "bot/bot.hpp"

#include <csignal>
#include <utility>

#include "base/ascii.hpp"
#include "bot/engine_mover.hpp"
#include "bot/program/program_log.hpp"
#include "bot/program/program_mover.hpp"
#include "cli/commands/bot_check.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/budget_flags.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/language_flags.hpp"
#include "cli/flags/limit_flags.hpp"
#include "cli/flags/match_flags.hpp"
#include "cli/reports/match_report.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

/// Each match of a program is a process.
constexpr int programs_when_accepting = 4;

struct BotOptions {
  ConnectionFlags connection;
  MatchFlags match;
  std::string name;
  bot::EngineSettings engine;
  bot::ProgramSettings program;
  std::string sandboxed_path;
  std::string languages;
  bool trace = false;
  bool check = false;
  std::string opponent;
  bool seek = false;
  std::uint32_t tournament = 0;
  std::optional<int> games;
  std::optional<int> max_matches;
  bool json = false;

  bool runs_program() const { return !program.command.empty() || !sandboxed_path.empty(); }
  bool offers() const { return seek || !opponent.empty(); }
};

bot::ProgramSettings program_settings(const BotOptions& options) {
  bot::ProgramSettings program = options.program;
  program.log_directory = bot::default_log_directory().value_or("");
  program.notice = tell;
  if (options.trace) program.trace = tell;
  return program;
}

Result<std::string> check_command(const std::string& command) {
  if (ascii::trim(command).empty()) return fail("the command is empty");
  return command;
}

Result<bot::BotPlan> make_plan(const BotOptions& options) {
  const bool offers = options.offers();
  const int when_accepting = options.runs_program() ? programs_when_accepting : 0;
  bot::BotPlan plan{.games = options.games.value_or(options.opponent.empty() ? 0 : 1),
                    .max_matches = options.max_matches.value_or(offers || options.tournament != 0 ? 1 : when_accepting),
                    .tournament = options.tournament};
  if (!offers) return plan;
  // In a rated match the seed is the engine's alone.
  MatchFlags flags = options.match;
  if (options.seek || flags.rated) flags.deal.spec.seed.reset();
  const auto maker = OfferMaker::load(flags);
  if (!maker) return fail(maker.error());
  plan.offer = [&options, maker = *maker](int game) -> Result<v1::ClientMessage> {
    if (options.seek) return maker.seek();
    const auto seat = options.match.rated ? std::nullopt : std::optional(both_seats.at(static_cast<size_t>(game % 2)));
    return maker.challenge({.opponent = options.opponent, .seat = seat, .deal_number = game / 2});
  };
  return plan;
}

Result<void> run(const BotOptions& options) {
  auto plan = make_plan(options);
  if (!plan) return fail(plan.error());
  const auto login = options.connection.playing_as(options.name, true);
  if (!login) return fail(login.error());
  bot::EngineSettings engine = options.engine;
  engine.seed = options.match.deal.spec.seed;

  client::Loop loop;
  bot::Engines engines(loop);
  bot::Programs programs(loop);
  const bool runs_program = options.runs_program();
  if (runs_program && std::cmp_greater(plan->max_matches, programs.capacity())) {
    plan->max_matches = static_cast<int>(programs.capacity());
    tell(fmt::format("the limit on open files (ulimit -n) allows only {} matches at once", plan->max_matches));
  }

  Result<void> result;
  std::optional<bot::Bot> bot;
  const auto wind_down = [&bot] {
    tell("finishing the live matches, and taking no more");
    bot->wind_down();
  };
  bot::ProgramSettings program = program_settings(options);
  program.cannot_start = [&](const Error& why) {
    tell(why.message + "; trying again");
    if (std::exchange(result, fail("stopped, because this machine could not start a program"))) wind_down();
  };
  const auto finished = [&](const Result<void>& ending) {
    if (!ending) result = ending;
    loop.stop();
  };
  bot.emplace(loop, *login, std::move(*plan), runs_program ? programs.factory(program) : engines.factory(engine),
              bot::Bot::Callbacks{
                  .connected =
                      [&] { tell(fmt::format("connected to {} as {}", login->endpoint.address.text(), options.name)); },
                  .match_ended = [&](const client::MatchView& match) { print_result(summary_of(match), options.json); },
                  .notice = tell,
                  .finished = finished});
  const auto stop = [&loop] { loop.stop(); };
  const std::array signals{loop.on_signal(SIGINT, stop), loop.on_signal(SIGTERM, stop),
                           loop.on_signal(SIGQUIT, wind_down)};
  loop.run();
  return result;
}

Result<void> check_bot_flags(const BotOptions& options) {
  const MatchFlags& match = options.match;
  if (!options.check && options.name.empty()) return fail("--name is required, except with --check");
  const bool chooses = options.offers() || options.check;
  if (!chooses && match.sets_terms()) {
    return fail(
        "the flags for the deal, --clock and --rated are for the bot's own offers, so they need --challenge or --seek");
  }
  const bool seeds_deals = chooses && !options.seek && !match.rated && match.deal.puzzle.empty();
  if (match.deal.spec.seed && !seeds_deals && options.runs_program()) {
    return fail("--seed does not reach a program, and fixes only the deals of an unrated --challenge without --puzzle");
  }
  return check_match_flags(match, options.seek);
}

Exit run_bot(BotOptions options, const Command& command) {
  for (const char* name : {"--check", "--trace", "--untimed-limit", "--start-time"}) {
    if (command.flag(name).given() && !options.runs_program()) {
      return report({fmt::format("{} requires --exec or --sandbox", name)}, Exit::usage);
    }
  }
  if (const auto usable = check_bot_flags(options); !usable) return report(usable.error(), Exit::usage);
  if (!options.sandboxed_path.empty()) {
    const auto built = build_path(options.sandboxed_path, options.languages);
    if (!built) return report(built.error());
    options.program.sandbox = *built;
  }
  if (options.check) return check_program(program_settings(options), options.match, options.games, options.json);
  return report(run(options));
}

void add_engine_flags(Command command, bot::EngineSettings& engine, Flag exec, Flag sandbox) {
  const std::array flags{
      command.parsed("--level", "LEVEL", engine.level, parse_level, "random, easy, medium, hard or perfect")
          .shown_default("perfect"),
      command.parsed("--time", "SECONDS", engine.most_time, parse_seconds,
                     "The longest to think about a move (default: by the clock)"),
      command.number("--threads", "N", engine.threads, 1, most_threads, "Threads for each long search")
          .shown_default("1"),
      command.number("--hash", "MB", engine.hash_mb, size_t{1}, most_hash_mb, "Memory for each long search")
          .shown_default(std::to_string(engine.hash_mb))};
  for (Flag flag : flags) flag.excludes(exec).excludes(sandbox).group("Our engine");
}

void add_program_flags(Command command, BotOptions& options, Flag sandbox) {
  bot::ProgramSettings& program = options.program;
  const std::array flags{
      command.toggle("--trace", options.trace, "Show every line to and from the program, and its standard error"),
      add_seconds_flag(command, "--untimed-limit", program.untimed_limit,
                       "The longest wait for an answer in a match without a clock", Millis(0)),
      add_seconds_flag(command, "--start-time", program.start_time,
                       "The time that the program has to start, beyond its clock", Millis(0))};
  for (Flag flag : flags) flag.group("Your program");
  add_languages_flag(command, options.languages).needs(sandbox).group("Your program");
}

}  // namespace

void add_bot(Command root) {
  const auto options = std::make_shared<BotOptions>();
  Command command = root.subcommand("bot", "Connect a bot to a server: our engine, or a program of yours",
                                    "letterpile bot --name south --level hard\n"
                                    "letterpile bot --name north --challenge south --games 10\n"
                                    "letterpile bot --check --exec 'python3 greedy.py'\n"
                                    "letterpile bot --name mine --exec 'python3 greedy.py' --seek");
  add_connection_flags(command, options->connection).shown_default(Address().text());
  add_name_flag(command, options->name, "The bot's name; required, except with --check");
  const Flag exec = command.parsed("--exec", "COMMAND", options->program.command, check_command,
                                   "Run this shell command for each match, in place of our engine");
  const Flag sandbox = command
                           .text("--sandbox", "PATH", options->sandboxed_path,
                                 "Or build this file, folder or zip, and run it in the ladder's sandbox")
                           .excludes(exec);
  const Flag challenge = command.parsed("--challenge", "NAME", options->opponent, check_player_name,
                                        "Challenge this player, changing seats each game unless --rated");
  const Flag seek = command.toggle("--seek", options->seek, "Ask for rated matches against anyone").excludes(challenge);
  command.id("--tournament", options->tournament, "Play in this tournament").excludes(challenge).excludes(seek);
  Flag check = command.toggle("--check", options->check, "Try the program against perfect play, with no server");
  command.number("--games", "N", options->games, 1, 1'000'000'000,
                 "Stop after this many (default: 1 with --challenge, 6 with --check, else never)");
  command.number("--max-matches", "N", options->max_matches, 1, 1'000'000,
                 "Matches at once (default: 1; when accepting challenges, 4 with --exec, else any number)");
  command.toggle("--json", options->json, "Print each result as a line of JSON");
  add_match_flags(command, options->match);
  add_engine_flags(command, options->engine, exec, sandbox);
  add_program_flags(command, *options, sandbox);
  for (const char* name : {"--server", "--join-code", "--tls-ca", "--name", "--challenge", "--seek", "--tournament",
                           "--max-matches", "--rated"}) {
    check.excludes(command.flag(name));
  }
  command.action([options, command] { return run_bot(*options, command); });
}

}  // namespace letterpile::cli
