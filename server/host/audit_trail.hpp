// The record of the host's actions. It is made from each request's fields, so a new request is recorded without being
// named here. It keeps players by id and no text, so that nothing of an erased name stays in it.
#pragma once

#include <deque>

#include "server/core/jobs.hpp"

namespace letterpile::server {

class HostActions {
 public:
  HostActions(Context& context, Jobs& jobs, std::uint32_t last_id);

  /// Runs `handle` for a request from the host. Unless it refuses or only reads, the action is saved together with
  /// what it changes. `host_only` says that nobody else may send such a request.
  Handled run(const Request& request, const v1::ClientMessage& message, bool host_only,
              const std::function<Handled()>& handle);

  Handled list(const Request& request, const v1::ListHostActions& query);

 private:
  /// Takes the action of this request out of `recent_`, if it is there.
  std::optional<ActionRecord> take_recent(Caller caller);

  Context& context_;
  Jobs& jobs_;
  std::uint32_t last_id_;
  /// The last actions, which may yet fail on another thread.
  std::deque<std::pair<Caller, ActionRecord>> recent_;
};

}  // namespace letterpile::server
