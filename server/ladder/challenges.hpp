// Live matches between a challenger and a hosted program. The referee runs them, and a worker plays the program's seat.
#pragma once

#include "server/ladder/workers.hpp"
#include "server/lobby/lobby.hpp"

namespace letterpile::server {

class Challenges {
 public:
  Challenges(Context& context, Programs& programs, Workers& workers, Referee& referee, Lobby& lobby);

  Handled move(const Request& request, const v1::JobMove& move);
  /// A source of work.
  std::optional<Task> next_seat(const Worker& worker);
  /// Calls off the matches that have been without a worker for too long.
  void tick();

 private:
  struct Game {
    HostedGameRecord log;  ///< It says which version plays, and where.
    PlayerId challenger = 0;
    JobId job = 0;
    bool first_turn = true;  ///< Of the job's process.
    int failures = 0;
    Time waiting_since{0};  ///< For a worker.
  };

  Handled admit(const Player& challenger, const Player& hosted);
  void add(const Match& match);
  void send_turn(MatchId id);
  void ended(const MatchRecord& match);
  /// The slots' time that challenges have had beyond their share, in seconds.
  double excess();

  Context& context_;
  Programs& programs_;
  Workers& workers_;
  Referee& referee_;
  std::map<MatchId, Game> games_;
  LeakyBucket slot_time_;
  Time ticked_{0};
};

}  // namespace letterpile::server
