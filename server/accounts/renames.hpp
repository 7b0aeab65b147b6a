// Gives a player another name. All else refers to a player by id, and follows.
#pragma once

#include "server/accounts/sessions.hpp"

namespace letterpile::server {

class Renames {
 public:
  Renames(Context& context, const Lookalikes& lookalikes, Sessions& sessions)
      : context_(context), lookalikes_(lookalikes), sessions_(sessions) {}

  Refusable<v1::Renamed> rename_self(const Request& request, const v1::Rename& order);
  Refusable<v1::Renamed> rename_player(const Request& request, const v1::RenamePlayer& order);

 private:
  /// `written` as a name that `player` may take.
  Refusable<std::string> check_free(const Player& player, const std::string& written) const;
  /// Also tells the player's connections.
  v1::Renamed rename(Player& player, const std::string& name);
  void set_name(Player& player, const std::string& name);

  Context& context_;
  const Lookalikes& lookalikes_;
  Sessions& sessions_;
};

}  // namespace letterpile::server
