// `letterpile replay`: the lines that a program read in a recorded match, to feed to it again.
#include <algorithm>

#include "base/file.hpp"
#include "bot/program_input.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "client/blocking_client.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

struct ReplayOptions {
  std::string file;
  std::string encoding;
  ConnectionFlags connection;
  client::MatchId match = 0;
  std::string player;
  size_t ply = Pile::max_size;
};

Result<Record> find_replayed(const ReplayOptions& options) {
  if (options.file.empty() && options.match != 0) {
    return client::BlockingClient(options.connection.as_onlooker())
        .finished_match(options.match)
        .map(client::to_record);
  }
  const std::string file = options.file.empty() ? "-" : options.file;
  auto records = read_records(file, options.encoding);
  if (!records) return fail(records.error());
  if (options.match == 0 && records->size() > 1) {
    return fail("{}: it holds {} matches; choose one with --match", file_label(file), records->size());
  }
  const auto found = std::ranges::find_if(*records, [&](const Record& record) {
    return options.match == 0 || record.tag("match") == std::to_string(options.match);
  });
  if (found == records->end()) return fail("{}: it does not hold match {}", file_label(file), options.match);
  return std::move(*found);
}

/// A name comes before a seat, since a player may be called `first`.
Result<Seat> find_seat(const Record& record, const std::string& player) {
  for (const Seat seat : both_seats) {
    if (name_key(record.names[seat]) == name_key(player)) return seat;
  }
  if (player == "first" || player == "second") return player == "first" ? Seat::first : Seat::second;
  const auto& [first, second] = record.names;
  return fail("{} did not play in this match; give {}first or second", quote(player),
              first.empty() || second.empty() ? "" : fmt::format("{}, {}, ", first, second));
}

Result<void> print_replay(const ReplayOptions& options) {
  const auto record = find_replayed(options);
  if (!record) return fail(record.error());
  return find_seat(*record, options.player)
      .and_then([&](Seat seat) { return bot::recorded_input(*record, seat, options.ply); })
      .map([](const std::string& input) { fmt::print("{}", input); });
}

}  // namespace

void add_replay(Command root) {
  const auto options = std::make_shared<ReplayOptions>();
  Command command = root.subcommand("replay", "Print what a program read in a match, to feed to it again",
                                    "letterpile replay --match 7 --as north | python3 greedy.py\n"
                                    "letterpile replay match.txt --as second --ply 6 > input.txt");
  command.text("file", "FILE", options->file, "One record or several (default: standard input, without --match)");
  add_encoding_flag(command, options->encoding);
  command.id("--match", options->match, "This match of the file, or without a file, of a server");
  command.parsed("--as", "NAME|first|second", options->player, check_name, "Whose lines to print").required();
  command.number("--ply", "N", options->ply, size_t{1}, size_t{Pile::max_size},
                 "Stop with this ply, counted as 'analyse' does (default: the last)");
  add_connection_flags(command, options->connection, "The server of --match").shown_default(Address().text());
  for (const char* name : {"--server", "--join-code", "--tls-ca"}) {
    command.flag(name).needs(command.flag("--match")).excludes(command.flag("file"));
  }
  command.action([options] { return report(print_replay(*options)); });
}

}  // namespace letterpile::cli
