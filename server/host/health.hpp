// How the server is, for the host.
#pragma once

#include "server/core/context.hpp"

namespace letterpile::server {

struct Parts;

Handled report_health(Parts& parts, const Request& request, const v1::ClientMessage& message);

}  // namespace letterpile::server
