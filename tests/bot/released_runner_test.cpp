// The runner that people downloaded from each release, unchanged, against today's server.
#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

class ReleasedRunner : public Connected {
 protected:
  ReleasedRunner() { front = {"python3", "-I", source_path("tests/released/" + GetParam() + "/runner.py")}; }

  Process play(const Words& flags) const { return start(mock(scratch, "first"), flags); }

  static void expect_finished_games(const Finished& done, size_t count) {
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(lines_of(done.out), testing::SizeIs(count));
    EXPECT_THAT(lines_of(done.out), testing::Each(testing::EndsWith(" finished")));
  }
};

INSTANTIATE_TEST_SUITE_P(, ReleasedRunner, testing::Values("0.1.0", "0.2.0", "0.3.0"));

TEST_P(ReleasedRunner, PlaysItsOwnDealAcrossARestart) {
  Process bot = challenge("gated", {"--trace"});
  bot.await_log("!! waiting");
  served.restart();
  scratch.write("gate", "");
  EXPECT_EQ(bot.finish().out, "match 1 mine house-perfect 1-4 house-perfect finished\n");
}

TEST_P(ReleasedRunner, AcceptsAChallengeAndFetchesALargeDictionary) {
  Process bot = play({"--games", "1"});
  bot.await_log("connected");
  const Finished other = served.run(
      {"bot", "--name", "other", "--level", "random", "--challenge", "mine", "--kind", "contest", "--words", "10000"});
  expect_finished_games(other, 1);
  EXPECT_EQ(bot.finish().out, other.out);
  EXPECT_THAT(lines_of(text_of(scratch.path("deal"))), testing::SizeIs(2 + 10'000));
}

TEST_P(ReleasedRunner, SeeksARatedMatch) {
  Process bot = play({"--seek", "--games", "1"});
  const Finished other = served.run({"bot", "--name", "other", "--seek", "--games", "1"});
  expect_finished_games(other, 1);
  EXPECT_EQ(bot.finish().out, other.out);
  EXPECT_THAT(served.run({"leaderboard"}).out, testing::HasSubstr(" mine "));
}

TEST_P(ReleasedRunner, PlaysATournamentToItsEnd) {
  ASSERT_EQ(served.run({"tournament", "create", "--players", "mine,house-easy", "--pairs", "2"}).status, 0);
  expect_finished_games(play({"--tournament", "1"}).finish(), 4);
}

TEST_P(ReleasedRunner, ShowsARefusal) {
  const Finished done = play({"--challenge", "nobody"}).finish();
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, testing::HasSubstr("nobody on this server is called 'nobody'"));
}

}  // namespace
}  // namespace letterpile::test
