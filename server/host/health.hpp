// Finds out how the server is, and what the host should look at.
#pragma once

#include "server/host/backups.hpp"
#include "server/host/checkup.hpp"
#include "server/ladder/ladder.hpp"

namespace letterpile::server {

class Health {
 public:
  Health(Context& context, const Referee& referee, const Lobby& lobby, Ladder& ladder, const Backups& backups)
      : context_(context), referee_(referee), lobby_(lobby), ladder_(ladder), backups_(backups) {}

  Checkup check();
  v1::Health report(const Request& request, const v1::GetHealth& query);

 private:
  v1::Health figures(const Surroundings& around) const;

  Context& context_;
  const Referee& referee_;
  const Lobby& lobby_;
  Ladder& ladder_;
  const Backups& backups_;
};

}  // namespace letterpile::server
