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
  /// Or the data directory of a server on this machine, which only that server's user can reach it by.
  std::string data_directory{};

  /// For messages.
  std::string text() const { return data_directory.empty() ? address.text() : data_directory; }
};

}  // namespace letterpile::client
