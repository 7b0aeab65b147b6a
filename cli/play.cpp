// `letterpile play`: a person against a bot or another person.
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/connection_flags.hpp"
#include "cli/match_flags.hpp"
#include "cli/match_report.hpp"
#include "cli/private_server.hpp"
#include "client/terminal/line_game.hpp"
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
  bool review = false;
  bool json = false;

  bool needs_others() const {
    return seek || wait || invite || !code.empty() || (!opponent.empty() && !is_house_name(opponent));
  }
};

Result<std::optional<Seat>> parse_seat(const std::string& name) {
  if (name == "first") return Seat::first;
  if (name == "second") return Seat::second;
  if (name == "random") return std::optional<Seat>();
  return fail("{} is not first, second or random", quote(name));
}

std::string default_name() {
  const char* user = std::getenv("USER");
  const auto name = check_name(user == nullptr ? "" : user);
  return name && !is_house_name(*name) ? *name : "player";
}

Result<void> check_options(const PlayOptions& options) {
  if (!options.connection.server && options.needs_others()) {
    return fail(
        "without --server you play on a private one, where the only opponents are house-random, house-easy, "
        "house-medium, house-hard and house-perfect; to meet anyone else, add --server ADDRESS");
  }
  if ((options.seek || options.match.rated) && (options.seat || options.match.deal.spec.seed)) {
    return fail("in a rated match the server chooses the seats and the deal, so it takes no --seat or --seed");
  }
  return check_match_flags(options.match, options.seek);
}

Result<client::MatchPlan> make_plan(const PlayOptions& options) {
  client::MatchPlan plan{.code = options.code, .opponent = options.opponent};
  if (options.wait || !options.code.empty()) return plan;
  const auto maker = OfferMaker::load(options.match);
  if (!maker) return fail(maker.error());
  if (options.seek) {
    plan.offer = maker->seek();
    return plan;
  }
  const std::string opponent =
      options.opponent.empty() && !options.invite ? std::string(default_opponent) : options.opponent;
  auto offer = maker->challenge({.opponent = opponent, .seat = options.seat, .practice = is_house_name(opponent)});
  if (!offer) return fail(offer.error());
  if (!options.match.deal.puzzle.empty()) plan.pile = Pile::parse(offer->challenge().deal().own().pile()).value();
  plan.offer = std::move(*offer);
  return plan;
}

Result<void> play(const PlayOptions& options) {
  auto plan = make_plan(options);
  if (!plan) return fail(plan.error());
  const std::string name = options.name.empty() ? default_name() : options.name;
  const client::LineGameHooks hooks{
      .ended = [&](const client::MatchView& match) { print_result(summary_of(match), options.json); },
      .review = format_review,
      .always_review = options.review,
      .resumable = options.connection.server.has_value()};
  const auto play_as = [&](client::Login login) {
    return client::play_in_lines(std::move(login), std::move(*plan), hooks);
  };
  if (options.connection.server) return options.connection.playing_as(name, false).and_then(play_as);

  server::ServerOptions settings = default_server_options();
  settings.host.time_control = TimeControl();
  const auto server = PrivateServer::start(std::move(settings));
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
  Flag versus = command.parsed("--vs", "NAME", options->opponent, check_name, "Whom to challenge")
                    .shown_default(std::string(default_opponent));
  Flag seek = command.toggle("--seek", options->seek, "Ask for a rated match against anyone").excludes(versus);
  Flag invite = command.toggle("--invite", options->invite, "Print a code with which a friend can join")
                    .excludes(versus)
                    .excludes(seek);
  Flag accept = command.text("--accept", "CODE", options->code, "Take a friend's invitation")
                    .excludes(versus)
                    .excludes(seek)
                    .excludes(invite);
  command.toggle("--wait", options->wait, "Wait for a challenge; with --vs, from that player")
      .excludes(seek)
      .excludes(invite)
      .excludes(accept);
  command.parsed("--seat", "SEAT", options->seat, parse_seat, "first, second or random").shown_default("random");
  command.toggle("--review", options->review, "Show the review after the match, without asking");
  command.toggle("--json", options->json, "Print the result as a line of JSON");
  add_match_flags(command, options->match);
  command.action([options] { return run_play(*options); });
}

}  // namespace letterpile::cli
