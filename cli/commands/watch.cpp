// `letterpile watch`: follow a match.
#include "cli/commands/commands.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/reports/match_report.hpp"
#include "client/blocking_client.hpp"
#include "client/terminal/game.hpp"
#include "client/terminal/screen/terminal.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

struct WatchOptions {
  ConnectionFlags connection;
  client::MatchId match = 0;
  std::string player;
  bool plain = false;
  bool review = false;
  bool json = false;
};

/// 0 if nobody is playing, and the full screen can wait for a match.
Result<client::MatchId> choose_match(const WatchOptions& options, bool full_screen) {
  if (options.match != 0) return options.match;
  v1::ClientMessage request;
  request.mutable_get_lobby()->set_player(options.player);
  const auto reply = client::BlockingClient(options.connection.as_onlooker()).ask(request);
  if (!reply) return fail(reply.error());
  if (!reply->lobby().matches().empty()) return reply->lobby().matches(0).match_id();
  if (full_screen && options.player.empty()) return 0;
  return fail("{} playing just now; 'letterpile history' lists finished matches, which you can watch by number",
              options.player.empty() ? "nobody is" : options.player + " is not");
}

Exit run_watch(const WatchOptions& options) {
  const bool full_screen = !options.plain && client::full_screen_possible();
  const client::GameHooks hooks{.ended = [&](const v1::MatchSummary& ended) { print_result(ended, options.json); },
                                .review = format_review,
                                .always_review = options.review};
  return report(choose_match(options, full_screen).and_then([&](client::MatchId match) {
    return (full_screen ? client::watch_on_screen : client::watch_in_lines)(options.connection.as_onlooker(), match,
                                                                            hooks);
  }));
}

}  // namespace

void add_watch(Command root) {
  const auto options = std::make_shared<WatchOptions>();
  Command command = root.subcommand("watch", "Follow a match", "letterpile watch --player north\nletterpile watch 7");
  command.id("match", options->match, "The match (default: the newest live one)")
      .excludes(
          command.parsed("--player", "NAME", options->player, check_player_name, "This player's newest live match"));
  add_connection_flags(command, options->connection).shown_default(Address().text());
  command.toggle("--plain", options->plain, "Use plain lines, not the full screen");
  command.toggle("--review", options->review, "Show the review after the match");
  command.toggle("--json", options->json, "Print the result as a line of JSON");
  command.action([options] { return run_watch(*options); });
}

}  // namespace letterpile::cli
