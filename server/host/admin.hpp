// The host's requests about players and live matches.
#pragma once

#include "server/matches/referee.hpp"

namespace letterpile::server {

class Admin {
 public:
  Admin(Context& context, Referee& referee) : context_(context), referee_(referee) {}

  v1::Accounts list_accounts(const Request& request, const v1::ListAccounts& query);
  v1::LiveMatches list_live_matches(const Request& request, const v1::ListLiveMatches& query);
  Handled abort_match(const Request& request, const v1::AbortMatch& order);
  Handled set_ban(const Request& request, const v1::SetBan& order);
  Handled clear_bot_mark(const Request& request, const v1::ClearBotMark& order);

 private:
  Context& context_;
  Referee& referee_;
};

}  // namespace letterpile::server
