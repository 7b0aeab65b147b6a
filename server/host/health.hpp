// How the server is, for the host.
#pragma once

#include "server/ladder/ladder.hpp"

namespace letterpile::server {

class Health {
 public:
  Health(Context& context, const Referee& referee, const Lobby& lobby, Ladder& ladder)
      : context_(context), referee_(referee), lobby_(lobby), ladder_(ladder) {}

  Later<v1::Health> report(Request request, v1::GetHealth query);

 private:
  Context& context_;
  const Referee& referee_;
  const Lobby& lobby_;
  Ladder& ladder_;
};

}  // namespace letterpile::server
