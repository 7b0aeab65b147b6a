// People at pseudo-terminals on one real server: the lobby, challenges, watching and tournaments.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/client/terminal/pty.hpp"

namespace letterpile::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Together : public testing::Test {
 protected:
  Pty open(Words arguments) const {
    arguments.insert(arguments.end(), {"--server", server.address()});
    return Pty(letterpile_command(std::move(arguments)), {.environment = server.environment()});
  }

  /// South, who challenges north and moves first.
  Process challenge() const {
    return server.start({"play", "--name", "south", "--vs", "north", "--seat", "first", "--clock", "none", "--puzzle",
                         server.scratch.write("deal", example_puzzle)});
  }

  static void pick(Pty& terminal, const std::string& label) {
    terminal.await(label);
    const auto chosen = [&] {
      const std::string text = terminal.screen();
      const size_t start = std::min(text.find("►"), text.size());
      return text.substr(start, text.find("  ", start) - start);
    };
    for (std::string before; (before = chosen()).find(label) == std::string::npos;) {
      terminal.type(keys::down);
      terminal.await_until([&] { return chosen() != before; }, "the cursor to move");
    }
    terminal.type(keys::enter);
  }

  Served server;
};

TEST_F(Together, AFirstFailureIsOneSentence) {
  Pty unknown = open({"play", "--vs", "nobody"});
  EXPECT_EQ(unknown.finish(), 1);
  EXPECT_TRUE(unknown.restored());
  EXPECT_THAT(unknown.screen(), HasSubstr("nobody on this server is called 'nobody'"));
  server.kill();
  for (const Words& command : {Words{"play"}, Words{"watch", "1"}}) {
    Pty terminal = open(command);
    EXPECT_EQ(terminal.finish(), 1);
    EXPECT_EQ(lines_of(terminal.bytes()).size(), 1) << terminal.bytes();
    EXPECT_THAT(terminal.bytes(), Not(HasSubstr("\x1b")));
  }
}

TEST_F(Together, TheLobbyStartsAGameThatOutlastsARestartAndAQuit) {
  Pty north = open({"play", "--clock", "600+0", "--seat", "first"});
  pick(north, "house-easy");
  north.await("Your move");
  north.type("[");
  north.await("house-easy took");
  north.await(" 9:");
  server.kill();
  north.await("RECONNECTING");
  server.restart();
  north.await("● connected");
  north.type(keys::escape);
  north.await("Quit?");
  north.type(keys::escape);
  EXPECT_EQ(north.finish(), 1);
  Pty again = open({"play"});
  again.await("house-easy took");
}

TEST_F(Together, AChallengeIsDeclinedThenTakenAndWatched) {
  Pty north = open({"play"});
  Pty watcher = open({"watch"});
  watcher.await("Nobody is playing");
  north.await("house-easy");
  Process first = challenge();
  north.await("south challenges you");
  north.type("-");
  EXPECT_THAT(first.finish().err, HasSubstr("north declined"));

  Process south = challenge();
  north.await("south challenges you");
  north.type("+");
  north.await("south is to move.");
  north.type("a");
  north.await("Wait for south to move.");
  pick(watcher, "south – north");
  watcher.await("watching match 1");
  south.write("S\nE\n");
  north.await("Your move: A or R.");
  north.await("Your first move is due within");
  north.type("a");
  north.await("Your move: R.");
  north.type(keys::enter);
  watcher.await("south wins by 4 points to 1.");
  watcher.type(keys::enter);
  watcher.await("south took S: the better letter.");
  watcher.type("q");
  EXPECT_EQ(watcher.finish(), 0);
  EXPECT_THAT(watcher.screen(), StartsWith("match 1 south north 4-1 south finished\n"));
}

TEST_F(Together, BothModesTellAChallengerWhyTheyDecline) {
  for (const bool plain : {false, true}) {
    SCOPED_TRACE(plain ? "lines" : "full screen");
    Words command{"play", "--wait", "--vs", "west"};
    if (plain) command.emplace_back("--plain");
    Pty north = open(command);
    north.await("Waiting for a challenge");
    EXPECT_THAT(challenge().finish().err, HasSubstr("waiting for someone else"));
    Process west = server.start({"play", "--name", "west", "--vs", "north", "--seat", "second"});
    north.await("west challenges you");
    north.type(plain ? "y\r" : "+");
    north.await(plain ? "Take " : "Your move");
    EXPECT_THAT(challenge().finish().err, HasSubstr("in a match just now"));
    north.type(plain ? "resign\r" : "!!");
    EXPECT_EQ(west.finish().status, 0);
  }
}

