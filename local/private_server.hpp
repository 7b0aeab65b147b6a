// A server for one run of a command: on loopback, with a store in memory and a join code that nobody else knows.
#pragma once

#include <thread>

#include "client/session.hpp"
#include "local/house.hpp"

namespace letterpile::local {

class PrivateServer {
 public:
  /// Gives the options no port, no disk and limits that one person cannot reach. Returns once the house bots are in.
  static Result<std::unique_ptr<PrivateServer>> start(server::ServerOptions options);
  ~PrivateServer();

  client::Login login(const std::string& name, bool bot) const;
  client::Login host_login() const;

 private:
  PrivateServer() = default;

  std::string secret_;
  std::string host_token_;
  Address address_;
  std::unique_ptr<server::Server> server_;
  House house_;
  std::thread thread_;
};

}  // namespace letterpile::local
