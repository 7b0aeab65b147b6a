// `letterpile leaderboard`: the ratings of a server.
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "client/terminal/columns.hpp"
#include "client/terminal/match_text.hpp"

namespace letterpile::cli {
namespace {

struct LeaderboardOptions {
  std::uint32_t limit = 50;
  bool contest = false;
};

std::string format_standings(const char* title, const google::protobuf::RepeatedPtrField<v1::Standing>& standings) {
  if (standings.empty()) return fmt::format("No {} have played a rated match yet.\n", title);
  client::Rows rows{{"", title, "rating", "won", "drawn", "lost"}};
  for (const v1::Standing& standing : standings) {
    rows.push_back({std::to_string(rows.size()), printable(standing.player().name()),
                    client::format_rating(standing.player()), std::to_string(standing.wins()),
                    std::to_string(standing.draws()), std::to_string(standing.losses())});
  }
  return client::format_columns(rows, "rllrrr");
}

Result<void> show_leaderboard(Asking& server, const LeaderboardOptions& options) {
  server.request.mutable_get_leaderboard()->set_limit(options.limit);
  server.request.mutable_get_leaderboard()->set_contest(options.contest);
  return server.show<v1::Leaderboard>([](const v1::Leaderboard& board) {
    return format_standings("people", board.people()) + '\n' + format_standings("bots", board.bots());
  });
}

}  // namespace

void add_leaderboard(Command root) {
  const ServerCommands<LeaderboardOptions> commands{{root, "letterpile", Audience::anyone}};
  LeaderboardOptions& options = *commands.options;
  Command command = commands.add("leaderboard", "Show the best ratings; a ? marks a provisional one", " --limit 10",
                                 show_leaderboard);
  command.number("--limit", "N", options.limit, 1U, 500U, "How many people, and how many bots").shown_default("50");
  command.toggle("--contest", options.contest, "Show the ratings on contest deals, not those on fair deals");
}

}  // namespace letterpile::cli
