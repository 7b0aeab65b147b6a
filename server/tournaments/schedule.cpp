#include "server/tournaments/schedule.hpp"

#include "server/tournaments/running.hpp"

namespace letterpile::server {
namespace {

/// A format in which each pairing plays the same number of pairs.
class EvenSchedule : public Schedule {
 public:
  explicit EvenSchedule(std::uint32_t pairs) : pairs_(pairs) {}

  EntryId opponent(EntryId entry, EntryId index) const final { return index < entry ? index : index + 1; }
  std::uint32_t pairs(PairingId /*pairing*/) const final { return pairs_; }
  std::uint32_t pairs_of(EntryId entry, EntryId entries) const final { return opponent_count(entry, entries) * pairs_; }
  std::uint64_t pairs_in_all(EntryId entries) const final { return entries == 0 ? 0 : pairings(entries) * pairs_; }

 private:
  virtual std::uint64_t pairings(std::uint64_t entries) const = 0;

  std::uint32_t pairs_;
};

class RoundRobin final : public EvenSchedule {
 public:
  using EvenSchedule::EvenSchedule;

  EntryId opponent_count(EntryId /*entry*/, EntryId entries) const override { return entries - 1; }
  bool all_meet() const override { return true; }

 private:
  std::uint64_t pairings(std::uint64_t entries) const override { return entries * (entries - 1) / 2; }
};

class Gauntlet final : public EvenSchedule {
 public:
  using EvenSchedule::EvenSchedule;

  EntryId opponent_count(EntryId entry, EntryId entries) const override { return entry == 0 ? entries - 1 : 1; }

 private:
  std::uint64_t pairings(std::uint64_t entries) const override { return entries - 1; }
};

}  // namespace

void Schedule::number_game(const Running& running, EntryId entry, v1::NextGame& next) const {
  const Scoreboard& scoreboard = running.tournament.scoreboard();
  next.set_game(scoreboard.games_played(entry) + 1);
  if (!has_rounds_left()) next.set_games(scoreboard.games_played(entry) + scoreboard.games_left(entry));
}

std::optional<Time> Schedule::explain_wait(const Running& running, EntryId /*entry*/, v1::NextGame& next) const {
  next.set_wait(!running.tournament.started() && running.rules().wait_for_start() ? v1::WAIT_START : v1::WAIT_PAIRING);
  return std::nullopt;
}

std::unique_ptr<Schedule> round_robin(std::uint32_t pairs) { return std::make_unique<RoundRobin>(pairs); }

std::unique_ptr<Schedule> gauntlet(std::uint32_t pairs) { return std::make_unique<Gauntlet>(pairs); }

}  // namespace letterpile::server
