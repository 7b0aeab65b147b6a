// Test runs: a program that has not been handed in plays a pair, or is marked. Nothing of one is saved. It lives as
// long as its request.
#pragma once

#include <list>

#include "letterpile/v1/test_run.pb.h"
#include "server/ladder/turns.hpp"
#include "server/ladder/workers.hpp"
#include "server/matches/reviews.hpp"

namespace letterpile::server {

class TestRuns {
 public:
  TestRuns(Context& context, Programs& programs, Workers& workers, Reviews& reviews)
      : context_(context), programs_(programs), workers_(workers), reviews_(reviews) {}

  // test_requests.cpp
  Later<v1::TestRun> run(Request request, v1::RunTest order);

  /// A source of work.
  void claim(std::vector<Claim>& claims);
  /// Ends the runs that nobody waits for, and those that no worker can take.
  void tick();
  /// When each run that waits for a slot was asked for.
  std::vector<Date> waiting_since() const;

 private:
  struct Setup {
    SharedDeal deal;
    std::optional<std::uint64_t> seed;  ///< Unless the deal is a match's.
    VersionId opponent = 0;             ///< 0 for marks.
    v1::Job job;
  };
  struct Played {
    v1::TestReport report;
    std::vector<ReplayedGame> games;
  };
  struct Run {
    Request request;
    PlayerId person;
    Setup setup;
    Date asked_at;
    Later<Played> played;
    bool with_worker = false;
    int failures = 0;
  };
  using Runs = std::list<Run>;

  // test_runs.cpp: the way to a worker and back.
  Later<Played> play(const Request& request, Setup setup);
  bool can_take(const Worker& worker, const Setup& setup) const;
  /// Refuses a run that could not start even if the workers were idle.
  Handled require_worker(const Setup& setup) const;
  bool take(Runs::iterator run, Worker& worker);
  Handled take_report(Runs::iterator run, const v1::FinishJob& report);
  MatchRecord new_match(const Run& run, Seat tried_seat) const;
  void end(Runs::iterator run, Refusable<Played> result);

  // test_requests.cpp: what is asked for, and the answer.
  Later<Setup> set_up(Request request, v1::RunTest order);
  Refusable<VersionId> find_opponent(const Player& author, std::string_view name) const;
  /// Whom the author's program met in these games of one match, or what has taken that one's place on the ladder.
  Refusable<VersionId> opponent_in(const Player& author, std::span<const HostedGameRecord> games) const;
  Refusable<VersionId> current_version(const Player& player) const;
  std::string name_of_opponent(const Player& author, VersionId id) const;
  Later<v1::TestGame> show_game(const Request& request, const ReplayedGame& game, Seat tried_seat, VersionId opponent);

  Context& context_;
  Programs& programs_;
  Workers& workers_;
  Reviews& reviews_;
  Runs runs_;  ///< The oldest first.
};

}  // namespace letterpile::server
