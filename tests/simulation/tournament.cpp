#include "tests/simulation/tournament.hpp"

#include "tests/simulation/actor.hpp"
#include "tests/simulation/witness.hpp"

namespace letterpile::simulation {

namespace {

void check_round_robin(server::Store& store, int crowd) {
  const auto standings = store.archive().standings(1);
  std::map<std::pair<std::string, std::string>, server::SharedDeal> deals;
  std::map<std::string, std::uint32_t> wins;
  for (const auto& [game, letters] : store.archive().history({})) {
    if (game.tournament == 0 || game.outcome->reason == v1::END_REASON_ABORTED) continue;
    const std::pair seating(game.players.first.name, game.players.second.name);
    require(deals.emplace(seating, store.archive().match(game.id)->deal).second, "match {} was played twice", game.id);
    if (game.outcome->winner) ++wins[game.players[*game.outcome->winner].name];
  }
  // Games are missing only where a player withdrew or was banned, and then they are that player's forfeits.
  for (const v1::TournamentStanding& line : standings->standings()) {
    const std::string& name = line.player().name();
    std::uint32_t unplayed = 0;
    for (const v1::TournamentStanding& other : standings->standings()) {
      const std::string& opponent = other.player().name();
      if (opponent == name) continue;
      const auto out = deals.find({name, opponent});
      const auto back = deals.find({opponent, name});
      const std::uint32_t missing = (out == deals.end() ? 1 : 0) + (back == deals.end() ? 1 : 0);
      require(missing == 0 || line.withdrawn() || other.withdrawn(), "{} and {} did not play both games", name,
              opponent);
      require(missing > 0 || *out->second == *back->second, "{} and {} played two deals", name, opponent);
      unplayed += missing;
    }
    // One who withdrew later than an opponent keeps the games that the opponent had forfeited.
    const bool right = line.withdrawn() ? line.wins() >= wins[name] && line.wins() <= wins[name] + unplayed
                                        : line.wins() == wins[name] + unplayed;
    require(right && std::cmp_equal(line.wins() + line.draws() + line.losses(), 2 * (crowd - 1)),
            "the standings of {} are wrong", name);
  }
}

void check_draws(server::Store& store, const server::SavedTournament& saved) {
  std::map<server::PlayerId, server::EntryId> entry_of;
  for (const server::EntryRecord& entry : saved.entries) entry_of[entry.who.player] = entry.id;
  std::map<server::PairingId, server::PairingScore> played;
  for (const auto& [game, letters] : store.archive().history({.tournament = 1})) {
    if (game.outcome->reason == v1::END_REASON_ABORTED) continue;
    const auto entry = [&, &players = game.players](Seat seat) { return entry_of.at(players[seat].id); };
    const auto pairing = server::PairingId::of(entry(Seat::first), entry(Seat::second));
    const auto winner = game.outcome->winner;
    ++(winner ? played[pairing].wins.at(entry(*winner) == pairing.earlier ? 0 : 1) : played[pairing].draws);
  }
  std::map<server::PairingId, server::PairingScore> counted;
  for (const server::PairingRecord& pairing : saved.pairings) counted[pairing.id] = pairing.score;
  const bool swiss = saved.record.rules.format() == v1::TOURNAMENT_FORMAT_SWISS;
  for (const auto& [tournament, pairing, meetings, round] : saved.rounds) {
    require(!swiss || round <= saved.record.rules.rounds(), "round {} was drawn", round);
    if (pairing.earlier == pairing.later) continue;
    require(!swiss || meetings == 1, "entries {} and {} met twice", pairing.earlier, pairing.later);
    const server::PairingScore& score = counted[pairing];
    const server::PairingScore& games = played[pairing];
    bool right = score.results() == 2 * meetings && score.draws == games.draws;
    for (const size_t side : {0U, 1U}) {
      right &= score.wins.at(side) >= games.wins.at(side) &&
               score.wins.at(side) <= games.wins.at(side) + score.forfeits.at(1 - side);
    }
    require(right, "the score of entries {} and {} is wrong", pairing.earlier, pairing.later);
    played.erase(pairing);
  }
  require(played.empty(), "a game was played that was never drawn");
  const auto staying = std::ranges::count(saved.entries, false, &server::EntryRecord::withdrawn);
  require(staying < 2 || !saved.rounds.empty(), "nobody was paired");
}

}  // namespace

v1::TournamentFormat format_of_seed(std::uint64_t seed) {
  if (seed % 3 == 0) return v1::TOURNAMENT_FORMAT_ROUND_ROBIN;
  if (seed % 6 == 1) return v1::TOURNAMENT_FORMAT_SWISS;
  return seed % 6 == 4 ? v1::TOURNAMENT_FORMAT_TIMED : v1::TOURNAMENT_FORMAT_UNSPECIFIED;
}

void plan_tournament(server::Store& store, v1::TournamentFormat format, int crowd) {
  server::Batch batch;
  server::TournamentRecord& record = batch.tournaments.tournaments.emplace_back();
  record.id = 1;
  record.stage = server::TournamentStage::closed;
  record.rules.set_format(format);
  record.rules.set_pairs(1);
  record.rules.set_rounds(3);
  record.rules.set_minutes(1);
  record.rules.set_ready_ms(1000);
  record.rules.set_absence_ms(3000);
  record.rules.set_max_matches(3);
  record.rules.mutable_time_control()->set_base_ms(2000);
  ask_for_small_deal(*record.rules.mutable_deal());
  for (int number = 0; number < crowd; ++number) {
    batch.tournaments.entries.push_back({1, static_cast<server::EntryId>(number), {0, Actor::name_of(number)}});
  }
  require(store.commit({&batch, 1}).has_value(), "the tournament cannot be saved");
}

void check_tournament(server::Store& store, int crowd) {
  const auto saved = store.archive().finished_tournament(1);
  require(saved.has_value(), "the tournament never finished");
  saved->record.rules.format() == v1::TOURNAMENT_FORMAT_ROUND_ROBIN ? check_round_robin(store, crowd)
                                                                    : check_draws(store, *saved);
}

}  // namespace letterpile::simulation
