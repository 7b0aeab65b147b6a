// Test runs: what they play, what they show, and that nothing of them counts.
#include <gmock/gmock.h>

#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class TestRuns : public LadderTest {
 protected:
  static std::string order(const std::string& script, const std::string& terms = "") {
    return fmt::format(R"(run_test {{ program {{ files {{ path: "bot.txt" content: "{}" }} }} {} }})", script, terms);
  }

  std::uint32_t start(ConnectionId connection, const std::string& script, const std::string& terms = "") {
    const std::uint32_t id = send(connection, order(script, terms));
    settle();
    return id;
  }

  std::optional<v1::ServerMessage> reply_to(ConnectionId connection, std::uint32_t id) {
    const auto found = std::ranges::find(inbox[connection], id, &v1::ServerMessage::id);
    return found == inbox[connection].end() ? std::nullopt : std::optional(*found);
  }

  /// Has `worker` do jobs until the run has its reply.
  v1::ServerMessage run(const std::string& name, const std::string& script, const std::string& terms = "") {
    const ConnectionId connection = author(name);
    const std::uint32_t id = start(connection, script, terms);
    while (!reply_to(connection, id)) {
      const v1::Job job = work(worker, 1).at(0);
      if (job.has_test()) last_job = job;
    }
    leave(connection);
    return reply_to(connection, id).value();
  }

  v1::Job last_job;
};

TEST_F(TestRuns, PlayAPairAndLeaveNothingBehind) {
  options.ladder->letters = 30;
  worker = add_worker();
  const v1::TestRun result = run("ada", "second").test_run();
  ASSERT_EQ(result.games_size(), 2);
  EXPECT_EQ(result.fault(), "");
  EXPECT_EQ(result.opponent(), "medium@anchor");
  EXPECT_EQ(result.games(0).match().first().player().name(), "ada@test");
  EXPECT_EQ(result.games(1).match().second().player().name(), "ada@test");
  EXPECT_EQ(result.games(1).match().your_seat(), v1::SEAT_SECOND);
  const auto margin = [&](int game) {
    const v1::Outcome& outcome = result.games(game).summary().outcome();
    return outcome.first().score() - outcome.second().score();
  };
  EXPECT_EQ(result.pair().margin(), margin(0) - margin(1));
  EXPECT_EQ(result.pair().points(), margin(0) > margin(1) ? 1 : 0);
  EXPECT_THAT(result.verdict(), HasSubstr(fmt::format("seed {}", result.seed())));

  const v1::TestGame& game = result.games(1);
  ASSERT_EQ(game.log().turns_size(), 15);
  EXPECT_EQ(game.log().turns(0).ply(), 1U);
  EXPECT_EQ(game.log().turns(0).errors(), "second thinks\n");
  EXPECT_EQ(game.analysis().plies_size(), 30);
  EXPECT_THAT(game.text(), HasSubstr("in 7 ms\n    second thinks\n"));
  EXPECT_THAT(game.text(), HasSubstr(" was better by "));

  EXPECT_TRUE(stored_games().empty());
  EXPECT_TRUE(ask(author("ada"), "list_versions {}").versions().versions().empty());
  EXPECT_EQ(ladder().games(), 0U);
  EXPECT_EQ(last_job.deal().dictionary_hash(), "");
  EXPECT_EQ(last_job.deal().words_size(), 3000);
}

TEST_F(TestRuns, ASeedGivesItsDealAgainAndNoSeedANewOne) {
  worker = add_worker();
  const v1::TestRun first = run("ada", "first").test_run();
  const v1::Job job = last_job;
  EXPECT_NE(run("ada", "first").test_run().seed(), first.seed());
  run("ada", "second", fmt::format("seed: {}", first.seed()));
  EXPECT_EQ(last_job.deal().SerializeAsString(), job.deal().SerializeAsString());
  EXPECT_EQ(last_job.test().opponent().anchor().seed(), job.test().opponent().anchor().seed());
}

TEST_F(TestRuns, NameTheFirstFault) {
  worker = add_worker();
  EXPECT_EQ(run("ada", "crash").test_run().fault(), "in its turn 2 as the first seat, the program ended with status 1");
  EXPECT_THAT(run("ada", "slow").test_run().fault(), HasSubstr("ran out of time"));
  const v1::TestRun broken = run("ada", "broken").test_run();
  EXPECT_EQ(broken.fault(), "the program could not be built");
  EXPECT_THAT(broken.build_log(), HasSubstr("it is broken"));
  EXPECT_EQ(broken.games_size(), 0);
}

TEST_F(TestRuns, MeetAnAnchorACurrentVersionOrOneOfTheAuthorsOwn) {
  enter("ada", "second");
  enter("ada", "first");
  enter("bob", "first of bob");
  enter("bob", "crash");
  const auto opponent = [&](const std::string& name) {
    const v1::ServerMessage reply = run("ada", "third", fmt::format(R"(opponent: "{}")", name));
    return reply.has_test_run() ? reply.test_run().opponent() : reply.error().message();
  };
  EXPECT_EQ(opponent("Hard"), "hard@anchor");
  EXPECT_EQ(opponent("deep@anchor"), "deep@anchor");
  EXPECT_EQ(opponent("ada"), "ada:2");
  EXPECT_EQ(opponent("ada:1"), "ada:1");
  EXPECT_EQ(script_of(worker, last_job.test().opponent().program()), "second");
  EXPECT_EQ(opponent("BOB@ladder"), "bob@ladder");
  EXPECT_THAT(opponent("bob:1"), HasSubstr("only a version of your own"));
  for (const char* name : {"ada:3", "ada:0", "ada:", "ada:x"})
    EXPECT_THAT(opponent(name), HasSubstr("no accepted version"));
  for (const char* name : {"cat", "bob@anchor", "hard@ladder", "@"})
    EXPECT_THAT(opponent(name), HasSubstr("anchors: random"));

  // An opponent's fault is not the program's, and its standard error is its author's alone.
  const v1::TestRun won = run("ada", "third", R"(opponent: "bob")").test_run();
  EXPECT_EQ(won.fault(), "");
  EXPECT_EQ(won.pair().points(), 1);
  EXPECT_EQ(won.games(0).log().second_version(), 2U);
  EXPECT_THAT(won.DebugString(), Not(HasSubstr("crash thinks")));

  ask(author("bob"), "choose_version {}");
  EXPECT_THAT(opponent("bob"), HasSubstr("no version on the ladder"));
}

