// `letterpile bot`: our engine as a player on a server.
#include "bot/bot.hpp"

#include <csignal>

#include "bot/engine_mover.hpp"
#include "bot/program_log.hpp"
#include "bot/program_mover.hpp"
#include "cli/commands.hpp"
#include "cli/connection_flags.hpp"
#include "cli/match_flags.hpp"
#include "cli/match_report.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

struct BotOptions {
  ConnectionFlags connection;
  MatchFlags match;
  std::string name;
  bot::EngineSettings engine;
  bot::ProgramSettings program;
  bool trace = false;
  std::string opponent;
  bool seek = false;
  std::optional<int> games;
  std::optional<int> max_matches;
  bool json = false;
};

Result<bot::BotPlan> make_plan(const BotOptions& options) {
  const bool offers = options.seek || !options.opponent.empty();
  bot::BotPlan plan{.games = options.games.value_or(options.opponent.empty() ? 0 : 1),
                    .max_matches = options.max_matches.value_or(offers ? 1 : 0)};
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
  Result<void> result;
  const auto notice = [](const std::string& text) { fmt::print(stderr, "{}\n", text); };
  bot::ProgramSettings program = options.program;
  program.log_directory = bot::default_log_directory().value_or("");
  program.notice = notice;
  if (options.trace) program.trace = notice;
  const bot::Bot bot(
      loop, *login, std::move(*plan), program.command.empty() ? engines.factory(engine) : programs.factory(program),
      {.connected = [&] { notice(fmt::format("connected to {} as {}", login->endpoint.address.text(), options.name)); },
       .match_ended = [&](const client::MatchView& match) { print_result(summary_of(match), options.json); },
       .notice = notice,
       .finished = [&](const Result<void>& ending) { result = ending, loop.stop(); }});
  const auto stop = [&loop] { loop.stop(); };
  const std::array signals{loop.on_signal(SIGINT, stop), loop.on_signal(SIGTERM, stop)};
  loop.run();
  return result;
}

Exit run_bot(const BotOptions& options) {
  if (const auto usable = check_match_flags(options.match, options.seek); !usable)
    return report(usable.error(), Exit::usage);
  return report(run(options));
}

}  // namespace

void add_bot(Command root) {
  const auto options = std::make_shared<BotOptions>();
  bot::EngineSettings& engine = options->engine;
  Command command = root.subcommand("bot", "Connect a bot to a server",
                                    "letterpile bot --name south --level hard\n"
                                    "letterpile bot --name north --challenge south --games 10");
  add_connection_flags(command, options->connection).shown_default(Address().text());
  add_name_flag(command, options->name, "The bot's name").required();
  command.parsed("--level", "LEVEL", engine.level, parse_level, "random, easy, medium, hard or perfect")
      .shown_default("perfect");
  command.text("--exec", "COMMAND", options->program.command, "Run this program for each match");
  command.toggle("--trace", options->trace, "Show every line to and from the program");
  command
      .parsed("--challenge", "NAME", options->opponent, check_name, "Challenge this player, changing seats each game")
      .excludes(command.toggle("--seek", options->seek, "Ask for rated matches against anyone"));
  command.number("--games", "N", options->games, 1, 1'000'000'000,
                 "Stop after this many (default: 1 with --challenge, else never)");
  command.number("--max-matches", "N", options->max_matches, 1, 1'000'000,
                 "Matches at once (default: 1 with --challenge or --seek)");
  command.parsed("--time", "SECONDS", engine.most_time, parse_seconds,
                 "The longest to think about a move (default: by the clock)");
  command.number("--threads", "N", engine.threads, 1, 256, "Threads for each long search").shown_default("1");
  command.number("--hash", "MB", engine.hash_mb, size_t{1}, size_t{1} << 20, "Memory for each long search")
      .shown_default(std::to_string(engine.hash_mb));
  command.toggle("--json", options->json, "Print each result as a line of JSON");
  add_match_flags(command, options->match);
  command.action([options] { return run_bot(*options); });
}

}  // namespace letterpile::cli
