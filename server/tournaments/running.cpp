#include "server/tournaments/running.hpp"

#include "proto/name.hpp"
#include "server/tournaments/tournament_views.hpp"

namespace letterpile::server {

Running::Running(Context& service, Referee& matches, SavedTournament saved, std::function<void()> advancing)
    : context(service), referee(matches), advance(std::move(advancing)), tournament(std::move(saved), *this) {}

bool Running::present(EntryId entry) const {
  const Player* player = attendees[entry].player;
  return player != nullptr && player->playing != nullptr && player->playing->connection == attendees[entry].connection;
}

bool Running::can_begin(EntryId entry) const {
  return present(entry) && !attendees[entry].idle && referee.has_room(*attendees[entry].player);
}

bool Running::available(EntryId entry) const {
  return tournament.record().is_final() || can_begin(entry) ||
         (present(entry) && !attendees[entry].idle && tournament.is_busy(entry));
}

void Running::stop() { tournament.stop(tournament_summary(*this).games_total()); }

EntryId Running::enter(std::string name, PlayerId player) {
  attendees.emplace_back();
  return tournament.enter(std::move(name), player);
}

std::optional<EntryId> Running::find(const std::string& name) const {
  const Player* player =
      context.players.find(tournament.record().is_final() ? name + std::string(ladder_suffix) : name);
  const auto entry = player != nullptr ? tournament.find(player->account.id) : std::nullopt;
  return entry ? entry : tournament.find_unclaimed(name_key(name));
}

}  // namespace letterpile::server
