// The table of requests: for each one, who may send it, what it costs, whether it is audited, and what handles it.
#pragma once

#include <span>

#include "server/host/audit_trail.hpp"

namespace letterpile::server {

struct Parts;

/// What a connection must be to send a request.
enum class Access {
  connected,   ///< It need not have said hello.
  anyone,      ///< Its hello was accepted.
  worker,      ///< It showed the workers' token. Such a connection is none of the following.
  greeted,     ///< Its hello was accepted, with or without a name.
  named,       ///< It has a name, and may be read-only.
  player,      ///< It is the playing connection of a name.
  host,        ///< It showed the host's token, or a console's.
  host_token,  ///< It showed the host's token itself.
};

struct RequestType {
  int body;  ///< Its field's number in ClientMessage.
  Access access;
  /// How many requests it counts as, against `ServiceLimits::requests_per_second`.
  int cost;
  Audit audit;
  Later<Body> (*handle)(Parts&, const Request&, const google::protobuf::Message& body);
};

std::span<const RequestType> request_types();

/// A message without a body that this server knows gets a type that counts as one request, and is refused.
const RequestType& type_of(const v1::ClientMessage& message);

/// Checks who asks, and calls the handler.
Later<Body> handle(Parts& parts, Request request, const v1::ClientMessage& message);

}  // namespace letterpile::server
