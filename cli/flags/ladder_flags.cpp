#include "cli/flags/ladder_flags.hpp"

#include "engine/dealer/contest.hpp"
#include "proto/name.hpp"
#include "server/net/sockets.hpp"

namespace letterpile::cli {
namespace {

Result<TimeControl> parse_ladder_clock(const std::string& given) {
  const TimeControl longest{server::longest_hosted_base, server::longest_hosted_increment};
  return TimeControl::parse(given).and_then([&](TimeControl clock) -> Result<TimeControl> {
    if (clock.timed() && clock.base <= longest.base && clock.increment <= longest.increment) return clock;
    return fail("hosted programs need a clock, of at most {}", longest.text());
  });
}

bool reaches_strangers(const server::NetworkOptions& network) {
  const std::string& host = network.listen.host;
  return !(server::is_loopback(host) || name_key(host) == "localhost") || !network.public_urls.empty() ||
         !network.trusted_proxies.empty();
}

}  // namespace

Flag add_ladder_flags(Command command, LadderFlags& flags) {
  const Flag ladder =
      command.toggle("--ladder", flags.on, "Take programs from their authors, run them and rank them").group("Ladder");
  const std::array others{
      command
          .parsed("--ladder-clock", "SECONDS+INCREMENT", flags.options.clock, parse_ladder_clock,
                  "The clock of its games, in CPU time")
          .shown_default(flags.options.clock.text()),
      command
          .number("--ladder-letters", "N", flags.options.letters, Pile::min_size, int{contest_alphabet.size()},
                  "The size of its piles")
          .shown_default(std::to_string(flags.options.letters)),
      command.toggle("--ladder-open", flags.open, "Take programs from anyone who can reach the server")};
  for (Flag flag : others) flag.needs(ladder).group("Ladder");
  return ladder;
}

Result<void> apply_ladder_flags(const LadderFlags& flags, server::ServerOptions& settings) {
  if (!flags.on) return {};
  const server::ServiceOptions& service = settings.service;
  const bool guarded = !service.join_code.empty() || service.roster || service.admit == server::Admit::enrolled;
  if (reaches_strangers(settings.network) && !guarded && !flags.open) {
    if (service.admit == server::Admit::anyone) return fail("{}", server::unguarded_ladder);
    settings.ladder_needs_enrolment = true;
  }
  settings.service.ladder = flags.options;
  return {};
}

}  // namespace letterpile::cli
