// Names, offers and tournaments: the runner does what `letterpile bot --exec` does.
#include <algorithm>
#include <csignal>
#include <memory>

#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::SizeIs;
using testing::StartsWith;

class Player : public Connected {
 protected:
  Process play(const Words& flags, const Words& variables = {}) const {
    return start(mock(scratch, "first"), flags, variables);
  }

  void expect_refusal(const Words& flags, int status, const std::string& words, const Words& variables = {}) const {
    const Finished done = play(flags, variables).finish();
    EXPECT_EQ(done.status, status) << done.err;
    EXPECT_THAT(done.err, AllOf(HasSubstr(words), testing::Not(HasSubstr("Traceback"))));
  }

  const Words one_game{"--challenge", "house-easy"};
};

INSTANTIATE_TEST_SUITE_P(, Player, testing::Values("executable", "runner"),
                         [](const auto& each) { return each.param; });

TEST_P(Player, SharesItsTokenFileWithOurOtherCommands) {
  ASSERT_EQ(play(one_game + Words{"--name", "Éloß"}).finish().status, 0);
  const std::string port = served.address().substr(served.address().find(':') + 1);
  const std::string file = scratch.path("home/letterpile/tokens/localhost_" + port + "/éloss");
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(file).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(served.run(Words{"bot", "--name", "ÉLOSS"} + one_game).status, 0);
  expect_refusal({"--name", "Éloß"}, 1, "your token came from LETTERPILE_TOKEN", {"LETTERPILE_TOKEN=another-secret"});
}

TEST_P(Player, RemembersAReissuedTokenOnceItHasWorked) {
  ASSERT_EQ(play(one_game).finish().status, 0);
  const std::string port = served.address().substr(served.address().find(':') + 1);
  const std::string file = scratch.path("home/letterpile/tokens/localhost_" + port + "/mine");
  const std::string first_token = text_of(file);
  const std::string token = lines_of(served.run({"admin", "reissue", "mine"}).out).at(0);
  expect_refusal(one_game, 1, "your token is kept in " + file + "; to use another, put it in LETTERPILE_TOKEN");
  expect_refusal(one_game, 1, "came from LETTERPILE_TOKEN", {"LETTERPILE_TOKEN=a-wrong-secret"});
  EXPECT_EQ(text_of(file), first_token);
  EXPECT_EQ(play(one_game, {"LETTERPILE_TOKEN=" + token}).finish().status, 0);
  EXPECT_EQ(play(one_game).finish().status, 0);
  EXPECT_EQ(text_of(file + "~"), first_token);
}

TEST_P(Player, OnSigquitFinishesItsLiveMatchAndTakesNoOther) {
  ASSERT_EQ(served.run({"tournament", "create", "--players", "mine,house-easy", "--pairs", "5"}).status, 0);
  for (const Words& flags : {Words{"--challenge", "house-easy", "--games", "9"}, Words{"--tournament", "1"}, Words{}}) {
    std::filesystem::remove(scratch.path("gate"));
    Process bot = start(mock(scratch, "gated"), flags + Words{"--trace"});
    bot.await_log("connected");
    // A Process cannot be moved, which make_unique would need.
    const std::unique_ptr<Process> other(
        flags.empty() ? new Process(served.start({"bot", "--name", "other", "--challenge", "mine"})) : nullptr);
    bot.await_log("!! waiting");
    bot.signal(SIGQUIT);
    bot.await_log("finishing the live matches");
    EXPECT_THAT(served.run({"bot", "--name", "late", "--challenge", "mine"}).err, HasSubstr("about to stop"));
    scratch.write("gate", "");
    const Finished done = bot.finish();
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(lines_of(done.out), testing::ElementsAre(EndsWith(" finished")));
  }
}

TEST_P(Player, OnSigquitWithdrawsItsSeek) {
  Process bot = play({"--seek"});
  ASSERT_TRUE(eventually([&] { return served.run({"lobby", "--json"}).out.find("offer_id") != std::string::npos; }));
  bot.signal(SIGQUIT);
  const Finished done = bot.finish();
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(done.out, "");
}

TEST_P(Player, SaysWhatIsWrongWithItsFlags) {
  expect_refusal({"--name", "../up"}, 2, "'../up'");
  expect_refusal({"--server", "no where"}, 2, "is no address");
  expect_refusal({"--clock", "fast"}, 2, "'fast'");
  expect_refusal({"--games", "0"}, 2, "not a whole number from 1");
  expect_refusal({"--seek", "--puzzle", puzzle}, 2, "a deal of the server's choosing");
  expect_refusal(one_game + Words{"--puzzle", scratch.path("absent")}, 1, "absent: ");
  for (const char* flag : {"--join-code", "--tls-ca", "--puzzle", "--dictionary"})
    expect_refusal(one_game + Words{flag, ""}, 2, "the value is empty");
  EXPECT_EQ(start(" ", {}).finish().status, 2);
}

