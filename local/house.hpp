// The house bots: ordinary bots on a thread of their own, each joined to the server by a socket pair.
#pragma once

#include <functional>
#include <list>
#include <thread>

#include "bot/bot.hpp"
#include "bot/engine_mover.hpp"
#include "server/server.hpp"

namespace letterpile::local {

/// What every server of this program starts from: its version, a fresh seed, and a credential for its house bots.
server::ServerOptions default_server_options();

class House {
 public:
  /// Call it before the server runs. `ready` is called on the house's thread once every bot is in.
  Result<void> open(server::Server& server, const server::ServiceOptions& options, std::function<void()> ready);
  ~House();

 private:
  void add(int descriptor, const std::string& token, const bot::EngineSettings& settings);

  std::function<void()> ready_;
  client::Loop loop_;
  bot::Engines engines_{loop_, true};
  std::list<bot::Bot> bots_;
  size_t connected_ = 0;
  std::thread thread_;
};

}  // namespace letterpile::local
