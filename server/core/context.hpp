// What every part of the service shares.
#pragma once

#include "game/random.hpp"
#include "server/core/jobs.hpp"
#include "server/core/options.hpp"
#include "server/core/quota.hpp"

namespace letterpile::server {

struct Context {
  Context(Edge& world, ServiceOptions settings, std::vector<Account> accounts, PlayerId last_player)
      : edge(world),
        options(std::move(settings)),
        outbox(world),
        players(outbox, std::move(accounts), last_player),
        random(options.seed) {}

  const ServiceLimits& limits() const { return options.limits; }
  /// From the system's random source, so that no deal tells anything of another.
  std::uint64_t deal_seed() { return options.seeded_deals ? random.next() : std::stoull(make_token(8), nullptr, 16); }

  Edge& edge;
  const ServiceOptions options;
  Outbox outbox;
  Players players;
  Jobs jobs{edge, outbox, options.limits};
  Random random;
  /// The word lists that are offered now: those of the options, and the uploaded ones.
  std::map<std::string, Dealer, std::less<>> dictionaries = options.dictionaries;
  Quota new_names{static_cast<double>(options.limits.new_names_per_day)};
  Quota disk{options.limits.stored_mb_per_day * 1e6};  ///< In bytes.
};

}  // namespace letterpile::server
