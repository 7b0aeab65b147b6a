// All that the service needs of the world: the time, connections, the store and other threads. The real server
// and the simulation each provide it.
#pragma once

#include <functional>
#include <string_view>

#include "server/model/connection_id.hpp"
#include "server/model/records.hpp"
#include "server/model/surroundings.hpp"
#include "server/store/archive.hpp"
#include "server/threads/fair_queue.hpp"

namespace letterpile::server {

class Store;

/// Time since the server started, less its stalls. It never goes back.
using Time = Millis;

/// Quick work never waits behind slow work.
enum class Queue { quick, slow };

/// Nothing here calls back into the service before it returns.
class Edge {
 public:
  virtual ~Edge() = default;

  virtual Time now() = 0;
  virtual Date date() = 0;
  virtual Surroundings surroundings() = 0;

  /// As in Network.
  virtual void send(ConnectionId connection, std::string_view message) = 0;
  virtual void echo(ConnectionId connection, std::string_view message) = 0;
  virtual void admit(ConnectionId connection, bool must_answer) = 0;
  virtual void hold(ConnectionId connection) = 0;
  virtual void release(ConnectionId connection) = 0;
  virtual void close(ConnectionId connection) = 0;

  /// Asks for a call of Service::flush, once the requests that are ready now have been handled.
  virtual void flush_soon() = 0;
  /// Saves batches in the order given, and reports them with Service::committed.
  virtual void commit(Batch batch) = 0;

  // Clients take turns on each of these threads.

  /// Runs `job` on another thread, then `done` on the service's with the time that the job took.
  virtual void work(Queue queue, const Client& client, std::function<void()> job, std::function<void(Millis)> done) = 0;
  /// Runs `job` on one of the archive's threads, then `done` on the service's, with what the job threw if it did.
  virtual void read(Queue queue, const Client& client, std::function<void(Archive&)> job,
                    std::function<void(Result<void>)> done) = 0;
  /// Runs `job` on the store's thread while nothing reads or commits, then `done` on the service's. If it is slow, play
  /// pauses as it does for a slow disk.
  virtual void maintain(std::function<Result<void>(Store&)> job, std::function<void(Result<void>)> done) = 0;
};

}  // namespace letterpile::server
