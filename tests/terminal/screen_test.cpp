// `play` and `watch` as a person meets them: the real executable on a real pseudo-terminal.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "game/file.hpp"
#include "tests/terminal/pty.hpp"

namespace letterpile::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A game on a private server, moving first against perfect play.
class Solo : public testing::Test {
 protected:
  Words game(std::string_view puzzle = example_puzzle, const Words& more = {}) const {
    Words command = letterpile_command(
        {"play", "--puzzle", scratch.write("deal", puzzle), "--seat", "first", "--vs", "house-perfect"});
    command.insert(command.end(), more.begin(), more.end());
    return command;
  }

  Words in_shell(const std::string& script) const {
    Words command = game();
    command.insert(command.begin(), {"sh", "-c", script, scratch.path("out")});
    return command;
  }

  static void win(Pty& terminal) {
    terminal.await("Your move: A or S.");
    terminal.type("s");
    terminal.await("Your move: R or E.");
    terminal.type("e");
    terminal.await("You win by 4 points to 1.");
  }

  Scratch scratch;
};

TEST_F(Solo, WithNoFlagsAGameStarts) {
  Pty terminal(letterpile_command({"play"}));
  terminal.await("Your move");
  terminal.await("house-medium");
  terminal.await("24 words");
  EXPECT_TRUE(terminal.on_full_screen());
  EXPECT_TRUE(terminal.has_colour());
}

TEST_F(Solo, AMatchARematchAndTheirResultsOnTheRestoredTerminal) {
  Pty terminal(game());
  win(terminal);
  terminal.type("+");
  terminal.await("house-perfect took S.");
  terminal.await("Your move: A or R.");
  terminal.type("!");
  terminal.await("Resign this match?");
  terminal.type("a");  // It answers the question, and is no move.
  terminal.type("!!");
  terminal.await("house-perfect wins: you resigned.");
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_TRUE(terminal.restored());
  EXPECT_THAT(terminal.screen(), StartsWith("match 1 north house-perfect 4-1 north finished\n"
                                            "match 2 house-perfect north 0-0 house-perfect resigned\n\n"));
}

TEST_F(Solo, TheHintThePointerAndTheReviewOfAMistake) {
  Pty terminal(game(example_puzzle, {"--review"}));
  terminal.await("Your move");
  terminal.type("?");
  terminal.await("Hint: take S. With perfect play you end +3.");
  terminal.type(keys::left);
  terminal.await("A makes A 1,");
  terminal.type(keys::enter);
  terminal.await("Your move");
  terminal.type("]");
  terminal.await("You took A: ");
  terminal.await("S was ");
  terminal.await("You lose SE 4.");
  terminal.type(keys::right);
  terminal.await("move 2 of 4");
  terminal.type(keys::enter);
  terminal.type(keys::end);
  terminal.await("the last letter");
  terminal.type(std::string(keys::left) + "t");
  terminal.await("match 2");
  terminal.await("Your move");
  EXPECT_THAT(terminal.screen(), ContainsRegex("north .you. +1 pts +A"));
}

TEST_F(Solo, RedirectedOutputHoldsOnlyTheResult) {
  Pty terminal(in_shell(R"(exec "$@" > "$0")"));
  win(terminal);
  EXPECT_TRUE(terminal.on_full_screen());
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_EQ(read_file(scratch.path("out")).value(), "match 1 north house-perfect 4-1 north finished\n");
}

TEST_F(Solo, NoColourAndAnySize) {
  Pty terminal(game(), {.environment = {"NO_COLOR=1", "LINES=5", "COLUMNS=9"}});
  terminal.await("Your move");
  EXPECT_FALSE(terminal.has_colour());
  terminal.resize(20, 5);
  terminal.await("Too small");
  terminal.resize(40, 12);
  terminal.await("[A] [S]  R E");
  terminal.resize(150, 50);
  terminal.await_until([&] { return lines_of(terminal.screen()).back().ends_with("/ help"); },
                       "the keys in the last row");
  win(terminal);
}