TEST_P(Player, RefusesFlagsThatWouldDoNothing) {
  for (const Words& flags : {Words{"--puzzle", puzzle}, Words{"--clock", "none"}, Words{"--rated"},
                             Words{"--tournament", "1", "--letters", "8"}}) {
    expect_refusal(flags, 2, "need --challenge or --seek");
  }
  for (const Words& flags :
       {Words{}, Words{"--seek"}, one_game + Words{"--rated"}, one_game + Words{"--puzzle", puzzle}}) {
    expect_refusal(flags + Words{"--seed", "0"}, 2, "--seed does not reach a program");
  }
  expect_refusal(one_game + Words{"--kind", "contest", "--dictionary", "english"}, 2, "takes no --dictionary");
}

TEST_P(Player, SaysWhyItCannotPlay) {
  expect_refusal({"--challenge", "nobody"}, 1, "nobody on this server is called 'nobody'");
  expect_refusal({"--name", "house-mine"}, 1, "belong to the server's own bots");
  expect_refusal(one_game + Words{"--dictionary", "klingon"}, 1, "klingon");
  expect_refusal({"--server", "tls://" + served.address()}, 1, "tls://");
  served.kill();
  expect_refusal({}, 1, served.address());
}

TEST_P(Player, JoinsAPrivateServerOverTls) {
  const std::string pem = scratch.path("own.pem");
  const std::string key = scratch.path("own.key");
  Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
           "/CN=own", "-addext", "subjectAltName=IP:127.0.0.1", "-out", pem, "-keyout", key})
      .finish();
  served.flags = {"--tls-cert", pem, "--tls-key", key, "--join-code", "maple"};
  served.restart();
  expect_refusal({}, 1, "this server uses TLS");
  expect_refusal({"--server", "tls://" + served.address()}, 1, "--tls-ca");
  expect_refusal({"--tls-ca", pem}, 1, "give it with --join-code");
  EXPECT_THAT(play(one_game + Words{"--tls-ca", pem, "--join-code", "maple"}).finish().out, EndsWith(" finished\n"));
}

TEST_P(Player, AcceptsChallengesWithinItsBound) {
  Process bot = start(mock(scratch, "gated"), {"--max-matches", "2", "--games", "5", "--trace"});
  bot.await_log("connected");
  Process other = served.start({"bot", "--name", "other", "--challenge", "mine", "--games", "5", "--max-matches", "5"});
  bot.await_log("!! waiting");
  bot.await_log("!! waiting");
  EXPECT_THAT(lines_of(served.run({"admin", "matches", "--json"}).out), SizeIs(2));
  EXPECT_THAT(survivors(scratch), SizeIs(2));
  scratch.write("gate", "");
  const Words ours = lines_of(bot.finish().out);
  EXPECT_THAT(ours, AllOf(SizeIs(5), Each(EndsWith(" finished"))));
  EXPECT_THAT(lines_of(other.finish().out), testing::UnorderedElementsAreArray(ours));
}

TEST_P(Player, WaitsForAnOpponentThatLeavesBetweenGames) {
  const Words one_visit{"bot", "--name", "other", "--games", "1"};
  Process first_visit = served.start(one_visit);
  first_visit.await_log("connected");
  Process bot = play({"--challenge", "other", "--games", "3", "--max-matches", "1"});
  EXPECT_THAT(first_visit.finish().out, EndsWith(" finished\n"));
  EXPECT_THAT(served.run(one_visit).out, EndsWith(" finished\n"));
  served.restart();
  EXPECT_THAT(served.run(one_visit).out, EndsWith(" finished\n"));
  EXPECT_THAT(lines_of(bot.finish().out), AllOf(SizeIs(3), Each(EndsWith(" finished"))));
}

TEST_P(Player, SeeksAcrossARestartAndPrintsTheSameJson) {
  const Words flags{"--seek", "--games", "2", "--json", "--letters", "8", "--clock", "90+0.5"};
  Process bot = play(flags);
  ASSERT_TRUE(eventually([&] { return served.run({"lobby", "--json"}).out.find("offer_id") != std::string::npos; }));
  served.restart();
  const Finished other = served.run(Words{"bot", "--name", "other"} + flags);
  EXPECT_THAT(lines_of(other.out), AllOf(SizeIs(2), Each(HasSubstr(R"("rated":true)"))));
  EXPECT_EQ(bot.finish().out, other.out);
}

