// `letterpile play`: a person against a bot or another person.

#include "base/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/match_flags.hpp"
#include "cli/reports/match_report.hpp"
#include "client/terminal/game.hpp"
#include "client/terminal/screen/terminal.hpp"
#include "local/private_server.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

constexpr std::string_view default_opponent = "house-medium";

struct PlayOptions {
  ConnectionFlags connection;
  MatchFlags match;
  std::string name;
  std::string opponent;
  std::optional<Seat> seat;
  bool seek = false;
  bool wait = false;
  bool invite = false;
  std::string code;
  std::uint32_t tournament = 0;
  bool plain = false;
  bool review = false;
  bool json = false;

  bool offers() const { return !wait && code.empty() && tournament == 0; }
  bool needs_others() const { return seek || invite || !offers() || (!opponent.empty() && !is_house_name(opponent)); }
};

std::string default_name() {
  const auto name = check_name(environment_value("USER"));
  return name && !is_house_name(*name) ? *name : "player";
}

Result<void> check_options(const PlayOptions& options) {
  if (!options.connection.server && options.needs_others()) {
    return fail(
        "without --server you play on a private one, where the only opponents are house-random, house-easy, "
        "house-medium, house-hard and house-perfect; to meet anyone else, add --server ADDRESS");
  }
  if (!options.connection.server &&
      (options.connection.has_own_join_code() || !options.connection.tls_authority.empty())) {
    return fail("--join-code and --tls-ca need --server ADDRESS");
  }
  if ((options.seek || options.match.rated) && (options.seat || options.match.deal.spec.seed)) {
    return fail("in a rated match the server chooses the seats and the deal, so it takes no --seat or --seed");
  }
  const MatchFlags& match = options.match;
  const char* guest = options.tournament != 0 ? "--tournament" : options.wait ? "--wait" : "--accept";
  if (!options.offers() && (match.sets_terms() || match.deal.spec.seed || options.seat)) {
    return fail("with {} someone else chooses the deal, the seats and the clock, so it takes no flag for them", guest);
  }
  return check_match_flags(match, options.seek);
}

Result<client::MatchPlan> make_plan(const PlayOptions& options, const OfferMaker& maker, bool has_lobby) {
  client::MatchPlan plan{.code = options.code, .opponent = options.opponent, .tournament = options.tournament};
  if (!options.offers()) return plan;
  if (options.seek) {
    plan.offer = maker.seek();
    return plan;
  }
  if (has_lobby && options.opponent.empty() && !options.invite) return plan;
  const std::string opponent =
      options.opponent.empty() && !options.invite ? std::string(default_opponent) : options.opponent;
  auto offer = maker.challenge({.opponent = opponent, .seat = options.seat, .practice = is_house_name(opponent)});
  if (!offer) return fail(offer.error());
  if (!options.match.deal.puzzle.empty()) plan.pile = Pile::parse(offer->challenge().deal().own().pile()).value();
  plan.offer = std::move(*offer);
  return plan;
}

/// `deals_made` counts on from `--seed`, so that a rematch is on a new deal.
client::GameHooks hooks_of(const PlayOptions& options, const OfferMaker& maker, int deals_made) {
  return {
      .ended = [&options](const v1::MatchSummary& match) { print_result(match, options.json); },
      .review = format_review,
      .challenge =
          [&options, &maker, deals_made](const std::string& opponent, std::optional<Seat> seat) mutable {
            return maker.challenge({.opponent = opponent,
                                    .seat = options.match.rated ? std::nullopt : seat,
                                    .deal_number = deals_made++,
                                    .practice = is_house_name(opponent)});
          },
      .seek = [&options, &maker] { return check_match_flags(options.match, true).map([&] { return maker.seek(); }); },
      .seat = options.seat,
      .always_review = options.review,
      .shared = options.connection.server.has_value()};
}

Result<void> play(const PlayOptions& options) {
  const bool full_screen = !options.plain && client::full_screen_possible();
  const auto maker = OfferMaker::load(options.match);
  if (!maker) return fail(maker.error());
  auto plan = make_plan(options, *maker, full_screen && options.connection.server);
  if (!plan) return fail(plan.error());
  const std::string name = options.name.empty() ? default_name() : options.name;
  const client::GameHooks hooks = hooks_of(options, *maker, plan->offer ? 1 : 0);
  const auto play_as = [&](client::Login login) {
    return (full_screen ? client::play_on_screen : client::play_in_lines)(std::move(login), std::move(*plan), hooks);
  };
  if (options.connection.server) return options.connection.playing_as(name, false).and_then(play_as);

  server::ServerOptions settings = local::default_server_options();
  settings.service.time_control = TimeControl();
  const auto server = local::PrivateServer::start(std::move(settings));
  if (!server) return fail(server.error());
  return play_as((*server)->login(name, false));
}

Exit run_play(const PlayOptions& options) {
  if (const auto usable = check_options(options); !usable) return report(usable.error(), Exit::usage);
  return report(play(options));
}

}  // namespace

void add_play(Command root) {
  const auto options = std::make_shared<PlayOptions>();
  Command command = root.subcommand("play", "Play a match against a bot or another person",
                                    "letterpile play\n"
                                    "letterpile play --server 192.168.1.20:7626 --name north --vs house-hard");
  add_connection_flags(command, options->connection, "The server (default: a private one)");
  add_name_flag(command, options->name, "Your name (default: your login)");
  Flag versus =
      command.parsed("--vs", "NAME", options->opponent, check_player_name,
                     "Whom to challenge (default: house-medium; with --server, the full screen opens the lobby)");
  Flag seek = command.toggle("--seek", options->seek, "Ask for a rated match against anyone");
  Flag invite = command.toggle("--invite", options->invite, "Print a code with which a friend can join");
  Flag accept = command.text("--accept", "CODE", options->code, "Take a friend's invitation");
  Flag wait = command.toggle("--wait", options->wait, "Wait for a challenge; with --vs, from that player");
  seek.excludes(invite).excludes(accept);
  invite.excludes(accept);
  for (Flag flag : {seek, invite, accept}) flag.excludes(versus).excludes(wait);
  const auto parse_seat =
      one_of<std::optional<Seat>>({{"first", Seat::first}, {"second", Seat::second}, {"random", {}}});
  Flag seat =
      command.parsed("--seat", "SEAT", options->seat, parse_seat, "first, second or random").shown_default("random");
  Flag tournament =
      command.id("--tournament", options->tournament, "Enter a tournament, and play its matches until it has finished");
  for (const Flag other : {versus, seek, invite, accept, wait, seat}) tournament.excludes(other);
  command.toggle("--plain", options->plain, "Use plain lines, not the full screen");
  command.toggle("--review", options->review, "Show the review after the match, without asking");
  command.toggle("--json", options->json, "Print the result as a line of JSON");
  add_match_flags(command, options->match);
  command.flag("--puzzle").excludes(command.flag("--seed"));
  command.action([options] { return run_play(*options); });
}

}  // namespace letterpile::cli
