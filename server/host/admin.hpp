// The host's requests. The request table lets only the host send them.
#pragma once

#include "server/accounts/sessions.hpp"

namespace letterpile::server {

/// The player of this name, unless it is a house bot or a hosted program.
Refusable<Player*> require_guest(const Players& players, const std::string& name);

class Admin {
 public:
  Admin(Context& context, Jobs& jobs, Referee& referee, Lobby& lobby, Sessions& sessions)
      : context_(context), jobs_(jobs), referee_(referee), lobby_(lobby), sessions_(sessions) {}

  Handled list_accounts(const Request& request, const v1::ListAccounts& query);
  Handled list_live_matches(const Request& request, const v1::ListLiveMatches& query);
  Handled abort_match(const Request& request, const v1::AbortMatch& order);
  Handled set_ban(const Request& request, const v1::SetBan& order);
  Handled clear_bot_mark(const Request& request, const v1::ClearBotMark& order);
  Handled backup(const Request& request, const v1::Backup& order);

  /// `listener` is called with each player whom the host bans, once their matches are called off.
  void on_ban(std::function<void(Player&)> listener) { ban_listeners_.push_back(std::move(listener)); }

 private:
  void ban(Player& player);

  Context& context_;
  Jobs& jobs_;
  Referee& referee_;
  Lobby& lobby_;
  Sessions& sessions_;
  std::vector<std::function<void(Player&)>> ban_listeners_;
};

}  // namespace letterpile::server
