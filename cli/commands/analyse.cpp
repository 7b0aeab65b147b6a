// `letterpile analyse`: the review of a match, ply by ply.
#include "base/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/budget_flags.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/analysis_report.hpp"
#include "cli/reports/match_report.hpp"
#include "client/blocking_client.hpp"
#include "game/record.hpp"

namespace letterpile::cli {
namespace {

constexpr std::chrono::seconds default_time{10};

struct AnalyseOptions {
  std::string file = "-";
  std::string encoding;
  std::optional<std::string> moves;
  ConnectionFlags connection;
  client::MatchId match = 0;
  Budget budget{.time = default_time};
  bool json = false;
};

Result<Record> load_record(const AnalyseOptions& options) {
  if (options.match != 0) {
    auto played = client::BlockingClient(options.connection.as_onlooker()).finished_match(options.match).map(record_of);
    if (played && played->moves.empty()) return fail("match {} ended before its first move", options.match);
    return played;
  }
  auto record = read_record(options.file, options.encoding);
  if (!record) return record;
  if (options.moves) {
    auto moves = parse_moves(record->deal.pile(), *options.moves);
    if (!moves) return fail("--moves: {}", moves.error().message);
    record->moves = std::move(*moves);
  }
  if (record->moves.empty()) {
    const Pile& pile = record->deal.pile();
    return fail("{}: there are no moves; end the file with a line such as 'moves {}', or give --moves",
                file_label(options.file), pile.spell(record->deal.start().offer(), " "));
  }
  return record;
}

Exit run_analyse(const AnalyseOptions& options) {
  const auto record = load_record(options);
  if (!record) return report(record.error());
  const Analysis analysis = analyse(record->deal, record->moves, options.budget);
  if (options.json) {
    fmt::print("{}\n", analysis_json(record->deal, analysis, record->names));
  } else {
    fmt::print("{}", format_analysis(record->deal, analysis, record->names));
  }
  return Exit::done;
}

}  // namespace

void add_analyse(Command root) {
  const auto options = std::make_shared<AnalyseOptions>();
  Command command = root.subcommand("analyse", "Review a match: what each move was worth, and which one lost it",
                                    "letterpile analyse match.txt\n"
                                    "letterpile analyse puzzle.txt --moves ASRE\n"
                                    "letterpile analyse --server 192.168.1.20:7626 --match 7");
  const Flag file =
      command.text("file", "FILE", options->file, "A puzzle followed by a line of moves (default: standard input)");
  const auto as_given = [](const std::string& given) { return Result<std::string>(given); };
  const Flag moves = command.parsed("--moves", "LETTERS", options->moves, as_given,
                                    "The letters taken, in order, instead of the file's");
  const Flag match =
      command.id("--match", options->match, "A finished match on a server").excludes(file).excludes(moves);
  add_encoding_flag(command, options->encoding).excludes(match);
  add_connection_flags(command, options->connection, "The server of --match").shown_default(Address().text());
  for (const char* name : {"--server", "--join-code", "--tls-ca"}) command.flag(name).needs(match);
  command.toggle("--json", options->json, "Print the review as a line of JSON");
  add_budget_flags(command, options->budget, "Estimate what is not proven after this long");
  command.action([options] { return run_analyse(*options); });
}

}  // namespace letterpile::cli
