// A tournament in memory, with who is there to play in it and the countdowns before its games.
#pragma once

#include "server/matches/referee.hpp"
#include "server/tournaments/tournament.hpp"

namespace letterpile::server {

struct Attendee {
  Player* player = nullptr;
  ConnectionId connection = 0;  ///< The one that joined. It counts for as long as it is the player's playing one.
  std::uint32_t at_once = 1;
  bool countdown = false;  ///< It asked for countdowns and NextGame events.
  bool idle = false;       ///< It missed a first move, and gets no game until it joins again.
  bool released = false;   ///< It was told that no game is left for it.
  std::string told;        ///< Stands for its last NextGame.
};

struct Running final : TournamentContext {
  struct Countdown {
    Time ends{0};
    std::array<bool, 2> ready{};  ///< By side.
  };

  Running(Context& service, Referee& matches, SavedTournament saved, std::function<void()> advancing);

  TournamentChanges& changes() override { return context.outbox.changes().tournaments; }
  bool present(EntryId entry) const override;
  bool can_begin(EntryId entry) const override;
  /// Whether the player is playing in it, or could be.
  bool available(EntryId entry) const;
  bool is_house(EntryId entry) const { return attendees[entry].player != nullptr && attendees[entry].player->house; }

  EntryId size() const { return tournament.scoreboard().size(); }
  const v1::TournamentRules& rules() const { return tournament.record().rules; }
  bool finished() const { return tournament.record().stage == TournamentStage::finished; }
  bool unstarted() const { return !tournament.started() && !tournament.winding_up(); }
  Time now() const { return context.edge.now(); }
  /// Ends it once its live pairs have.
  void stop();
  EntryId enter(std::string name, PlayerId player);
  /// The entry of a player's present or former name, or of a name that nobody has claimed. In a final it is the
  /// author's name.
  std::optional<EntryId> find(const std::string& name) const;

  Context& context;
  Referee& referee;
  /// Has the director act on a change. A copy is harmless after the tournament has gone.
  const std::function<void()> advance;
  Tournament tournament;
  std::vector<Attendee> attendees{size()};
  std::map<PairId, Countdown> countdowns;
  std::optional<Time> paused_until;  ///< After a deal has failed.
  std::uint64_t failed_deals = 0;
  bool just_loaded = true;
  bool restarted = false;  ///< It was loaded as the server started, and its downtime is still to be excused.
  std::uint64_t times_finished = 0;
  Time last_arrival = now();  ///< Of a player who had not come before.
};

}  // namespace letterpile::server
