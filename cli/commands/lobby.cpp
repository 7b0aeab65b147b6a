// `letterpile lobby`: who is online, who seeks a match, and what is being played.
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "client/matchmaker.hpp"
#include "client/terminal/columns.hpp"
#include "client/terminal/match_text.hpp"

namespace letterpile::cli {
namespace {

std::string format_lobby(const v1::Lobby& lobby) {
  client::Rows players;
  for (const auto* list : {&lobby.players(), &lobby.house_bots()}) {
    for (const v1::Player& player : *list)
      players.push_back({printable(player.name()), client::format_rating(player), player.bot() ? "bot" : ""});
  }
  client::Rows seeks;
  for (const v1::Offer& seek : lobby.seeks())
    seeks.push_back({printable(seek.from().name()), client::describe_terms(seek)});
  return fmt::format("online: {}\n{}seeking: {}\n{}live matches: {}\n{}", players.size(),
                     client::format_columns(players, "lll", "  "), seeks.size(),
                     client::format_columns(seeks, "ll", "  "), lobby.match_count(),
                     format_live_matches(lobby.matches()));
}

Result<void> show_lobby(Asking& server) {
  v1::GetLobby& query = *server.request.mutable_get_lobby();
  const auto move_on = [&](const auto& seen) { query.set_after_name(seen.rbegin()->name()); };
  return server.ask_all(&v1::Lobby::mutable_players, move_on).map([&](const v1::Lobby& lobby) {
    server.print(lobby, format_lobby(lobby));
  });
}

}  // namespace

void add_lobby(Command root) {
  CommandGroup{root, "letterpile", Audience::anyone}.add("lobby", "Show who is online and what is being played",
                                                         " --server 192.168.1.20:7626", show_lobby);
}

}  // namespace letterpile::cli
