// `letterpile history`: the finished matches of a server, as result lines or as records.
#include <cstdio>

#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "client/terminal/match_text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

struct HistoryOptions {
  std::string player;
  std::uint32_t tournament = 0;
  std::uint32_t limit = UINT32_MAX;
  client::MatchId exported = 0;
  bool records = false;
};

void print_whole_match(v1::Match& snapshot, const client::MatchView& match, bool json) {
  if (!json) return fmt::print("{}\n", format_record(record_of(match)));
  // The line must be of use without the server, so a large dictionary is written out.
  if (snapshot.deal().words().empty()) *snapshot.mutable_deal()->mutable_words() = to_proto(*match.deal).words();
  print_message(snapshot);
}

void tell_standing(std::string_view deals, const v1::Standing& standing) {
  if (standing.wins() + standing.draws() + standing.losses() == 0) return;
  fmt::print(stderr, "{} is rated {} on {} deals: {} won, {} drawn, {} lost.\n", printable(standing.player().name()),
             client::format_rating(standing.player()), deals, standing.wins(), standing.draws(), standing.losses());
}

Result<void> list_history(Asking& server, const HistoryOptions& options) {
  client::BlockingClient& connection = *server.connection().value();
  if (options.exported != 0) {
    return connection.finished_match(options.exported).map([](const client::MatchView& match) {
      fmt::print("{}", format_record(record_of(match)));
    });
  }
  const bool json = server.flags.json;
  v1::GetHistory& query = *server.request.mutable_get_history();
  query.set_player(options.player);
  query.set_tournament_id(options.tournament);
  query.set_whole(options.records);
  query.set_limit(options.limit);
  // History can be far too long to gather, so each page is printed as it comes.
  do {
    auto page = server.ask<v1::History>();
    if (!page) return fail(page.error());
    if (query.before_id() == 0 && !json) {
      tell_standing("fair", page->player());
      tell_standing("contest", page->contest());
    }
    const auto count = static_cast<std::uint32_t>(page->matches_size() + page->whole_matches_size());
    if (count == 0 && query.before_id() == 0) fmt::print(stderr, "No finished match was found.\n");
    for (const v1::MatchSummary& match : page->matches()) print_result(match, json);
    for (v1::Match& snapshot : *page->mutable_whole_matches()) {
      const auto match = connection.finished_match(snapshot);
      if (!match) return fail(match.error());
      print_whole_match(snapshot, *match, json);
    }
    query.set_limit(query.limit() - count);
    query.set_before_id(page->next_before_id());
  } while (query.before_id() != 0 && query.limit() != 0 && std::ferror(stdout) == 0);
  return {};
}

}  // namespace

void add_history(Command root) {
  const ServerCommands<HistoryOptions> commands{{root, "letterpile", Audience::anyone}};
  HistoryOptions& options = *commands.options;
  Command command = commands.add("history", "List finished matches, newest first, or export them",
                                 " --player north\n"
                                 "letterpile history --export 7 > match.txt\n"
                                 "letterpile history --tournament 1 --records > games.txt",
                                 list_history);
  command.id("--export", options.exported, "Print this match as a file that 'analyse' reads")
      .excludes(command.parsed("--player", "NAME", options.player, check_player_name, "Only this player's matches"))
      .excludes(command.id("--tournament", options.tournament, "Only this tournament's matches"))
      .excludes(command.number("--limit", "N", options.limit, 1U, UINT32_MAX, "Only the newest N"))
      .excludes(command.toggle("--records", options.records, "Print each match whole: its deal, moves and clocks"))
      .excludes(command.flag("--json"));
}

}  // namespace letterpile::cli
