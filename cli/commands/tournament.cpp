// `letterpile tournament`: creating, following and ending the tournaments of a server.
#include <unistd.h>

#include <csignal>

#include "base/secret.hpp"
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/csv_flags.hpp"
#include "cli/flags/tournament_flags.hpp"
#include "cli/reports/tournament_report.hpp"
#include "client/shell.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

constexpr Millis refresh_period{1'000};

struct TournamentOptions {
  std::uint32_t id = 0;
  TournamentFlags rules;
  std::string player;
  CsvFlags csv;
  bool follow = false;
  bool undo = false;
};

using TournamentCommands = ServerCommands<TournamentOptions>;

void print_next_steps(Asking& server, const v1::Tournament& made) {
  const ConnectionFlags& connection = server.flags.connection;
  const std::string which = std::to_string(made.tournament_id()) + connection.as_arguments();
  // Players cannot use the data directory, so they need the address that the server gives out.
  server.request.mutable_get_health();
  const std::string url = connection.server ? "" : server.ask<v1::Health>().value_or(v1::Health()).page_url();
  if (!url.empty()) fmt::print(stderr, "People join at:   {}tournament/{}\n", printable(url), made.tournament_id());
  fmt::print(stderr,
             "To enter a bot:   letterpile bot --name NAME --tournament {0}\n"
             "For standings:    letterpile tournament show {0} --follow\n",
             url.empty() ? which : which + " --server " + printable(client::for_shell(url)));
  const bool waits = made.rules().wait_for_start() || made.rules().format() == v1::TOURNAMENT_FORMAT_SWISS;
  if (!waits && (made.state() != v1::TOURNAMENT_STATE_OPEN || made.rules().format() == v1::TOURNAMENT_FORMAT_TIMED))
    return;
  fmt::print(stderr, "Once all are in:  letterpile tournament {} {}{}\n", waits ? "start" : "close", which,
             connection.data.empty() ? "" : " --data " + printable(client::for_shell(connection.data)));
}

/// Fills in what CreateTournament and EditTournament share.
template <typename Order>
Result<void> fill_in(Order& order, const v1::TournamentRules& before, const TournamentFlags& flags) {
  order.mutable_players()->Add(flags.players.begin(), flags.players.end());
  if (flags.house_bots) order.mutable_house_bots()->Add(flags.house_bots->begin(), flags.house_bots->end());
  return apply_flags(before, flags).map([&](const v1::TournamentRules& rules) { *order.mutable_rules() = rules; });
}

Result<void> create_tournament(Asking& server, const TournamentOptions& options) {
  const TournamentFlags& flags = options.rules;
  v1::CreateTournament& order = *server.request.mutable_create_tournament();
  order.set_key(make_token(8));
  if (const auto filled = fill_in(order, {}, flags); !filled) return server.misuse(filled.error());
  return server.ask<v1::Tournament>().map([&](const v1::Tournament& made) {
    server.print(made, fmt::format("tournament {}\n", made.tournament_id()));
    if (made.rules().unrated() && !flags.unrated) {
      fmt::print(stderr, "Its games are unrated, because {}.\n",
                 flags.same_deals ? "a player meets each deal more than once" : "of the seed or the kind of its deals");
    }
    print_next_steps(server, made);
  });
}

Result<void> list_tournaments(Asking& server, const TournamentOptions& /*options*/) {
  server.request.mutable_list_tournaments();
  return server.ask<v1::Tournaments>().map(
      [&](const v1::Tournaments& all) { server.print_each(all.tournaments(), format_tournament_list(all)); });
}

/// Prints the standings whenever they change, through any outage, until they are final.
Result<void> follow_tournament(const Asking& server) {
  const auto login = server.login();
  if (!login) return fail(login.error());
  client::Loop loop;
  Result<void> result;
  const auto give_up = [&](const Error& why) { result = fail(why), loop.stop(); };
  client::Session session(
      loop, *login,
      {.interrupted = [](const Error& why) { fmt::print(stderr, "{}; reconnecting\n", why.message); },
       .failed = give_up});
  const bool screen = isatty(STDOUT_FILENO) != 0;
  std::string shown;
  client::Pending timer;
  std::function<void()> refresh;
  const auto take = [&](const v1::ServerMessage& reply) {
    if (!reply.has_tournament()) {
      give_up(client::error_of(reply));
      return;
    }
    const v1::Tournament& tournament = reply.tournament();
    if (std::string now = tournament.SerializeAsString(); now != shown) {
      if (!server.flags.json) fmt::print("{}", screen ? "\x1b[H\x1b[2J" : shown.empty() ? "" : "\n");
      server.print(tournament, format_tournament(tournament));
      shown = std::move(now);
    }
    if (tournament.state() == v1::TOURNAMENT_STATE_FINISHED) loop.stop();
    timer = loop.after(refresh_period, refresh);
  };
  refresh = [&] { session.request(server.request, take); };
  refresh();
  const client::Pending interrupt = loop.on_signal(SIGINT, [&loop] { loop.stop(); });
  loop.run();
  return result;
}

Result<void> show_tournament(Asking& server, const TournamentOptions& options) {
  server.request.mutable_get_tournament()->set_tournament_id(options.id);
  if (options.follow) return follow_tournament(server);
  return server.show<v1::Tournament>([&](const v1::Tournament& tournament) {
    return options.csv.on ? format_standings_csv(tournament, options.csv.decimal_comma) : format_tournament(tournament);
  });
}

Result<void> edit_tournament(Asking& server, const TournamentOptions& options) {
  server.request.mutable_get_tournament()->set_tournament_id(options.id);
  const auto before = server.ask<v1::Tournament>();
  if (!before) return fail(before.error());
  const TournamentFlags& flags = options.rules;
  v1::EditTournament& order = *server.request.mutable_edit_tournament();
  order.set_tournament_id(options.id);
  if (const auto filled = fill_in(order, before->rules(), flags); !filled) return server.misuse(filled.error());
  for (const v1::TournamentStanding& line : before->standings()) {
    const bool kept = !flags.house_bots && flags.players.empty() && is_house_name(line.player().name());
    if (kept) order.add_house_bots(line.player().name());
  }
  return server.show<v1::Tournament>(format_tournament);
}

Result<void> start_tournament(Asking& server, const TournamentOptions& options) {
  server.request.mutable_start_tournament()->set_tournament_id(options.id);
  return server.show<v1::Tournament>(format_tournament);
}

Result<void> delete_tournament(Asking& server, const TournamentOptions& options) {
  server.request.mutable_delete_tournament()->set_tournament_id(options.id);
  return server.order(fmt::format("tournament {} is deleted", options.id));
}

Result<void> disqualify_player(Asking& server, const TournamentOptions& options) {
  v1::Disqualify& order = *server.request.mutable_disqualify();
  order.set_tournament_id(options.id);
  order.set_name(options.player);
  order.set_undo(options.undo);
  return server.show<v1::Tournament>(format_tournament);
}

TournamentCommands::Task close_tournament(bool finish) {
  return [finish](Asking& server, const TournamentOptions& options) {
    server.request.mutable_close_tournament()->set_tournament_id(options.id);
    server.request.mutable_close_tournament()->set_finish(finish);
    return server.show<v1::Tournament>(format_tournament);
  };
}

Result<void> withdraw_player(Asking& server, const TournamentOptions& options) {
  if (options.player.empty() == server.flags.name.empty()) {
    return server.misuse({"give either a player, as the host, or your own name with --name"});
  }
  v1::LeaveTournament& order = *server.request.mutable_leave_tournament();
  order.set_tournament_id(options.id);
  order.set_withdraw(true);
  order.set_name(options.player);
  return server.show<v1::Tournament>(format_tournament);
}

}  // namespace

