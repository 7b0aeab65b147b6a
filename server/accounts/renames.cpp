#include "server/accounts/renames.hpp"

#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"

namespace letterpile::server {

Refusable<std::string> Renames::check_free(const Player& player, const std::string& written) const {
  auto name = check_guest_name(written);
  if (!name) return name;
  if (const Player* holder = context_.players.find(*name); holder != nullptr && holder != &player) {
    return refuse(v1::ERROR_CODE_NAME_TAKEN, "the name {} is taken; choose another", *name);
  }
  return name;
}

Refusable<v1::Renamed> Renames::rename_self(const Request& request, const v1::Rename& order) {
  Player& player = *request.session.player;
  if (!may_rename(context_, player)) {
    return refuse(v1::ERROR_CODE_NOT_ADMITTED, "on this server only the host renames; ask them");
  }
  const auto name = check_free(player, order.new_name());
  if (!name) return refuse(with_suggestion(name.error(), context_, lookalikes_, order.new_name(), Digest()));
  if (context_.players.find(*name) == nullptr) {
    if (player.account.old_names.size() >= most_old_names) {
      return refuse(v1::ERROR_CODE_LIMIT, "you have had {} other names; take one of them again, or ask the host",
                    player.account.old_names.size());
    }
    if (auto distinct = lookalikes_.check(*name, player.account.id); !distinct) return refuse(distinct.error());
    if (auto room = count_new_name(context_, ip_of(request.session.peer)); !room) return refuse(room.error());
  } else if (auto distinct = *name == player.name() ? Handled() : lookalikes_.check(*name, player.account.id);
             !distinct) {
    // Another case of one's own name may look like someone else's.
    return refuse(distinct.error());
  }
  return rename(player, *name);
}

Refusable<v1::Renamed> Renames::rename_player(const Request& /*request*/, const v1::RenamePlayer& order) {
  const auto found = require_guest(context_.players, order.name());
  if (!found) return refuse(found.error());
  Player& player = **found;
  const auto name = check_free(player, order.new_name());
  if (!name) return refuse(name.error());
  const bool changes = *name != player.name();
  v1::Renamed renamed = rename(player, *name);
  // A running program knows its name from its Welcome, and finds itself in standings by it.
  if (changes && player.account.bot && player.playing != nullptr) {
    sessions_.dismiss(*player.playing, {v1::ERROR_CODE_BAD_NAME, "the host has renamed you to " + player.name()}, true);
  }
  return renamed;
}

v1::Renamed Renames::rename(Player& player, const std::string& name) {
  const std::string old_name = player.name();
  if (name != old_name) {
    if (Player* hosted = context_.players.find(old_name + std::string(ladder_suffix))) {
      set_name(*hosted, name + std::string(ladder_suffix));
    }
    set_name(player, name);
    log(LogLevel::info, "name_changed", {{"from", old_name}, {"name", name}});
  }
  v1::Renamed renamed;
  *renamed.mutable_player() = player_view(player.account);
  renamed.set_old_name(old_name);
  for (const auto& [connection, session] : context_.players.sessions()) {
    if (name != old_name && session->player == &player && !session->dismissed)
      context_.outbox.send(connection, renamed);
  }
  return renamed;
}

void Renames::set_name(Player& player, const std::string& name) {
  Account account = player.account;
  account.old_names.push_back(std::exchange(account.name, name));
  std::erase_if(account.old_names, [key = name_key(name)](const std::string& old) { return name_key(old) == key; });
  context_.players.update(player, std::move(account));
}

}  // namespace letterpile::server
