// `letterpile ladder`: the ladder, and what its authors and its host can do.
#include "base/secret.hpp"
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/csv_flags.hpp"
#include "cli/flags/submission.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/flags/tournament_flags.hpp"
#include "cli/reports/ladder_report.hpp"
#include "cli/reports/tournament_report.hpp"
#include "client/terminal/columns.hpp"
#include "local/grading/students.hpp"
#include "proto/name.hpp"
#include "server/documents/tables.hpp"
#include "server/ladder/game_log.hpp"
#include "server/model/limits.hpp"

namespace letterpile::cli {
namespace {

struct LadderCommand {
  std::string author;  ///< Whom to ask about.
  std::string text;    ///< A folder or a language.
  std::uint32_t number = 0;
  std::uint32_t pairs = 0;
  std::uint32_t date = 0;
  std::uint32_t rounds = 0;
  v1::TournamentFormat format = v1::TOURNAMENT_FORMAT_UNSPECIFIED;
  bool dry_run = false;
  bool frozen = false;
  CsvFlags csv;
};

using LadderCommands = ServerCommands<LadderCommand>;

Result<void> show_ladder(Asking& server, const LadderCommand& options) {
  server.request.mutable_get_ladder();
  return server.ask<v1::Ladder>().map([&](const v1::Ladder& ladder) {
    fmt::print("{}", server.flags.json ? ladder_json(ladder) + "\n"
                     : options.csv.on  ? server::ladder_csv(ladder, false)
                                       : format_ladder(ladder));
  });
}

Result<void> show_starter(Asking& server, const LadderCommand& options) {
  server.request.mutable_get_languages();
  const auto all = server.ask<v1::Languages>();
  if (!all) return fail(all.error());
  client::Rows rows;
  for (const v1::Language& language : all->languages()) {
    if (language.name() == options.text) {
      server.print(language, indented_lines(language.starter().content(), ""));
      return {};
    }
    rows.push_back({printable(language.name()), printable(language.starter().path()), printable(language.title())});
  }
  if (rows.empty()) return fail("no worker has connected to this server yet, so it knows no language");
  if (!options.text.empty())
    return fail("this server has no language {}; leave it out for a list", quote(options.text));
  server.print_each(all->languages(), client::format_columns(rows, "lll"));
  return {};
}

Result<void> show_versions(Asking& server, const LadderCommand& options) {
  server.request.mutable_list_versions()->set_author(options.author);
  return server.show<v1::Versions>(format_versions);
}

Result<void> show_build(Asking& server, const LadderCommand& options) {
  server.request.mutable_get_version()->set_author(options.author);
  server.request.mutable_get_version()->set_number(options.number);
  return server.show<v1::Version>([](const v1::Version& version) { return indented_lines(version.log(), ""); });
}

Result<void> show_games(Asking& server, const LadderCommand& options) {
  v1::ListVersionGames& query = *server.request.mutable_list_version_games();
  query.set_author(options.author);
  query.set_number(options.number);
  const auto move_on = [&](const auto& seen) { query.set_offset(static_cast<std::uint32_t>(seen.size())); };
  return server.ask_all(&v1::VersionGames::mutable_games, move_on).map([&](v1::VersionGames all) {
    all.clear_next_offset();
    server.print(all, format_version_games(all));
  });
}

Result<void> show_game_log(Asking& server, const LadderCommand& options) {
  server.request.mutable_get_match()->set_match_id(options.number);
  const auto match = server.ask<v1::Match>();
  if (!match) return fail(match.error());
  server.request.mutable_get_game_log()->set_match_id(options.number);
  return server.show<v1::GameLog>([&](const v1::GameLog& log) { return server::format_game_log(log, *match); });
}

Result<void> choose_version(Asking& server, const LadderCommand& options) {
  server.request.mutable_choose_version()->set_author(options.author);
  server.request.mutable_choose_version()->set_number(options.number);
  return server.show<v1::Versions>(format_versions);
}

LadderCommands::Task set_freeze(bool thaw) {
  return [thaw](Asking& server, const LadderCommand& options) {
    server.request.mutable_freeze_ladder()->set_at(options.date);
    server.request.mutable_freeze_ladder()->set_thaw(thaw);
    return server.ask<v1::Ladder>().map([&](const v1::Ladder& ladder) {
      fmt::print("{}\n", server.flags.json ? ladder_json(ladder)
                         : thaw            ? "the entries are not frozen"
                                           : "the final takes the versions of " + format_date(ladder.freeze_at()));
    });
  };
}

Result<void> show_final(Asking& server, const LadderCommand& options) {
  server.request.mutable_get_final()->set_number(options.number);
  return server.show<v1::Final>([&](const v1::Final& final) {
    return options.csv.on ? format_standings_csv(final.tournament(), options.csv.decimal_comma) : format_final(final);
  });
}

Result<void> start_final(Asking& server, const LadderCommand& options) {
  v1::StartFinal& order = *server.request.mutable_start_final();
  order.set_key(make_token(8));
  order.set_pairs(options.pairs);
  order.set_format(options.format);
  order.set_rounds(options.rounds);
  order.set_dry_run(options.dry_run);
  return server.show<v1::Final>(format_final);
}

Result<void> replay_forfeits(Asking& server, const LadderCommand& options) {
  server.request.mutable_replay_forfeits()->set_number(options.number);
  server.request.mutable_replay_forfeits()->set_author(options.author);
  return server.show<v1::Final>(format_final);
}

Result<void> stop_final(Asking& server, const LadderCommand& /*options*/) {
  server.request.mutable_stop_final();
  return server.show<v1::Final>(format_final);
}

Result<void> download(Asking& server, const LadderCommand& options) {
  server.request.mutable_list_entries()->set_frozen(options.frozen);
  server.request.mutable_list_entries()->set_everyone(true);
  const auto listed = server.ask<v1::Versions>();
  if (!listed) return fail(listed.error());
  if (listed->versions().empty()) fmt::print(stderr, "There is no version to download.\n");
  v1::GetVersion& query = *server.request.mutable_get_version();
  query.set_with_bundle(true);
  std::map<std::string, std::string> starts;
  for (const v1::Version& version : listed->versions()) {
    const auto author = check_name(version.author());
    if (!author) return fail(author.error());
    query.set_author(*author);
    query.set_number(version.number());
    const std::string folder = options.text + "/" + *author;
    auto written = server.ask<v1::Version>().and_then([&](const v1::Version& whole) {
      for (const v1::SourceFile& file : whole.bundle().files()) {
        if (file.starts()) starts[*author] = file.path();
      }
      return write_bundle(whole.bundle(), folder);
    });
    if (!written) return written;
    server.print(version, fmt::format("{}: version {}\n", printable(folder), version.number()));
  }
  for (const v1::Entrant& entrant : listed->entrants()) {
    if (entrant.problem().empty()) continue;
    fmt::print(stderr, "{} has no accepted version: {}\n", printable(entrant.name()), printable(entrant.problem()));
  }
  return local::write_roll(*listed, std::move(starts), options.text);
}

Result<void> show_workers(Asking& server, const LadderCommand& /*options*/) {
  server.request.mutable_list_workers();
  return server.show<v1::Workers>(format_workers);
}

void add_author_commands(const LadderCommands& ladder) {
  const auto add = [&](const std::string& name, const std::string& summary, const std::string& argument,
                       LadderCommands::Task task) {
    const auto named = [task = std::move(task)](Asking& server, const LadderCommand& given) -> Result<void> {
      if (!server.flags.name.empty() || !given.author.empty()) return task(server, given);
      return fail("say who you are with --name, or as the host, whom you mean with --author");
    };
    Command command = ladder.add(name, summary, argument + " --name ada", named, Audience::author);
    command.parsed("--author", "NAME", ladder.options->author, check_name, "For the host: whose versions");
    return command;
  };
  add("versions", "List your versions", "", show_versions);
  for (Command command : {add("build", "Show what the compiler and the check said of a version", " 2", show_build),
                          add("games", "List a version's games, losses first", " 2", show_games),
                          add("use", "Put an earlier version back on the ladder", " 2", choose_version)}) {
    command.number("version", "N", ladder.options->number, 1U, UINT32_MAX, "The version").required();
  }
  ladder
      .add("log", "Show your program's time and standard error beside each move of a match", " 57 --name ada",
           show_game_log, Audience::author)
      .id("match", ladder.options->number, "The match")
      .required();
  add("withdraw", "Take your program off the ladder", "", choose_version);
}

}  // namespace

void add_ladder(Command root) {
  const LadderCommands top{{root, "letterpile", Audience::anyone}};
  LadderCommand& options = *top.options;
  Command ranks = top.add("ladder", "Show a server's ladder of hosted programs, or act on it",
                          " --server 192.168.1.20:7626\nletterpile ladder versions --name ada", show_ladder);
  ranks.toggle("--csv", options.csv.on, "Print a table for a spreadsheet").excludes(ranks.flag("--json"));
  const LadderCommands ladder = top.below(ranks, Audience::host);
  ladder
      .add("starter", "List the languages, or print a program to start from", " python > bot.py", show_starter,
           Audience::anyone)
      .text("language", "LANGUAGE", options.text, "The language");
  add_author_commands(ladder);
  ladder.add("freeze", "As the host, fix the versions for the final", " 2030-06-01T18:00", set_freeze(false))
      .parsed("date", "DATE", options.date, parse_date, "YYYY-MM-DD or YYYY-MM-DDTHH:MM; now if left out");
  ladder.add("thaw", "As the host, take the date of the freeze away", "", set_freeze(true));

  Command standings = ladder.add("final", "Show the final's standings", " --csv", show_final, Audience::anyone);
  add_csv_flags(standings, options.csv, "Print a table for a spreadsheet");
  standings.number("--number", "N", options.number, 1U, UINT32_MAX, "An earlier final");
  const LadderCommands final = ladder.below(standings, Audience::host);
  Command start = final.add("start", "As the host, start a tournament of the frozen versions",
                            " --format swiss --dry-run", start_final);
  start
      .number("--pairs", "N", options.pairs, std::uint32_t{1}, std::uint32_t{server::most_final_pairs},
              "How many deals each pairing plays from both seats")
      .shown_default(std::to_string(server::default_final_pairs));
  start.parsed("--format", "FORMAT", options.format, parse_format, "round-robin or swiss").shown_default("round-robin");
  start.number("--rounds", "N", options.rounds, 1U, server::most_swiss_rounds,
               "The rounds of a Swiss (default: about a sixth of the entries)");
  start.toggle("--dry-run", options.dry_run, "Say how many games it would have and how long they would take");
  Command replay = final.add("replay", "As the host, have the games played that an author forfeited for a failed build",
                             " ada", replay_forfeits);
  replay.parsed("author", "NAME", options.author, check_name, "The author").required();
  replay.number("--number", "N", options.number, 1U, UINT32_MAX, "An earlier final");
  final.add("stop", "As the host, end the final early", "", stop_final);

  Command fetch = ladder.add("download", "As the host, save each author's version in a folder of their name",
                             " entries --frozen", download);
  fetch.text("folder", "DIR", options.text, "Where to make those folders").required();
  fetch.toggle("--frozen", options.frozen, "The frozen versions, not the current ones");
  ladder.add("workers", "As the host, list the connected workers", "", show_workers);
}

}  // namespace letterpile::cli
