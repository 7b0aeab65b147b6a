// Live matches between a challenger and a hosted program. The referee runs them, and a worker plays the program's seat.
// The program's time comes out of the challenger's share, so that nobody can use up another's.
#pragma once

#include "server/ladder/workers.hpp"
#include "server/lobby/lobby.hpp"

namespace letterpile::server {

class Challenges {
 public:
  Challenges(Context& context, Programs& programs, Workers& workers, Referee& referee, Lobby& lobby);

  Handled move(const Request& request, const v1::JobMove& move);
  /// A source of work: the programs' moves.
  void claim(std::vector<Claim>& claims);
  /// Calls off the matches that have been without a worker for too long.
  void tick();

 private:
  struct Game {
    HostedGameRecord log;     ///< It says which version plays, and where.
    PlayerId challenger = 0;  ///< As a person.
    JobId job = 0;
    bool thinking = false;   ///< The program's turn has a slot.
    bool first_turn = true;  ///< Of the job's process.
    int failures = 0;
    Time last_served{0};  ///< When a worker that can run the program was last there.
  };

  Handled admit(const Player& challenger, const Player& hosted);
  /// How many matches the workers that can run the version may hold.
  size_t seats_for(VersionId version) const;
  void add(const Match& match);
  bool take_turn(MatchId id, Worker& worker);
  Task seat_task(MatchId id);
  void send_turn(MatchId id);
  void ended(const MatchRecord& match);

  Context& context_;
  Programs& programs_;
  Workers& workers_;
  Referee& referee_;
  std::map<MatchId, Game> games_;
};

}  // namespace letterpile::server
