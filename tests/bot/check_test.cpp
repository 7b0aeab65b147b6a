// `letterpile bot --check`, which needs no server.
#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Check : public testing::Test {
 protected:
  Finished check(const std::string& command, const Words& flags = {}) const {
    return run_letterpile(Words{"bot", "--check", "--exec", command} + flags, "",
                          {"XDG_STATE_HOME=" + scratch.path("it's here")});
  }

  static Finished replay(const Finished& report) { return Process({"sh", "-c", lines_of(report.out).back()}).finish(); }

  Scratch scratch;
  Words on_example{"--puzzle", scratch.write("puzzle", example_puzzle), "--games", "2", "--clock", "600"};
};

TEST_F(Check, CountsThePointsGivenAwayAndReplaysTheWorstPosition) {
  const Finished done = check(mock(scratch, "first"), on_example);
  EXPECT_EQ(done.status, 0) << done.err;
  // Perfect play wins by 3 and this loses by 3: A costs 2, and R then costs 4.
  EXPECT_THAT(done.out,
              StartsWith("game 1: lost 1-4 as first on 4 letters, and gave away 6\n"
                         "game 2: lost 1-4 as second on 4 letters, and gave away 0\n\n"
                         "No fault. Points given away against perfect play: 6 (3.0 a game), in 2 of 3 choices.\n"));
  EXPECT_THAT(done.out, HasSubstr("Its worst position was in game 1:\n"
                                  "  <- RE A S 600000\n"
                                  "  -> R\n"
                                  "That leads to a margin of -3, and E to +1.\n"));
  EXPECT_EQ(replay(done).out, "A\nR\n");
  EXPECT_THAT(check(mock(scratch, "first"), on_example + Words{"--json"}).out,
              AllOf(StartsWith(R"({"fault":null,)"), HasSubstr(R"("given_away":6,"choices":3,"mistakes":2,)"),
                    HasSubstr(R"("taken":"R","best":"E","given_away":4})")));
}

TEST_F(Check, ShowsASmallPositionWithItsTreeAndSolveReadsItsFile) {
  const Finished done = check("python3 '" + source_path("bot/examples/greedy.py") + "'", {"--clock", "600"});
  EXPECT_THAT(done.out, testing::ContainsRegex("on which it errs:\n  pile   [A-Z] [A-Z] [A-Z]\n"));
  const Words lines = lines_of(done.out);
  const auto commands = std::ranges::find(lines, "To replay it, and to solve it:");
  ASSERT_NE(commands, lines.end());
  const std::string taken = Process({"sh", "-c", commands[1]}).finish().out.substr(0, 1);
  const Words solved =
      lines_of(Process({"sh", "-c", R"(letterpile() { "$0" "$@"; };)" + commands[2], executable()}).finish().out);
  ASSERT_GT(solved.size(), 4U);
  EXPECT_THAT(done.out, testing::ContainsRegex("It took " + taken + ", .*; " + solved[0][0] + " leads to"));
  EXPECT_NE(taken[0], solved[0][0]);
  EXPECT_THAT(done.out, HasSubstr(solved[1] + "\n" + solved[2] + "\n" + solved[3] + "\n"));
}

TEST_F(Check, SolveTakesTheLastTurnOfAWholeGame) {
  const std::string input = std::string(example_puzzle) + "ASRE - - 600000\nRE A S 600000\n";
  EXPECT_EQ(run_letterpile({"solve"}, input).out, "E 1-0\n");
  EXPECT_EQ(run_letterpile({"solve", "--after", "0"}, input).out, "S 4-1\n");
  EXPECT_EQ(run_letterpile({"solve"}, std::string(example_puzzle) + "AS R E 600000\n").status, 1);
}

TEST_F(Check, FailsAtTheFirstFaultAndReplaysIt) {
  const Finished done = check(mock(scratch, "crash"), on_example);
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, AllOf(HasSubstr("Fault: the program exited with status 3"), HasSubstr("<- ASRE - - 600000\n"),
                              testing::Not(HasSubstr("game 2"))));
  EXPECT_EQ(replay(done).status, 3);
}

TEST_F(Check, AnotherCheckOfTheSameCommandLeavesAReplayAlone) {
  const Finished done = check(mock(scratch, "first"), on_example);
  const Finished other = check(mock(scratch, "first"), {"--games", "2", "--clock", "600"});
  EXPECT_THAT(other.out, HasSubstr("To replay the game"));
  EXPECT_EQ(replay(done).out, "A\nR\n");
}

TEST_F(Check, SuggestsAFlushToASilentProgram) {
  const Finished done = check(mock(scratch, "hang"), {"--clock", "0.2", "--start-time", "0"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("flush the output"));
  EXPECT_THAT(survivors(scratch), testing::IsEmpty());
}

TEST_F(Check, FindsTheExampleInCppPerfectOnOddAndEvenPiles) {
  EXPECT_THAT(
      check(EXAMPLE_MINIMAX, {"--clock", "600"}).out,
      AllOf(HasSubstr("as second on 11 letters"), testing::EndsWith(": 0 (0.0 a game), in 0 of 32 choices.\n")));
}

TEST_F(Check, CountsOnlyWhatItCanSolve) {
  const Finished done = check(mock(scratch, "first"), {"--kind", "contest", "--letters", "36", "--words", "10000",
                                                       "--games", "1", "--clock", "600"});
  EXPECT_THAT(done.out, AllOf(HasSubstr("No fault."), HasSubstr("Too large to solve, and not counted: ")));
}

TEST_F(Check, IsTheOnlyUseThatNeedsNoName) {
  EXPECT_EQ(run_letterpile({"bot", "--exec", "true"}).status, 2);
  EXPECT_EQ(run_letterpile({"bot", "--check"}).status, 2);
  EXPECT_EQ(check("true", {"--level", "easy"}).status, 2);
}

}  // namespace
}  // namespace letterpile::test
