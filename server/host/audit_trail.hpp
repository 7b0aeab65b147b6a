// The audit trail: what the host has done. An action is made from its request's fields. It keeps players by id and no
// text, so that nothing of an erased name stays in it.
#pragma once

#include "server/core/context.hpp"

namespace letterpile::server {

/// Whether a request from the host is an action. A dry run never is.
enum class Audit {
  never,
  always,      ///< It changes something, or gives out secrets.
  for_others,  ///< Players send it for themselves, so only if it names one.
};

class AuditTrail {
 public:
  AuditTrail(Context& context, std::uint32_t last_id) : context_(context), last_id_(last_id) {}

  /// Nothing for a request that is no action.
  std::optional<ActionRecord> describe(Audit audit, const Session& session, std::string_view request,
                                       const google::protobuf::Message& body) const;
  /// Saves the action when its reply comes, together with what it changed last. An action that is refused at once is
  /// not saved, and one that is refused after a wait has failed.
  Later<Body> follow(ActionRecord action, Later<Body> reply);
  /// Runs `task` once no action is unfinished.
  void when_idle(std::function<void()> task);

  Later<v1::HostActions> list(Request request, v1::ListHostActions query);

 private:
  Context& context_;
  std::uint32_t last_id_;
  int unfinished_ = 0;
  std::function<void()> idle_task_;
};

}  // namespace letterpile::server
