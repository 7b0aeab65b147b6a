// Where a client finds its server.
#pragma once

#include <string>

#include "proto/address.hpp"

namespace letterpile::client {

struct Endpoint {
  Address address;
  /// A PEM file of the authorities to trust, in place of the system's.
  std::string tls_authority;
  /// A connected socket to take over, in place of the address.
  int descriptor = -1;
};

}  // namespace letterpile::client
