#include "server/tournaments/schedule.hpp"

#include "server/tournaments/running.hpp"

namespace letterpile::server {
namespace {

/// A format in which each pairing plays the same number of pairs: everyone meets everyone, or only entry 0.
class EvenSchedule final : public Schedule {
 public:
  EvenSchedule(std::uint32_t pairs, bool all_meet) : pairs_(pairs), all_meet_(all_meet) {}

  EntryId opponent_count(EntryId entry, EntryId entries) const override {
    return all_meet_ || entry == 0 ? entries - 1 : 1;
  }
  EntryId opponent(EntryId entry, EntryId index) const override { return index < entry ? index : index + 1; }
  std::uint32_t pairs(PairingId /*pairing*/) const override { return pairs_; }
  std::uint32_t pairs_of(EntryId entry, EntryId entries) const override {
    return opponent_count(entry, entries) * pairs_;
  }
  std::uint64_t pairs_in_all(EntryId entries) const override {
    const std::uint64_t others = std::max(entries, 1U) - 1;
    return (all_meet_ ? entries * others / 2 : others) * pairs_;
  }
  bool all_meet() const override { return all_meet_; }

 private:
  std::uint32_t pairs_;
  bool all_meet_;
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

std::unique_ptr<Schedule> round_robin(std::uint32_t pairs) { return std::make_unique<EvenSchedule>(pairs, true); }

std::unique_ptr<Schedule> gauntlet(std::uint32_t pairs) { return std::make_unique<EvenSchedule>(pairs, false); }

}  // namespace letterpile::server
