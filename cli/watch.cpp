// `letterpile watch`: follow a match.
#include "cli/commands.hpp"
#include "cli/connection_flags.hpp"
#include "cli/match_report.hpp"
#include "client/terminal/line_game.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

struct WatchOptions {
  ConnectionFlags connection;
  client::MatchId match = 0;
  std::string player;
  bool review = false;
  bool json = false;
};

Result<client::MatchId> choose_match(const WatchOptions& options) {
  if (options.match != 0) return options.match;
  v1::ClientMessage request;
  request.mutable_get_lobby()->set_player(options.player);
  const auto reply = client::Asker(options.connection.anonymous()).ask(request);
  if (!reply) return fail(reply.error());
  if (!reply->lobby().matches().empty()) return reply->lobby().matches(0).match_id();
  return fail("{} playing just now; 'letterpile history' lists finished matches, which you can watch by number",
              options.player.empty() ? "nobody is" : options.player + " is not");
}

Exit run_watch(const WatchOptions& options) {
  return report(choose_match(options).and_then([&](client::MatchId match) {
    return client::watch_in_lines(
        options.connection.anonymous(), match,
        {.ended = [&](const client::MatchView& ended) { print_result(summary_of(ended), options.json); },
         .review = format_review,
         .always_review = options.review});
  }));
}

}  // namespace

void add_watch(Command root) {
  const auto options = std::make_shared<WatchOptions>();
  Command command = root.subcommand("watch", "Follow a match", "letterpile watch --player north\nletterpile watch 7");
  command
      .number("match", "ID", options->match, client::MatchId{1}, client::MatchId{UINT32_MAX},
              "The match (default: the newest live one)")
      .excludes(command.parsed("--player", "NAME", options->player, check_name, "This player's newest live match"));
  add_connection_flags(command, options->connection).shown_default(Address().text());
  command.toggle("--review", options->review, "Show the review after the match");
  command.toggle("--json", options->json, "Print the result as a line of JSON");
  command.action([options] { return run_watch(*options); });
}

}  // namespace letterpile::cli