TEST_P(Player, PlaysATournamentInSittingsAndAcrossARestart) {
  expect_refusal({"--tournament", "1"}, 1, "no tournament 1");
  ASSERT_EQ(served.run({"tournament", "create", "--players", "mine,other", "--pairs", "3"}).status, 0);
  Process other = served.start({"bot", "--name", "other", "--tournament", "1"});
  Words ours = lines_of(play({"--tournament", "1", "--games", "1"}).finish().out);
  // The next game may begin before the server hears that we are leaving.
  EXPECT_THAT(ours, testing::AnyOf(SizeIs(1), SizeIs(2)));

  Process bot = start(mock(scratch, "gated"), {"--tournament", "1", "--trace"});
  bot.await_log("!! waiting");
  served.restart();
  scratch.write("gate", "");
  const Finished done = bot.finish();
  EXPECT_EQ(done.status, 0) << done.err;
  ours = ours + lines_of(done.out);
  EXPECT_THAT(ours, AllOf(SizeIs(6), Each(EndsWith(" finished"))));
  EXPECT_EQ(lines_of(other.finish().out), ours);
}

TEST_P(Player, LearnsOfAMatchThatEndedWhileItWasAway) {
  Process bot = challenge("gated", {"--trace"});
  bot.await_log("!! waiting");
  bot.signal(SIGSTOP);
  served.restart();
  EXPECT_EQ(served.run({"admin", "abort", "1"}).status, 0);
  bot.signal(SIGCONT);
  EXPECT_EQ(bot.finish().out, "match 1 mine house-perfect 0-0 none aborted\n");
}

TEST_P(Player, GivesWayToANewerConnectionWhichFinishesItsMatch) {
  Process older = challenge("gated", {"--trace"});
  older.await_log("!! waiting");
  EXPECT_THAT(play({"--games", "1"}).finish().out, StartsWith("match 1 mine house-perfect 1-4 "));
  const Finished done = older.finish();
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("now plays on a newer connection"));
}

TEST_P(Player, ReachesTheLeaderboardAsTheManualSays) {
  const std::string command = "python3 '" + download(served, "examples/greedy.py") + "'";
  const Finished done = start(command, one_game + Words{"--rated", "--games", "2"}).finish();
  EXPECT_THAT(lines_of(done.out), AllOf(SizeIs(2), Each(EndsWith(" finished")))) << done.err;
  EXPECT_THAT(served.run({"leaderboard"}).out, HasSubstr(" mine "));
}

TEST_P(Player, IsToldOfItsBotMarkAndOfAMatchThatDoesNotCount) {
  const std::string command = "python3 '" + download(served, "examples/greedy.py") + "'";
  const Finished done =
      start(command, one_game + Words{"--rated", "--kind", "random", "--letters", "2", "--words", "1"}).finish();
  EXPECT_THAT(done.out, EndsWith(" finished\n"));
  EXPECT_THAT(done.err, HasSubstr("mine is now marked as a bot"));
  EXPECT_THAT(done.err, HasSubstr("match 1: This match does not count for a rating"));
  EXPECT_THAT(served.run({"leaderboard"}).out, HasSubstr("No bots"));
}

TEST_P(Player, PlaysTheExamplesInAnyAlphabet) {
  const Words flags{"--challenge", "house-perfect", "--puzzle",
                    scratch.write("greek", "4 4\nΑ Σ 字 É\nΣΑ 2\nΣÉ 4\n字É 1\nΑ 1\n")};
  EXPECT_EQ(start(EXAMPLE_MINIMAX, flags).finish().out, "match 1 mine house-perfect 4-1 mine finished\n");
  EXPECT_THAT(start("python3 '" + source_path("bot/examples/greedy.py") + "'", flags, {"LC_ALL=C"}).finish().out,
              EndsWith(" finished\n"));
}

TEST_P(Player, TakesAPuzzleThatIsNotUnicodeOnlyWithItsEncoding) {
  const Words flags{"--challenge", "house-perfect", "--puzzle", scratch.write("polish", "2 1\n\xA3 B\n\xA3 1\n")};
  expect_refusal(flags, 1, "polish:2: this line is not UTF-8; save the file as UTF-8, or give --encoding");
  expect_refusal(flags + Words{"--encoding", "runes"}, 1, "there is no encoding 'runes'");
  EXPECT_EQ(start(EXAMPLE_MINIMAX, flags + Words{"--encoding", "Windows-1250"}).finish().out,
            "match 1 mine house-perfect 1-0 mine finished\n");
}

TEST_P(Player, TakesTheDealOfAnExportedMatch) {
  const Words against{"--challenge", "house-perfect", "--puzzle"};
  const std::string commented = scratch.write("commented", "# A puzzle\r\n2 2\nA B\n  # its words\nA 1\nMOVES 2\n");
  EXPECT_EQ(play(against + Words{commented}).finish().out, "match 1 mine house-perfect 1-0 mine finished\n");
  const std::string exported = scratch.write("exported", served.run({"history", "--export", "1"}).out);
  EXPECT_EQ(play(against + Words{exported}).finish().out, "match 2 mine house-perfect 1-0 mine finished\n");
  expect_refusal(against + Words{scratch.write("long", "2 1\nA B\nA 1\nB 2\n")}, 1, "long:");
}

}  // namespace
}  // namespace letterpile::test
