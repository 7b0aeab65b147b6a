#include "server/host/admin.hpp"

#include "proto/name.hpp"
#include "server/accounts/authentication.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

Refusable<Player*> require_guest(const Players& players, const std::string& name) {
  auto player = players.require(name);
  if (player && (*player)->house)
    return refuse(v1::ERROR_CODE_INVALID, "{} is one of the server's own bots", (*player)->name());
  if (player && is_hosted_name((*player)->name()))
    return refuse(v1::ERROR_CODE_INVALID, "{} is a hosted program; name its author instead", (*player)->name());
  return player;
}

Handled Admin::list_accounts(const Request& request, const v1::ListAccounts& query) {
  v1::ServerMessage reply;
  v1::Accounts& page = *reply.mutable_accounts();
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
  context_.outbox.reply(request.caller, std::move(reply));
  return {};
}

Handled Admin::list_live_matches(const Request& request, const v1::ListLiveMatches& query) {
  v1::ServerMessage reply;
  v1::LiveMatches& page = *reply.mutable_live_matches();
  const Referee::LiveMatches& matches = referee_.matches();
  for (auto next = matches.upper_bound(query.after_id());
       next != matches.end() && page.matches_size() < items_in_an_admin_page; ++next) {
    if (next->second.match.live()) *page.add_matches() = summary_view(next->second.match);
  }
  context_.outbox.reply(request.caller, std::move(reply));
  return {};
}

Handled Admin::abort_match(const Request& request, const v1::AbortMatch& order) {
  const MatchId id = order.match_id();
  if (!referee_.abort(id, "the host called it off"))
    return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no live match {}", id);
  context_.outbox.reply_ok(request.caller);
  return {};
}

Handled Admin::set_ban(const Request& request, const v1::SetBan& order) {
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
  context_.outbox.reply_ok(request.caller);
  for (Player* player : players) {
    if (order.banned()) ban(*player);
  }
  return {};
}

void Admin::ban(Player& player) {
  sessions_.dismiss_all(player, {v1::ERROR_CODE_NOT_ADMITTED, "the host has banned " + player.name()});
  lobby_.player_banned(player);
  while (!player.matches.empty())
    referee_.abort(player.matches.back().match, "the host has banned {}", player.account.id);
  for (const auto& listener : ban_listeners_) listener(player);
}

Handled Admin::clear_bot_mark(const Request& request, const v1::ClearBotMark& order) {
  const auto found = require_guest(context_.players, order.name());
  if (!found) return refuse(found.error());
  Player& player = **found;
  Account account = player.account;
  account.bot = false;
  context_.players.update(player, std::move(account));
  log(LogLevel::info, "bot_mark_cleared", {{"name", player.name()}});
  context_.outbox.reply_ok(request.caller);
  return {};
}

Handled Admin::backup(const Request& request, const v1::Backup& order) {
  if (auto allowed = require_host_token(request.session); !allowed) return allowed;
  const std::string& path = order.path();
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) {
    return refuse(v1::ERROR_CODE_INVALID, "a backup needs an absolute path");
  }
  // It is noted first, so that an erasure finds the copy even if the host does not wait for the reply.
  context_.outbox.changes().corrections.backups.push_back(path);
  // A file that cannot be written is no fault of the store's.
  const auto copy = [path](Archive& archive) -> Result<void> {
    try {
      archive.backup(path);
      return {};
    } catch (const std::exception& error) {
      return fail("{}", error.what());
    }
  };
  return jobs_.read(request, copy, [this, path](const Request& again, const Result<void>& written) -> Handled {
    if (!written) {
      log(LogLevel::warning, "backup_failed", {{"error", written.error().message}});
      return refuse(v1::ERROR_CODE_INTERNAL, written.error());
    }
    log(LogLevel::info, "backup_written", {{"path", path}});
    context_.outbox.reply_ok(again.caller);
    return {};
  });
}

}  // namespace letterpile::server