TEST_F(TestRuns, PlayAFinishedMatchAgainWithItsOpponent) {
  enter("ada", "crash");
  work(worker, 1);
  const v1::Match lost = match(1);
  const bool first = lost.first().player().name() == "ada@ladder";
  const v1::TestRun again = run("ada", "first", "match_id: 1").test_run();
  EXPECT_EQ(again.opponent(), (first ? lost.second() : lost.first()).player().name());
  EXPECT_EQ(last_job.deal().SerializeAsString(), lost.deal().SerializeAsString());
  EXPECT_FALSE(again.has_seed());
  EXPECT_EQ(run("bob", "first", "match_id: 1").test_run().opponent(), "medium@anchor");
  EXPECT_EQ(run("ada", "first", "match_id: 99999").error().code(), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(TestRuns, RefuseTheDealOfALiveMatch) {
  worker = add_worker();
  begin_example();
  EXPECT_EQ(run("ada", "first", "match_id: 1").error().code(), v1::ERROR_CODE_FORBIDDEN);
  play("SRAE");
  EXPECT_EQ(run("ada", "first", "match_id: 1").test_run().games(0).match().deal().pile(), "ASRE");
}

TEST_F(TestRuns, AreRefusedOnceNoWorkerCouldRunThem) {
  const ConnectionId ada = author("ada");
  EXPECT_THAT(ask(ada, order("first")).error().message(), HasSubstr("no worker"));
  worker = add_worker();
  const std::uint32_t id = start(ada, "first");
  leave(worker);
  pass(1s);
  EXPECT_EQ(reply_to(ada, id).value().error().code(), v1::ERROR_CODE_OFFLINE);
}

TEST_F(TestRuns, GoToAnotherWorkerIfTheirsLeavesOrLacksTheLanguage) {
  const ConnectionId ada = author("ada");
  const ConnectionId lost = add_worker();
  const std::uint32_t id = start(ada, "first");
  const ConnectionId unfit = add_worker(1, {"other"});
  leave(lost);
  worker = add_worker();
  v1::FinishJob report;
  report.set_job_id(next_job(unfit).value().job_id());
  report.mutable_test()->mutable_build()->set_language("script");
  report.mutable_test()->mutable_build()->set_language_missing(true);
  EXPECT_TRUE(finish(unfit, report).has_ok());
  EXPECT_FALSE(next_job(unfit));
  work(worker);
  EXPECT_EQ(reply_to(ada, id).value().test_run().games_size(), 2);
}

TEST_F(TestRuns, EndAfterThreeFailuresAndBlameNoOpponent) {
  enter("bob", "first");
  work(worker);
  const ConnectionId ada = author("ada");
  const std::uint32_t id = start(ada, "first", R"(opponent: "bob")");
  for (int count = 0; count < 3; ++count) {
    v1::FinishJob report = result_of(worker, next_job(worker).value());
    report.mutable_test()->mutable_pair()->mutable_games(0)->mutable_turns(0)->set_letter("?");
    EXPECT_EQ(finish(worker, report).error().code(), v1::ERROR_CODE_INVALID);
  }
  EXPECT_THAT(reply_to(ada, id).value().error().message(), HasSubstr("through no fault of yours"));
  EXPECT_EQ(ladder().entries(0).trouble(), "");
}

TEST_F(TestRuns, FreeTheirSlotWhenTheirAuthorLeaves) {
  worker = add_worker();
  const ConnectionId ada = author("ada");
  for (int count = 0; count < 3; ++count) start(ada, "first");
  EXPECT_EQ(ask(author("ada"), order("first")).error().code(), v1::ERROR_CODE_LIMIT);
  EXPECT_EQ(ladder().busy_slots(), 1U);
  leave(ada);
  pass(1s);
  EXPECT_EQ(ladder().busy_slots(), 0U);
  EXPECT_FALSE(next_job(worker));
  EXPECT_TRUE(run("ada", "first").has_test_run());
}

TEST_F(TestRuns, EndWhenTheirOpponentIsBanned) {
  enter("bob", "first");
  work(worker);
  const ConnectionId ada = author("ada");
  const std::uint32_t id = start(ada, "first", R"(opponent: "bob")");
  ask(host(), R"(set_ban { name: "bob" banned: true })");
  pass(1s);
  EXPECT_EQ(reply_to(ada, id).value().error().code(), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(TestRuns, ComeOutOfTheirAuthorsShare) {
  enter("bob", "first");
  const ConnectionId eve = author("eve");
  start(eve, "first", R"(opponent: "bob")");
  // Each job takes ten seconds, and one author always has another test run waiting.
  int tests = 0;
  for (int count = 0; count < 20; ++count) {
    const v1::Job job = next_job(worker).value();
    if (job.has_test()) ++tests, start(eve, "first", R"(opponent: "bob")");
    pass(10s);
    finish(worker, result_of(worker, job));
  }
  EXPECT_GE(tests, 9);
  EXPECT_LE(tests, 12);
}

}  // namespace
}  // namespace letterpile::test
