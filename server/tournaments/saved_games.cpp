#include "server/tournaments/saved_games.hpp"

#include <map>

#include "server/model/damage.hpp"

namespace letterpile::server {
namespace {

bool is_scheduled(const Schedule& schedule, PairingId pairing, EntryId entries) {
  if (schedule.all_meet()) return true;
  for (EntryId index = 0; index < schedule.opponent_count(pairing.later, entries); ++index) {
    if (schedule.opponent(pairing.later, index) == pairing.earlier) return true;
  }
  return false;
}

}  // namespace

void check_saved_games(TournamentId id, const SavedTournament& saved, const Schedule& schedule) {
  const Intact intact("tournament", id);
  const auto entries = static_cast<EntryId>(saved.entries.size());
  intact.require(2 * schedule.pairs_in_all(entries) <= most_tournament_games, "it has too many games");
  std::map<PairingId, std::uint64_t> games;
  for (const PairingRecord& pairing : saved.pairings) {
    const PairingScore& score = pairing.score;
    games[pairing.id] += std::uint64_t{score.wins[0]} + score.wins[1] + score.draws + score.both_lost + score.dropped;
  }
  for (const PairRecord& pair : saved.pairs) games[pair.id.pairing] += pair.games_left;
  for (const auto& [pairing, count] : games) {
    intact.require(is_scheduled(schedule, pairing, entries), "it has games between players who do not meet");
    intact.require(count % 2 == 0 && count / 2 <= schedule.pairs(pairing), "the games of a pairing do not add up");
  }
  for (const PairRecord& pair : saved.pairs) {
    const bool fits = pair.id.is_replay() ? pair.games_left == saved.record.games_in_a_replay() && pair.deal_match != 0
                                          : (pair.games_left == 1 || pair.games_left == 2) &&
                                                pair.id.number < games[pair.id.pairing] / 2;
    intact.require(fits, "a pair of games is out of place");
  }
}

}  // namespace letterpile::server
