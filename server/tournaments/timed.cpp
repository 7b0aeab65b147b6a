#include "server/tournaments/timed.hpp"

#include <algorithm>
#include <cmath>

#include "server/tournaments/rounds.hpp"

namespace letterpile::server {
namespace {

class Timed final : public Rounds {
 public:
  using Rounds::Rounds;

  void describe(const Running& running, v1::Tournament& view) const override {
    const Tournament& tournament = running.tournament;
    if (!tournament.started() || tournament.over()) return;
    view.set_seconds_left(tournament.has_rounds_left() ? seconds_left(running) : 0);
  }

 private:
  static std::uint32_t seconds_left(const Running& running) {
    const Date end = running.tournament.record().started_at + 60 * running.rules().minutes();
    return end - std::min(running.context.edge.date(), end);
  }

  bool is_ready_to_start(const Running& /*running*/, const Field& field) override { return field.quorum; }

  void pair_players(Running& running, const Field& field) override {
    Tournament& tournament = running.tournament;
    if ((field.all.size() < 2 && !field.open) || seconds_left(running) == 0) return tournament.end_rounds();
    std::vector<TimedPlayer> free;
    for (const EntryId entry : field.all) {
      if (!running.can_begin(entry) || tournament.is_busy(entry) || tournament.meeting(entry)) {
        free_since_.erase(entry);
        continue;
      }
      const Time since = free_since_.try_emplace(entry, running.now()).first->second;
      free.push_back({entry, tournament.scoreboard().points(entry), running.now() - since,
                      field.there.size() > 2 ? last_opponent(entry) : std::nullopt,
                      running.is_house(entry) && !field.house_only});
    }
    const std::vector<PairingId> pairings = pair_timed(std::move(free));
    for (const PairingId pairing : pairings) {
      for (const size_t side : {0U, 1U}) free_since_.erase(pairing.side(side));
    }
    add_round(tournament, pairings);
  }

  std::map<EntryId, Time> free_since_;
};

}  // namespace

std::unique_ptr<Schedule> timed_schedule(const SavedTournament& saved) { return std::make_unique<Timed>(saved); }

std::vector<PairingId> pair_timed(std::vector<TimedPlayer> players) {
  std::ranges::stable_sort(players, {},
                           [](const TimedPlayer& player) { return std::pair(player.stand_in, -player.waited); });
  std::vector<PairingId> pairings;
  for (auto seeker = players.begin(); seeker != players.end() && !seeker->stand_in; ++seeker) {
    const auto is_rematch = [&](const TimedPlayer& other) {
      return seeker->avoids == other.entry && other.avoids == seeker->entry;
    };
    const auto best = std::ranges::min_element(seeker + 1, players.end(), {}, [&](const TimedPlayer& other) {
      return std::pair(is_rematch(other), std::abs(other.points - seeker->points));
    });
    if (best == players.end() || (is_rematch(*best) && best->waited < timed_rematch_wait)) continue;
    pairings.push_back(PairingId::of(seeker->entry, best->entry));
    players.erase(best);
  }
  return pairings;
}

}  // namespace letterpile::server
