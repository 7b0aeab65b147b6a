// The browsers that are signed in to the host's console, and the links that sign them in.
#pragma once

#include <map>

#include "server/core/context.hpp"

namespace letterpile::server {

class ConsoleSessions {
 public:
  ConsoleSessions(Context& context, const SavedConsole& saved);

  Refusable<v1::ConsoleLink> make_link(const Request& request, const v1::MakeConsoleLink& order);
  v1::ConsoleSessions list(const Request& request, const v1::ListConsoleSessions& query);
  Handled revoke(const Request& request, const v1::RevokeConsoleSession& order);

  /// The id of the session of a hello's console token. A link in the hello opens it.
  Refusable<std::uint32_t> admit(const v1::Hello& hello, const std::string& ip);
  v1::ConsoleSession view(std::uint32_t id) const;
  /// Ends the sessions whose time is up.
  void expire();

  /// `listener` is called with the id of each session that ends.
  void on_end(std::function<void(std::uint32_t)> listener) { listener_ = std::move(listener); }

 private:
  /// The host's token goes into it, so that replacing that token ends every session.
  Digest hash_of(const std::string& secret) const;
  ConsoleSessionRecord* find(const std::string& secret, bool opened);
  void end(std::uint32_t id);

  Context& context_;
  std::map<std::uint32_t, ConsoleSessionRecord> sessions_;
  std::uint32_t last_id_;
  std::function<void(std::uint32_t)> listener_;
};

}  // namespace letterpile::server
