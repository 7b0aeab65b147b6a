#include "server/tournaments/rounds.hpp"

#include <algorithm>

namespace letterpile::server {

Rounds::Rounds(const SavedTournament& saved) : tournament_(saved.record.id), pairs_(saved.record.rules.pairs()) {
  for (const RoundRecord& record : saved.rounds) add(record.id, record.round, record.meetings);
}

const RoundRecord& Rounds::add(PairingId pairing, std::uint32_t round, std::uint32_t meetings) {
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

void Rounds::add_round(Tournament& tournament, const std::vector<PairingId>& pairings) {
  const std::uint32_t number = round_ + 1;
  for (const PairingId pairing : pairings) tournament.scheduled(add(pairing, number, 1));
}

const Rounds::Player& Rounds::of(EntryId entry) const {
  static const Player newcomer;
  return entry < players_.size() ? players_[entry] : newcomer;
}

EntryId Rounds::opponent_count(EntryId entry, EntryId /*entries*/) const {
  return static_cast<EntryId>(of(entry).opponents.size());
}

std::uint32_t Rounds::pairs(PairingId pairing) const {
  const auto found = records_.find(pairing);
  return found == records_.end() ? 0 : found->second.meetings * pairs_;
}

bool Rounds::is_overdue(const Running& running, std::optional<Time> since) {
  return since && running.now() >= *since + Millis(running.rules().absence_ms());
}

Rounds::Field Rounds::call_roll(const Running& running) {
  const Tournament& tournament = running.tournament;
  players_.resize(running.size());
  Field field{.open = tournament.record().stage == TournamentStage::open};
  for (EntryId entry = 0; entry < running.size(); ++entry) {
    if (tournament.entry(entry).withdrawn) continue;
    field.all.push_back(entry);
    std::optional<Time>& away_since = players_[entry].away_since;
    if (running.available(entry)) {
      field.there.push_back(entry);
      away_since.reset();
    } else if (!away_since && tournament.entry(entry).came) {
      away_since = running.now();
    }
  }
  const auto is_house = [&](EntryId entry) { return running.is_house(entry); };
  field.house_only = !field.open && std::ranges::all_of(field.all, is_house);
  field.quorum = field.there.size() >= 2 && (field.house_only || !std::ranges::all_of(field.there, is_house));
  return field;
}

void Rounds::forfeit_the_absent(Running& running, const Field& field) const {
  for (const EntryId entry : field.all) {
    if (!is_overdue(running, of(entry).away_since)) continue;
    const auto opponent = running.tournament.meeting(entry);
    if (!opponent) continue;
    // An opponent who is away too wins nothing by having left a moment later.
    const std::optional<Time> since = of(*opponent).away_since;
    if (since && !is_overdue(running, since)) continue;
    const PairingId pairing = PairingId::of(entry, *opponent);
    running.tournament.forfeit(pairing, {since || entry == pairing.earlier, since || entry == pairing.later});
  }
}

void Rounds::keep_up(Running& running) {
  Tournament& tournament = running.tournament;
  if (tournament.winding_up()) return;
  const Field field = call_roll(running);
  forfeit_the_absent(running, field);
  if (!tournament.started() && !running.rules().wait_for_start()) {
    // With too few players it starts only to end.
    const bool too_few = !field.open && field.all.size() < 2;
    if (too_few || is_ready_to_start(running, field)) tournament.start(running.context.edge.date());
  }
  if (tournament.started() && tournament.has_rounds_left()) pair_players(running, field);
}

std::optional<Time> Rounds::explain_wait(const Running& running, EntryId entry, v1::NextGame& next) const {
  const auto opponent = running.tournament.meeting(entry);
  if (!opponent || !of(*opponent).away_since) return Schedule::explain_wait(running, entry, next);
  next.set_wait(v1::WAIT_OPPONENT);
  return *of(*opponent).away_since + Millis(running.rules().absence_ms());
}

}  // namespace letterpile::server
