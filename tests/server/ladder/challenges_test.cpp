// People and their own bots against hosted programs.
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

class HostedChallenge : public LadderTest {
 protected:
  HostedChallenge() {
    enter("ann", "first");
    north = join("north");
  }

  static std::string challenge(const std::string& terms = "") {
    return fmt::format(R"(challenge {{ opponent: "ann@ladder" seat: SEAT_FIRST {} {} }})", example_deal, terms);
  }

  /// North challenges and takes S, in match 1. Gives the job, which runs beside the ladder's pair.
  std::uint64_t open_game(const std::string& clock = "base_ms: 10000") {
    inbox[worker].clear();
    EXPECT_TRUE(ask(north, challenge("time_control { " + clock + " }")).has_offer());
    EXPECT_THAT(events(north), ElementsAre("offer_closed", "match", "your_turn"));
    play("S");
    const v1::Job job = next_job(worker).value();
    EXPECT_EQ(job.seat().seat(), v1::SEAT_SECOND);
    return job.job_id();
  }

  v1::ServerMessage answer(std::uint64_t job, int ply, const std::string& turn) {
    return ask(worker, fmt::format("job_move {{ job_id: {} ply: {} turn {{ {} }} }}", job, ply, turn));
  }
};

TEST_F(HostedChallenge, IsPlayedOnReportedTimeAndNeverCounts) {
  const v1::Job pair = next_job(worker).value();
  const std::uint64_t job = open_game();
  EXPECT_EQ(inbox[worker].back().job_turn().moves(), "S");
  pass(3min);
  EXPECT_EQ(refusal(north, move(1, "A")), v1::ERROR_CODE_NOT_YOUR_TURN);
  ASSERT_TRUE(answer(job, 1, R"(letter: "A" cpu_ms: 1500 errors: "hm")").has_ok());
  EXPECT_EQ(answer(job, 1, R"(letter: "A")").error().code(), v1::ERROR_CODE_STALE_MOVE);
  offer(worker, 0);
  finish(worker, result_of(worker, pair));
  play("E", 2);
  EXPECT_EQ(inbox[worker].back().job_turn().clock_ms(), 9500U);
  ASSERT_TRUE(answer(job, 3, R"(letter: "R" cpu_ms: 500)").has_ok());
  EXPECT_EQ(match().outcome().winner(), v1::SEAT_FIRST);
  EXPECT_EQ(match().second().clock_ms(), 9000U);
  EXPECT_EQ(ladder().games(), 2U);
  EXPECT_EQ(ask(author("ann"), "get_game_log { match_id: 1 }").game_log().turns(0).errors(), "hm");
  EXPECT_EQ(refusal(north, "get_game_log { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(HostedChallenge, IsLostByAFault) {
  answer(open_game(), 1, R"(fault: "it used more than 256 MB")");
  EXPECT_EQ(match().outcome().reason(), v1::END_REASON_FORFEITED);
  EXPECT_EQ(match().outcome().detail(), "it used more than 256 MB");
}

TEST_F(HostedChallenge, IsRefusedWithoutAWorker) {
  leave(worker);
  EXPECT_THAT(ask(north, challenge()).error().message(), HasSubstr("no worker"));
}

TEST_F(HostedChallenge, MustBeTimedAndUnrated) {
  EXPECT_THAT(ask(north, challenge("time_control {}")).error().message(), HasSubstr("needs a clock"));
  EXPECT_THAT(ask(north, challenge("time_control { base_ms: 3600000 }")).error().message(), HasSubstr("at most"));
  EXPECT_THAT(ask(north, R"(challenge { opponent: "ann@ladder" rated: true })").error().message(), HasSubstr("rated"));
  ask(author("ann"), "choose_version {}");
  EXPECT_EQ(refusal(north, challenge()), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(HostedChallenge, IsOneOfTwoForEachSlot) {
  EXPECT_TRUE(ask(north, challenge()).has_offer());
  EXPECT_THAT(ask(north, challenge()).error().message(), HasSubstr("already play"));
  EXPECT_TRUE(ask(join("south"), challenge()).has_offer());
  EXPECT_THAT(ask(join("east"), challenge()).error().message(), HasSubstr("as many challenges as they can"));
}

TEST_F(HostedChallenge, GoesOnWithAnotherWorkerAndAfterARestart) {
  open_game();
  leave(worker);
  worker = add_worker();
  EXPECT_EQ(inbox[worker].back().job_turn().moves(), "S");
  restart();
  north = join("north");
  worker = add_worker();
  ASSERT_TRUE(answer(next_job(worker).value().job_id(), 1, R"(letter: "A")").has_ok());
  EXPECT_EQ(match().moves(), "SA");
}

TEST_F(HostedChallenge, IsCalledOffWhenNoWorkerComesBack) {
  open_game();
  leave(worker);
  pass(options.limits.grace_time);
  EXPECT_EQ(match().outcome().reason(), v1::END_REASON_ABORTED);
}

TEST_F(HostedChallenge, KeepsItsProgramWhileOthersAreBuilt) {
  const v1::Job pair = next_job(worker).value();
  const std::uint64_t job = open_game();
  const ConnectionId bob = author("bob");
  for (int number = 0; number < 30; ++number) ask(bob, submission(fmt::format("sleeper {}", number)));
  finish(worker, result_of(worker, pair));
  EXPECT_THAT(events(worker), ElementsAre("job_turn"));
  ASSERT_TRUE(answer(job, 1, R"(letter: "A")").has_ok());
  EXPECT_TRUE(next_job(worker).value().has_build());
  play("E", 2);
  EXPECT_TRUE(answer(job, 3, R"(letter: "R")").has_ok());
  EXPECT_EQ(match(1).outcome().reason(), v1::END_REASON_FINISHED);
}

TEST_F(HostedChallenge, HoldsNoSlotWhileItsPersonThinks) {
  enter("bob", "second");
  const v1::Job pair = next_job(worker).value();
  answer(open_game("base_ms: 600000 increment_ms: 10000"), 1, R"(letter: "A")");
  ask(host(), "freeze_ladder {}");
  ask(host(), "start_final {}");
  finish(worker, result_of(worker, pair));
  work(worker, 10);
  EXPECT_EQ(ask(north, "get_final {}").final_standings().tournament().state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_FALSE(match(1).has_outcome());
}

}  // namespace
}  // namespace letterpile::test