TEST_F(Together, AReviewKeepsItsPlaceAndOffersARematch) {
  Pty north = open({"play", "--vs", "house-perfect", "--seat", "first", "--puzzle",
                    server.scratch.write("deal", example_puzzle), "--review"});
  north.await("Your move: A or S.");
  north.type("s");
  north.await("Your move: R or E.");
  north.type("e");
  north.await("move 1 of 4");
  north.type(keys::right);
  north.await("move 2 of 4");
  north.type(keys::escape);
  north.await("Enter review");
  north.type(keys::enter);
  north.await("move 2 of 4");
  north.type("+");
  north.await("Your move: A or R.");
  north.type("!!");
  north.await("review of match 2 · move 1 of 1");
}

TEST_F(Together, TwoPeopleMeetByASeekAndAgreeOnARematch) {
  Pty north = open({"play"});
  Pty south = open({"play", "--name", "south"});
  pick(south, "Any opponent");
  south.await("Waiting for an opponent");
  north.await("Seeking a match");
  pick(north, "south");
  for (Pty* player : {&north, &south}) player->await("· rated");
  north.type("!!");
  south.await("Esc lobby");
  south.type("+");
  north.await("south challenges you");
  north.type("+");
  for (Pty* player : {&north, &south}) player->await("match 2 ");
  EXPECT_THAT(north.screen(), HasSubstr("· rated"));
}

TEST_F(Together, AMatchThatDoesNotCountSaysWhy) {
  Pty north = open({"play", "--vs", "house-easy", "--rated", "--letters", "6"});
  north.await("This match does not count for a rating");
  EXPECT_THAT(north.screen(), HasSubstr("· unrated"));
}

TEST_F(Together, AnInvitationShowsItsCodeAndCanBeWithdrawn) {
  Pty north = open({"play", "--invite"});
  north.await("--accept");
  const std::string text = north.screen();
  const size_t start = text.find_first_not_of(" \n", text.find("--accept") + 8);
  north.type(keys::escape);
  north.await("house-easy");
  const Finished friend_of =
      server.run({"play", "--name", "south", "--accept", text.substr(start, text.find('\n', start) - start)});
  EXPECT_THAT(friend_of.err, HasSubstr("no longer open"));
}

TEST_F(Together, ATournamentIsPlayedToItsEndInBothModes) {
  EXPECT_EQ(server.run({"play", "--name", "south", "--tournament", "1"}).status, 1);
  EXPECT_EQ(server.run({"play", "--tournament", "1", "--clock", "60"}).status, 2);
  ASSERT_EQ(server.run({"tournament", "create", "--players", "north,south", "--clock", "600"}).status, 0);
  Pty north = open({"play", "--tournament", "1"});
  north.await("0 of 2 games played");
  server.restart();
  Process south = server.start({"play", "--name", "south", "--tournament", "1", "--review"});
  north.await("tournament 1 · match 1");
  north.type("!!");
  north.await("Match 1: south wins: you resigned.");
  north.type("!!");
  EXPECT_EQ(north.finish(), 0);
  south.await_log("Tournament 1 has finished");
  const Finished lines = south.finish();
  EXPECT_EQ(lines.status, 0);
  EXPECT_THAT(lines_of(lines.out),
              testing::ElementsAre(testing::EndsWith("south resigned"), testing::EndsWith("south resigned")));
  EXPECT_THAT(lines.err, ContainsRegex("1 +south +2.0 points"));
  EXPECT_THAT(lines.err, ContainsRegex("has finished.*Match 1: .*gave away.*Match 2: .*gave away"));
  EXPECT_THAT(north.screen(), StartsWith(lines.out));
  EXPECT_THAT(north.screen(), HasSubstr("has finished: 2 of 2 games played"));
}

TEST_F(Together, InLinesAPersonAnswersChallengesAndMayTypeOutOfTurn) {
  Pty north = open({"play", "--plain", "--wait"});
  north.await("Waiting for a challenge");
  Process first = challenge();
  north.await("Accept? [Y/n]");
  north.type("n\r");
  EXPECT_EQ(first.finish().status, 1);
  Process south = challenge();
  north.await("Accept? [Y/n] n\nsouth challenges you");
  north.type("\r");
  north.await("south moves first");
  north.type("a\r");
  north.await("Wait for south to move");
  south.write("S\n");
  north.await("Take A or R:");
  north.type("resign\r");
  north.await("Review the game?");
  north.type("\x04");
  EXPECT_EQ(north.finish(), 0);
  EXPECT_THAT(north.screen(), HasSubstr("match 1 south north 0-0 south resigned"));
}

TEST(Waiting, ACommandSaysThatItWaitsForASlowServerAndThenWipesTheLine) {
  Served server;
  server.process().signal(SIGSTOP);
  Pty terminal(letterpile_command({"leaderboard", "--server", server.address()}));
  terminal.await("Waiting for the server (");
  server.process().signal(SIGCONT);
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_EQ(terminal.screen().find("Waiting"), std::string::npos) << terminal.screen();
}

}  // namespace
}  // namespace letterpile::test
