// The service: all that the server decides. It takes requests and the time, and acts only through its Edge, so the real
// server and the simulation run the very same code.
#pragma once

#include <memory>

#include "server/core/edge.hpp"
#include "server/core/options.hpp"
#include "server/tournaments/director_options.hpp"

namespace letterpile::v1 {
class ClientMessage;
}

namespace letterpile::server {

struct Checkup;
struct Parts;

/// What the service holds now, and has done in this run.
struct ServiceCounts {
  size_t sessions = 0;
  size_t players_online = 0;  ///< Without the house bots.
  size_t house_bots = 0;
  size_t live_matches = 0;
  size_t matches_in_memory = 0;
  size_t alarms = 0;
  size_t offers = 0;
  std::uint64_t moves = 0;
  std::uint64_t matches_ended = 0;
  std::uint64_t refusals = 0;
};

/// Every call comes from one thread.
class Service {
 public:
  Service(Edge& edge, ServiceOptions options, Saved saved, DirectorOptions tournaments = {});
  ~Service();

  void opened(ConnectionId connection, std::string peer);
  void received(ConnectionId connection, const v1::ClientMessage& message);
  /// The connection sent something that is no request. The network has answered it.
  void malformed(ConnectionId connection);
  void closed(ConnectionId connection);

  /// Acts on the deadlines up to `due`. Every request that had arrived by then must have been handed in.
  void tick(Time due);
  /// See Edge::flush_soon.
  void flush();
  /// The oldest `batches` of those given to Edge::commit are saved.
  void committed(size_t batches);
  /// Says goodbye to everyone and begins nothing more. `done` is called once the host's actions have finished, and all
  /// is saved and told.
  void shut_down(std::function<void()> done);

  ServiceCounts counts() const;
  Checkup checkup() const;

 private:
  std::unique_ptr<Parts> parts_;
  bool stopping_ = false;
  std::uint64_t refusals_ = 0;
};

}  // namespace letterpile::server