TEST_F(Solo, LettersAndDigitsAreNeverCommands) {
  Pty terminal(game("6 2\nQ 1 T K J 2\nQ 5\nJ 3\n"));
  terminal.await("Your move: Q or 1.");
  terminal.type("\x1b[15;7~\x1b[200~x");  // Unknown sequences hold `[` and digits.
  terminal.await("'x' is not on offer");
  terminal.type("q");
  terminal.await("you took Q and made Q 5");
}

TEST_F(Solo, WideLettersAreTypedOrTakenByPlace) {
  Pty terminal(game("4 2\n山 ж 川 水\nж 4\n山川 1\n"));
  terminal.await("┃  山  ┃┃  Ж   ┃");
  terminal.type("ж");
  terminal.await("you took Ж");
  terminal.await("Your move");
  terminal.type("[");
  terminal.await("You win by 4 points to 0.");
}

TEST_F(Solo, ALocaleWithoutUtf8GetsOnlyAscii) {
  Pty terminal(game("4 2\n山 Ж A B\nЖ 4\nAB 1\n"), {.environment = {"LC_ALL=C"}});
  terminal.await("Your move: #1 or #2.");
  terminal.type("]");
  terminal.await("you took #2");
  EXPECT_TRUE(std::ranges::all_of(terminal.bytes(), [](unsigned char byte) { return byte < 0x80; }));
}

TEST_F(Solo, EverySignalRestoresTheTerminal) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT}) {
    SCOPED_TRACE(number);
    Pty terminal(game());
    win(terminal);
    ASSERT_FALSE(terminal.restored());
    terminal.signal(number);
    EXPECT_EQ(terminal.finish(), 128 + number);
    EXPECT_TRUE(terminal.restored());
    if (number != SIGQUIT && number != SIGABRT) {
      EXPECT_THAT(terminal.screen(), StartsWith("match 1 north"));
    }
  }
}

TEST_F(Solo, AClosedWindowEndsItAndKeepsTheResult) {
  Pty terminal(in_shell(R"(exec "$@" > "$0")"));
  win(terminal);
  terminal.hang_up();
  EXPECT_EQ(terminal.finish(), 128 + SIGHUP);
  EXPECT_THAT(read_file(scratch.path("out")).value(), StartsWith("match 1 north"));
}

TEST_F(Solo, CtrlZGivesTheTerminalBackUntilFg) {
  Pty terminal(in_shell(R"(set -m; "$@"; echo at the shell; read -r _; bg; echo behind; read -r _; fg)"));
  terminal.await("Your move");
  terminal.type("\x1a");
  terminal.await("at the shell");
  EXPECT_TRUE(terminal.restored());
  terminal.type(keys::enter);
  terminal.await("behind");
  EXPECT_TRUE(terminal.restored());
  terminal.type(keys::enter);
  win(terminal);
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_TRUE(terminal.restored());
}

TEST_F(Solo, QuittingAMatchAsksFirstAndFails) {
  Pty terminal(game());
  terminal.await("Your move");
  terminal.type(keys::escape);
  terminal.await("Quit, and drop this match?");
  terminal.type(keys::escape);
  EXPECT_EQ(terminal.finish(), 1);
  EXPECT_TRUE(terminal.restored());
  EXPECT_THAT(terminal.screen(), HasSubstr("you stopped playing before the end of match 1"));
}

TEST_F(Solo, PlainAndPoorTerminalsGetLinesAndAreAskedAboutTheReview) {
  for (const std::string term : {"xterm", "dumb", "no-such-terminal", ""}) {
    SCOPED_TRACE(term);
    Pty terminal(game(example_puzzle, term == "xterm" ? Words{"--plain"} : Words{}), {.environment = {"TERM=" + term}});
    terminal.await("Take A or S:");
    terminal.type("s\r");
    terminal.await("Take R or E:");
    terminal.type("e\r");
    terminal.await("Review the game? [Y/n]");
    terminal.type(term == "dumb" ? "n\r" : "\r");
    EXPECT_EQ(terminal.finish(), 0);
    EXPECT_EQ(terminal.bytes().find("gave away") == std::string::npos, term == "dumb");
    EXPECT_THAT(terminal.bytes(), Not(HasSubstr("\x1b")));
  }
}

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

}  // namespace
}  // namespace letterpile::test