void add_tournament(Command root) {
  const Command parent = root.subcommand("tournament", "Create, follow and end a server's tournaments",
                                         "letterpile tournament create --title 'Class 4b' --pairs 5\n"
                                         "letterpile tournament show 1 --follow");
  const TournamentCommands commands{{parent, "letterpile tournament", Audience::host}};
  TournamentOptions& options = *commands.options;
  // For a command about one tournament.
  const auto add = [&](const std::string& name, const std::string& summary, const std::string& arguments,
                       TournamentCommands::Task task, Audience audience = Audience::host) {
    Command command = commands.add(name, summary, " 1" + arguments, std::move(task), audience);
    command.id("tournament", options.id, "The tournament").required();
    return command;
  };

  add_tournament_flags(
      commands.add("create", "Create a tournament, as the host",
                   " --format swiss --rounds 3 --clock 120+2 --wait\n"
                   "letterpile tournament create --kind contest --clock 30+0.5 --pairs 5 --until 2031-05-17T18:00",
                   create_tournament),
      options.rules);
  add_tournament_flags(
      add("edit", "Change what these flags name, before the start, as the host", " --rounds 4", edit_tournament),
      options.rules);
  add("start", "Start it, as the host", "", start_tournament);
  commands.add("list", "List the tournaments, newest first", "", list_tournaments, Audience::anyone);
  Command show = add("show", "Show the standings", " --csv > standings.csv", show_tournament, Audience::anyone);
  add_csv_flags(show, options.csv, "Print the standings for a spreadsheet")
      .excludes(show.toggle("--follow", options.follow, "Show them again as they change, until they are final"));
  add("close", "Take no more entries, as the host; it finishes when all have played", "", close_tournament(false));
  add("finish", "End it once its live pairs have, and drop the other games, as the host", "", close_tournament(true));
  add("delete", "Call its live matches off and remove it, as the host; finished matches stay", "", delete_tournament);
  Command disqualify = add("disqualify", "Give all of a player's games to the opponents, also after the end", " north",
                           disqualify_player);
  disqualify.parsed("player", "NAME", options.player, check_name, "The player").required();
  disqualify.toggle("--undo", options.undo, "Give the player their results back");
  add("withdraw", "Forfeit a player's remaining games", " north\nletterpile tournament withdraw 1 --name south",
      withdraw_player, Audience::author)
      .parsed("player", "NAME", options.player, check_name, "Whom the host withdraws");
}

}  // namespace letterpile::cli
