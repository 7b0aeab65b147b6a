// Programs, good and bad, under `letterpile bot --exec` and under the runner.
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class Program : public Connected {
 protected:
  /// Gives the reason, as the server has stored it.
  std::string forfeit(const std::string& behaviour, const Words& flags = {}) const {
    SCOPED_TRACE(behaviour);
    const Finished done = challenge(behaviour, flags).finish();
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.out, EndsWith(" house-perfect forfeited\n")) << done.err;
    EXPECT_THAT(survivors(scratch), IsEmpty());
    return lines_of(done.err).back();
  }

  Words logs() const {
    Words paths;
    for (const auto& entry : std::filesystem::directory_iterator(log_folder)) paths.push_back(entry.path());
    std::ranges::sort(paths);
    return paths;
  }

  std::string log_folder = scratch.path("state/letterpile/programs");
};

INSTANTIATE_TEST_SUITE_P(, Program, testing::Values("executable", "runner"),
                         [](const auto& each) { return each.param; });

TEST_P(Program, GetsTheDealAndEachTurnInLines) {
  const Finished done = challenge("chatty", {"--games", "2", "--trace", "--clock", "none"}).finish();
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(done.out,
            "match 1 mine house-perfect 1-4 house-perfect finished\n"
            "match 2 house-perfect mine 4-1 house-perfect finished\n");
  EXPECT_EQ(text_of(scratch.path("deal")), example_puzzle);
  Words talk;
  for (const std::string& line : lines_of(done.err)) {
    if (line.starts_with("match 2 <-") || line.starts_with("match 2 ->")) talk.push_back(line.substr(8));
  }
  EXPECT_THAT(talk, ElementsAre("<- 4 4", "<- A S R E", "<- SA 2", "<- SE 4", "<- RE 1", "<- A 1",
                                "<- ARE - S 2147483647", "-> A", "<- R A SE 2147483647", "-> R"));
  EXPECT_THAT(done.err, AllOf(HasSubstr("match 2 !! hello \\x1b[31m\n"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(done.err, AllOf(HasSubstr("match 1 -- "), HasSubstr("match 2 -- ")));
  ASSERT_THAT(logs(), ElementsAre(EndsWith("-mine-match-1.log"), EndsWith("-mine-match-2.log")));
  EXPECT_THAT(text_of(logs()[1]), StartsWith("hello \x1b[31m\n"));
}

TEST_P(Program, CanBeFedARealMatchAgainAsItSawIt) {
  const std::string seen = scratch.path("seen");
  start("tee '" + seen + "' | " + mock(scratch, "first"), {"--challenge", "house-easy", "--clock", "60+0.25"}).finish();
  EXPECT_THAT(text_of(seen), HasSubstr(" 61000\n"));
  EXPECT_EQ(served.run({"replay", "--match", "1", "--as", "mine"}).out, text_of(seen));
  EXPECT_EQ(run_letterpile({"replay", "--as", "first"}, served.run({"history", "--export", "1"}).out).out,
            text_of(seen));
}

TEST_P(Program, MayAnswerInLowerCaseWithSpacesBlankLinesAndCrlf) {
  EXPECT_EQ(challenge("untidy").finish().out, "match 1 mine house-perfect 1-4 house-perfect finished\n");
}

TEST_P(Program, GetsADealLargerThanAPipeOrAMessageOfWords) {
  const Words deal{"--kind", "contest", "--seed", "5", "--words", "10000"};
  const Finished done = start(mock(scratch, "first"), deal + Words{"--challenge", "house-random"}).finish();
  EXPECT_THAT(done.out, EndsWith(" finished\n")) << done.err;
  const std::string expected = run_letterpile(Words{"deal"} + deal).out;
  EXPECT_GT(expected.size(), 65536U);
  EXPECT_TRUE(text_of(scratch.path("deal")) == expected);
}

TEST_P(Program, ThatCrashesForfeitsWithItsLastWords) {
  EXPECT_EQ(forfeit("crash"),
            "match 1: the program exited with status 3 before the match was over; its standard error ends in 'out of "
            "cheese'");
  EXPECT_THAT(forfeit("signalled"), HasSubstr("was killed by signal 10"));
  EXPECT_THAT(start("no-such-program", {"--challenge", "house-easy"}).finish().err,
              AllOf(HasSubstr("status 127"), HasSubstr("no-such-program"), HasSubstr("standard error is in /")));
}

TEST_P(Program, ThatAnswersNonsenseForfeitsWithWhatItSent) {
  EXPECT_EQ(forfeit("nonsense"), "match 1: the program answered 'I pass\\x1b[2J\\xff', but must take A or S");
  EXPECT_EQ(forfeit("third_letter"), "match 2: the program answered 'R', but must take A or S");
  EXPECT_THAT(forfeit("twice"), HasSubstr("'thinking'"));
  EXPECT_THAT(forfeit("blurt"), HasSubstr("wrote 'A' before it had read a turn's line"));
}

TEST_P(Program, ThatIsSilentForfeitsWithAdviceToFlush) {
  // What the sentence says depends on how far the program has come, so a slow machine gets longer.
  const auto expect = [&](const std::string& behaviour, const char* flag, const std::string& words) {
    std::string reason;
    for (const char* time : {"0.3", "3", "30"}) {
      const Words untimed = std::string(flag) == "--clock" ? Words{} : Words{"--clock", "none"};
      reason = forfeit(behaviour, untimed + Words{flag, time, "--start-time", "0"});
      if (reason.find(words + " in " + time + " s;") != std::string::npos) break;
    }
    EXPECT_THAT(reason, AllOf(HasSubstr(words), EndsWith("flush the output")));
  };
  expect("hang", "--clock", "gave no answer");
  expect("hang", "--untimed-limit", "gave no answer");
  expect("deaf", "--clock", "did not read its input");
  expect("no_newline", "--clock", "wrote 'A' but no newline");
}

TEST_P(Program, ThatHasAnsweredAndThenTakesTooLongIsToldThatItRanOutOfTime) {
  EXPECT_EQ(forfeit("hang_later", {"--clock", "0.3", "--start-time", "100"}),
            "match 1: the program ran out of time: it had 0.3 s for this move");
}

TEST_P(Program, PlaysFewerMatchesAtOnceWhereOpenFilesAreFew) {
  front = Words{"sh", "-c", R"(ulimit -n 64 && exec "$@")", "sh"} + front;
  const Finished done = challenge("first", {"--games", "20", "--max-matches", "20"}).finish();
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(lines_of(done.out), AllOf(testing::SizeIs(20), testing::Each(EndsWith(" finished"))));
  EXPECT_THAT(done.err, HasSubstr("the limit on open files (ulimit -n) allows only "));
}

TEST_P(Program, ThatThisMachineCannotStartLosesNothing) {
#ifdef __SANITIZE_ADDRESS__
  if (GetParam() == "executable") GTEST_SKIP() << "UBSan needs a pipe to check a type, and cannot make one here";
#endif
  Process bot = start(mock(scratch, "first"), {});
  bot.await_log("connected");
  rlimit usual{};
  ASSERT_EQ(prlimit(bot.pid(), RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none{3, usual.rlim_max};
  ASSERT_EQ(prlimit(bot.pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  Process other = served.start({"bot", "--name", "other", "--challenge", "mine"});
  EXPECT_EQ(bot.await_log("cannot start"),
            "match 1: this machine cannot start a program: Too many open files; trying again");
  ASSERT_EQ(prlimit(bot.pid(), RLIMIT_NOFILE, &usual, nullptr), 0);
  EXPECT_THAT(other.finish().out, EndsWith(" finished\n"));
  EXPECT_EQ(bot.finish().status, 1);
}

TEST_P(Program, ThatNeverReadsALargeDealForfeits) {
  const Words flags{"--kind", "contest", "--words", "10000", "--clock", "0.2", "--start-time", "0"};
  const Finished done = start(mock(scratch, "deaf"), flags + Words{"--challenge", "house-random"}).finish();
  EXPECT_THAT(done.err, HasSubstr("the program did not read its input in 0.2 s"));
  EXPECT_THAT(done.out, EndsWith(" house-random forfeited\n"));
}

TEST_P(Program, IsGivenUpWithinTheServersTimeForAFirstMove) {
  served.flags = served.flags + Words{"--first-move-time", "0.3", "--practice-grace-time", "0.3"};
  served.restart();
  EXPECT_THAT(forfeit("deaf", {"--clock", "3600"}), HasSubstr("did not read its input in 0."));
}

TEST_P(Program, ThatFloodsForfeitsAndItsLogIsCapped) {
  EXPECT_EQ(forfeit("flood"), "match 1: the program flooded its output with '" + std::string(40, 'x') + "...'");
  EXPECT_EQ(forfeit("flood_blank"), "match 2: the program flooded its output with blank lines");
  EXPECT_THAT(forfeit("flood_errors"), HasSubstr("flooded its standard error with over 4 MB, ending in 't"));
  const std::string log = text_of(logs().back());
  EXPECT_THAT(log.size(), AllOf(testing::Gt(260U << 10), testing::Lt(261U << 10)));
  EXPECT_TRUE(log.starts_with("trouble\n") && log.find(" bytes left out]\n") != std::string::npos);
}

TEST_P(Program, LogsAreBoundedInNumberAndOtherFilesStay) {
  std::filesystem::create_directories(log_folder);
  for (int old = 100; old < 350; ++old) std::ofstream(log_folder + "/20200101-000" + std::to_string(old) + "-a.log");
  std::ofstream(log_folder + "/0-notes.log") << "mine";
  challenge("chatty").finish();
  const Words kept = logs();
  ASSERT_EQ(kept.size(), 201U);
  EXPECT_THAT(kept[0], EndsWith("0-notes.log"));
  EXPECT_THAT(kept[1], EndsWith("000151-a.log"));
  EXPECT_THAT(kept.back(), EndsWith("-mine-match-1.log"));
}

TEST_P(Program, PlaysOnWhereNoLogCanBeKept) {
  scratch.write("state", "a file in the directory's place");
  const Finished done = challenge("chatty").finish();
  EXPECT_THAT(done.err, HasSubstr("match 1: standard error is not kept: "));
  EXPECT_THAT(done.out, EndsWith(" finished\n"));
}

TEST_P(Program, ThatHangsHoldsNoOtherMatchUp) {
  const std::string first_hangs = "mkdir '" + scratch.path("once") + "' 2>/dev/null && " + mock(scratch, "deaf") + "; ";
  Process bot = start(first_hangs + mock(scratch, "first"),
                      {"--challenge", "house-easy", "--games", "4", "--max-matches", "2", "--clock", "3600"});
  for (int game = 0; game < 3; ++game) EXPECT_THAT(bot.await_line(), EndsWith(" finished"));
  bot.signal(SIGTERM);
  EXPECT_EQ(lines_of(bot.finish().out).size(), 3U);
}

TEST_P(Program, LeavesNoDescendantWhenItsMatchEnds) {
  Process bot = start(mock(scratch, "scatter"), {});
  bot.await_log("connected");
  EXPECT_THAT(served.run({"bot", "--name", "other", "--challenge", "mine"}).out, EndsWith(" finished\n"));
  EXPECT_EQ(lines_of(text_of(scratch.path("pids"))).size(), 5U);
  EXPECT_TRUE(eventually([&] { return survivors(scratch).empty(); }));
}

TEST_P(Program, LeavesNoDescendantWhenItCrashes) {
  EXPECT_THAT(forfeit("scatter_crash"), HasSubstr("exited with status 1"));
  EXPECT_EQ(lines_of(text_of(scratch.path("pids"))).size(), 5U);
}

TEST_P(Program, LeavesNoDescendantWhenWeAreInterruptedOrKilled) {
  for (const int number : {SIGINT, SIGTERM, SIGKILL}) {
    scratch.write("pids", "");
    Process bot = challenge("scatter_gated", {"--trace", "--name", "n" + std::to_string(number)});
    bot.await_log("!! waiting");
    EXPECT_EQ(survivors(scratch).size(), 5U);
    bot.signal(number);
    EXPECT_EQ(bot.finish().status, number == SIGKILL ? 128 + SIGKILL : 0);
    if (number == SIGKILL) eventually([&] { return survivors(scratch).empty(); });
    EXPECT_THAT(survivors(scratch), IsEmpty()) << number;
  }
}

TEST_P(Program, StartsOnlyOnceTheOneBeforeItHasGone) {
  EXPECT_EQ(lines_of(challenge("linger", {"--games", "2"}).finish().out).size(), 2U);
  EXPECT_EQ(lines_of(text_of(scratch.path("pids"))).size(), 2U);
  EXPECT_EQ(text_of(scratch.path("company")), "");
}

TEST_P(Program, CarriesOnInTheSameProcessAfterAReconnect) {
  Process bot = challenge("gated", {"--trace"});
  bot.await_log("!! waiting");
  served.kill();
  bot.await_log("; reconnecting");
  scratch.write("gate", "");
  bot.await_log("-> A");
  served.restart();
  EXPECT_EQ(bot.finish().out, "match 1 mine house-perfect 1-4 house-perfect finished\n");
  EXPECT_EQ(lines_of(text_of(scratch.path("pids"))).size(), 1U);
}

}  // namespace
}  // namespace letterpile::test
