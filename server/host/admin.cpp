#include "server/host/admin.hpp"

#include "server/accounts/admission.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

v1::Accounts Admin::list_accounts(const Request& /*request*/, const v1::ListAccounts& query) {
  v1::Accounts page;
  const Players::ByName& all = context_.players.all();
  for (auto next = Players::after(all, query.after_name());
       next != all.end() && page.accounts_size() < items_in_an_admin_page; ++next) {
    const Player& player = **next;
    v1::Account& view = *page.add_accounts();
    *view.mutable_standing() = standing_view(player.account);
    if (player.playing != nullptr) view.set_address(player.playing->peer);
    view.set_banned(player.account.banned);
    view.set_live_matches(static_cast<std::uint32_t>(player.matches.size()));
    view.set_enrolled(player.account.enrolment != nullptr);
    if (player.account.enrolment) view.set_full_name(player.account.enrolment->full_name);
    for (const std::string& name : player.account.old_names) view.add_old_names(name);
    if (player.account.owner != 0) view.set_owner(owner_of(context_.players, player).name());
  }
  return page;
}

v1::LiveMatches Admin::list_live_matches(const Request& /*request*/, const v1::ListLiveMatches& query) {
  v1::LiveMatches page;
  const Referee::LiveMatches& matches = referee_.matches();
  for (auto next = matches.upper_bound(query.after_id());
       next != matches.end() && page.matches_size() < items_in_an_admin_page; ++next) {
    if (next->second.match.live()) *page.add_matches() = summary_view(next->second.match);
  }
  return page;
}

Handled Admin::abort_match(const Request& /*request*/, const v1::AbortMatch& order) {
  const MatchId id = order.match_id();
  if (!referee_.abort(id, "the host called it off"))
    return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no live match {}", id);
  return {};
}

Handled Admin::set_ban(const Request& /*request*/, const v1::SetBan& order) {
  const auto found = require_guest(context_.players, order.name());
  if (!found) return refuse(found.error());
  std::vector<Player*> players = further_bots(context_.players, **found);
  players.insert(players.begin(), *found);
  for (Player* player : players) {
    Account account = player->account;
    account.banned = order.banned();
    context_.players.update(*player, std::move(account));
    log(LogLevel::info, order.banned() ? "name_banned" : "name_unbanned", {{"name", player->name()}});
  }
  if (order.banned()) context_.players.remove(players);
  return {};
}

Handled Admin::clear_bot_mark(const Request& /*request*/, const v1::ClearBotMark& order) {
  const auto found = require_guest(context_.players, order.name());
  if (!found) return refuse(found.error());
  Player& player = **found;
  Account account = player.account;
  account.bot = false;
  context_.players.update(player, std::move(account));
  log(LogLevel::info, "bot_mark_cleared", {{"name", player.name()}});
  return {};
}

}  // namespace letterpile::server
