#include "server/tournaments/draws.hpp"

#include <algorithm>

namespace letterpile::server {

bool is_drawn(const v1::TournamentRules& rules) {
  return rules.format() == v1::TOURNAMENT_FORMAT_SWISS || rules.format() == v1::TOURNAMENT_FORMAT_TIMED;
}

Draws::Draws(const SavedTournament& saved)
    : tournament_(saved.record.id),
      pairs_(saved.record.rules.pairs()),
      swiss_(saved.record.rules.format() == v1::TOURNAMENT_FORMAT_SWISS),
      over_(saved.record.rounds_over) {
  for (const RoundRecord& draw : saved.rounds) add(draw.id, draw.round, draw.meetings);
}

const RoundRecord& Draws::add(PairingId pairing, std::uint32_t round) { return add(pairing, round, 1); }

const RoundRecord& Draws::add(PairingId pairing, std::uint32_t round, std::uint32_t meetings) {
  const auto [found, is_new] = records_.try_emplace(pairing, RoundRecord{tournament_, pairing});
  RoundRecord& record = found->second;
  record.meetings += meetings;
  record.round = round;
  round_ = std::max(round_, round);
  players_.resize(std::max<size_t>(players_.size(), pairing.later + 1));
  if (pairing.earlier == pairing.later) {
    players_[pairing.later].byes += meetings;
    players_[pairing.later].last_bye = round;
    return record;
  }
  meetings_ += meetings;
  for (const size_t side : {0U, 1U}) {
    Player& player = players_[pairing.side(side)];
    if (is_new) player.opponents.push_back(pairing.side(1 - side));
    player.meetings += meetings;
    if (round < player.last_round) continue;
    player.last_round = round;
    player.last_opponent = pairing.side(1 - side);
  }
  return record;
}

const Draws::Player& Draws::of(EntryId entry) const {
  static const Player never_drawn;
  return entry < players_.size() ? players_[entry] : never_drawn;
}

EntryId Draws::opponent_count(EntryId entry, EntryId /*entries*/) const {
  return static_cast<EntryId>(of(entry).opponents.size());
}

std::uint32_t Draws::pairs(PairingId pairing) const {
  const auto found = records_.find(pairing);
  return found == records_.end() ? 0 : found->second.meetings * pairs_;
}

std::optional<Schedule::Byes> Draws::byes(EntryId entry) const {
  if (!swiss_) return std::nullopt;
  return Byes{of(entry).byes, 2 * pairs_ * of(entry).byes};
}

}  // namespace letterpile::server
