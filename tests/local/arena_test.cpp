// `letterpile arena`, with the engine and with programs that misbehave.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <set>
#include <sstream>

#include "base/file.hpp"
#include "game/record.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct ArenaGame {
  std::string first;
  std::string second;
  long margin = 0;  ///< The first seat's.
  std::string winner;
  std::string reason;
};

std::vector<ArenaGame> games_in(const std::string& output) {
  std::vector<ArenaGame> games;
  for (const std::string& line : lines_of(output)) {
    if (!line.starts_with("match ")) continue;
    ArenaGame& game = games.emplace_back();
    std::string skipped;
    char dash = 0;
    long second_score = 0;
    std::istringstream(line) >> skipped >> skipped >> game.first >> game.second >> game.margin >> dash >>
        second_score >> game.winner >> game.reason;
    game.margin -= second_score;
  }
  return games;
}

class ArenaCommand : public testing::Test {
 protected:
  Process start(Words arguments) const {
    arguments.insert(arguments.begin(), {executable(), "arena"});
    return Process(arguments, {"XDG_STATE_HOME=" + scratch.path("state")});
  }
  Finished arena(Words arguments) const { return start(std::move(arguments)).finish(); }

  /// A program that notes its process id, and that of a child that ignores SIGTERM, and then runs `script`.
  std::string program(const std::string& name, const std::string& script) const {
    const std::string prologue =
        fmt::format("(trap '' TERM; exec sleep 300) >/dev/null 2>&1 &\necho $$ $! >> '{}'\n", pids);
    return fmt::format("{}=exec:sh '{}'", name, scratch.write(name + ".sh", prologue + script + "\n"));
  }

  void expect_no_process_left() const {
    std::ifstream noted(pids);
    int count = 0;
    for (pid_t pid = 0; noted >> pid; ++count) EXPECT_NE(kill(pid, 0), 0) << "process " << pid << " is still there";
    EXPECT_GT(count, 0);
  }

  /// The table, without the lines of the matches.
  static std::string table_of(const Finished& run) { return run.out.substr(run.out.find("\n ")); }

  Scratch scratch;
  std::string out = scratch.path("out");
  std::string pids = scratch.path("pids");
  /// Takes the top letter.
  std::string good = program("good", R"(read -r letters words; read -r pile
while [ "$words" -gt 0 ]; do read -r word; words=$((words - 1)); done
while read -r pile rest; do echo "${pile%"${pile#?}"}"; done)");
};

TEST_F(ArenaCommand, BadProgramsForfeitAndNoProcessIsLeft) {
  const Finished run =
      arena({"--bot", good, "--bot", program("crash", "exit 3"), "--bot", program("hang", "sleep 300"), "--bot",
             program("flood", "yes"), "--pairs", "1", "--max-matches", "6", "--clock", "3", "--start-time", "2"});
  EXPECT_EQ(run.status, 0);
  const auto games = games_in(run.out);
  EXPECT_EQ(games.size(), 12U);
  for (const ArenaGame& game : games) {
    EXPECT_EQ(game.reason, "forfeited");
    // Between two bad programs, the one that must move first fails first.
    EXPECT_EQ(game.winner, game.first == "good" ? "good" : game.second);
  }
  EXPECT_THAT(run.out, AllOf(ContainsRegex("1 +good +6.0 +6 +0 +0 +0 "), ContainsRegex("2 +crash +2.0 +2 +0 +4 +4 "),
                             ContainsRegex("2 +hang +2.0 +2 +0 +4 +4 "), ContainsRegex("2 +flood +2.0 +2 +0 +4 +4 ")));
  EXPECT_THAT(run.err, AllOf(ContainsRegex("crash forfeits: [^\n]*status 3"),
                             ContainsRegex("hang forfeits: [^\n]*flush"), ContainsRegex("flood forfeits: [^\n]*'y'")));
  expect_no_process_left();
}

TEST_F(ArenaCommand, AnInterruptPrintsTheStandingsSoFarAndLeavesNoProcess) {
  Process running =
      start({"--bot", good, "--bot", "hard=hard", "--pairs", "100000", "--max-matches", "2", "--clock", "none"});
  running.await_line("match 4 ");
  running.signal(SIGINT);
  const Finished run = running.finish();
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("95% interval"), Not(HasSubstr("forfeited")),
                             HasSubstr(fmt::format("stopped after {} of 200000 games", games_in(run.out).size()))));
  expect_no_process_left();
}

TEST_F(ArenaCommand, PerfectNeverLosesAPairOnPoints) {
  const Finished run = arena({"--bot", "perfect=perfect", "--bot", "hard=hard", "--pairs", "1000", "--kind", "random",
                              "--clock", "none", "--seed", "1"});
  const auto games = games_in(run.out);
  ASSERT_EQ(games.size(), 2000U);
  int lost_games = 0;
  for (size_t game = 0; game < games.size(); game += 2) {
    const long lead = games[game].margin - games[game + 1].margin;
    ASSERT_EQ(games[game].first, games[game + 1].second);
    EXPECT_GE(games[game].first == "perfect" ? lead : -lead, 0) << "pair " << game / 2;
    lost_games += games[game].winner == "hard" ? 1 : 0;
  }
  EXPECT_GT(lost_games, 0) << "these deals favour a seat, which is what pairs are for";
  EXPECT_THAT(run.out, ContainsRegex("1 +perfect [^\n]* 0.00\n"));
}

TEST_F(ArenaCommand, ASeedRepeatsARun) {
  const auto run = [this](const std::string& seed) {
    return arena({"--bot", "a=easy", "--bot", "b=random", "--bot", "c=medium", "--pairs", "4", "--clock", "none",
                  "--seed", seed})
        .out;
  };
  const std::string once = run("5");
  EXPECT_EQ(games_in(once).size(), 24U);
  EXPECT_EQ(run("5"), once);
  EXPECT_NE(run("6"), once);
}

TEST_F(ArenaCommand, TheSprtStopsOnceItIsDecided) {
  const auto test = [this](const std::string& first, const std::string& second) {
    return arena({"--bot", "new=" + first, "--bot", "old=" + second, "--sprt", "--elo1", "50", "--clock", "none",
                  "--kind", "fair", "--seed", "1"})
        .out;
  };
  const std::string better = test("hard", "easy");
  EXPECT_THAT(better, HasSubstr(fmt::format("sprt: passed after {} pairs", games_in(better).size() / 2)));
  EXPECT_LT(games_in(better).size(), 200U);
  EXPECT_THAT(better, HasSubstr("a lead of +50 Elo is likelier than +0"));
  EXPECT_THAT(test("perfect", "perfect"), HasSubstr("sprt: failed after 20 pairs"));
}

TEST_F(ArenaCommand, TheSprtPlaysAsTheLadderDoesUnlessToldOtherwise) {
  const auto play = [this](const std::string& folder, Words flags) {
    flags.insert(flags.end(),
                 {"--bot", "a=easy", "--bot", "b=random", "--sprt", "--pairs", "1", "--out", scratch.path(folder)});
    const std::string said = arena(flags).err;
    const Deal deal = read_record(scratch.path(folder + "/games/match-000001.txt")).value().deal;
    return fmt::format("{} letters, {} words; {}", deal.pile().size(), deal.entries().size(), said);
  };
  EXPECT_THAT(play("usual", {}), AllOf(HasSubstr("62 letters, 6200 words"), HasSubstr("clock 2+0.05"),
                                       HasSubstr("0.01 s of each move is free, a program's first move has 3 s")));
  EXPECT_THAT(play("clock", {"--clock", "9"}), AllOf(HasSubstr("62 letters"), HasSubstr("0.2 s of each move")));
  EXPECT_THAT(play("deal", {"--letters", "10"}), AllOf(HasSubstr("10 letters, 20 words"), HasSubstr("clock 2+0.05")));
}

TEST_F(ArenaCommand, TheSprtGivesAPairToTheGreaterSumOfMarginsUnlessThereIsAFault) {
  // The first seat wins either way: by 10 with B, and by 8 with A if the second then takes B.
  const std::string lopsided = scratch.write("lopsided.txt", "3 4\nA B C\nA 9\nB 10\nC 9\nBC 0\n");
  const auto pairs_of = [&](const std::string& first, const std::string& second, Words flags) {
    flags.insert(flags.end(),
                 {"--bot", first, "--bot", second, "--puzzle", lopsided, "--pairs", "1", "--clock", "none", "--json"});
    const std::string json = lines_of(arena(flags).out).back();
    return json.substr(json.find(R"("pairs":)", json.find(R"("name":"good")")) + 8, 11);
  };
  EXPECT_EQ(pairs_of(good, "best=perfect", {}), "[0,0,1,0,0]");
  EXPECT_EQ(pairs_of(good, "best=perfect", {"--sprt"}), "[1,0,0,0,0]");
  EXPECT_EQ(pairs_of("best=perfect", good, {"--sprt"}), "[1,0,0,0,0]");
  // It has the better of its game as first, and fails only as second, in a game that it would lose anyway.
  const std::string frail = program("frail", R"(for line in 1 2 3 4 5 6; do read -r line; done
read -r pile rest; [ "$pile" = ABC ] || exit 3
echo B; read -r pile rest; echo "$pile"; read -r line)");
  EXPECT_EQ(pairs_of(good, frail, {}), "[0,0,1,0,0]");
  EXPECT_EQ(pairs_of(good, frail, {"--sprt"}), "[0,0,0,0,1]");
}

TEST_F(ArenaCommand, TheGamesOfARebuiltProgramAreNotMixedWithTheOld) {
  const std::string script = read_file(scratch.path("good.sh")).value();
  const std::string logging =
      fmt::format("mine=exec:cd '{}' && date +%N >>log.txt; sh good.sh log.txt", scratch.path());
  const auto flags = [&](const std::string& pairs) {
    return Words{"--bot", logging, "--bot", "b=easy", "--clock", "none", "--out", out, "--pairs", pairs};
  };
  EXPECT_EQ(games_in(arena(flags("1")).out).size(), 2U);
  scratch.write("good.sh", script + "# better\n");
  const Finished refused = arena(flags("2"));
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("mine has been rebuilt since its games were played"));
  scratch.write("good.sh", script);
  EXPECT_EQ(games_in(arena(flags("2")).out).size(), 2U);

  Process running = start(flags("100000"));
  running.await_line("match ");
  std::filesystem::rename(scratch.write("next.sh", script + "# better\n"), scratch.path("good.sh"));
  const Finished stopped = running.finish();
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("mine was rebuilt during the run"));
}

TEST_F(ArenaCommand, APuzzleIsReportedAsJson) {
  // The top letter gives 1-4 against perfect play, where 4-1 was to be had; as second it loses nothing more.
  const Finished run = arena({"--bot", good, "--bot", "best=perfect@5", "--pairs", "2", "--clock", "none", "--json",
                              "--puzzle", scratch.write("puzzle.txt", example_puzzle)});
  const Words lines = lines_of(run.out);
  ASSERT_EQ(lines.size(), 5U) << run.err;
  EXPECT_THAT(lines[0], HasSubstr(R"("match_id":1)"));
  EXPECT_THAT(lines[4], AllOf(HasSubstr(R"("name":"best","points":4.0,"wins":4,"draws":0,"losses":0,"forfeits":0,)"
                                        R"("mean_margin":3.0,"pairs":[0,0,0,0,2],"elo":null,)"),
                              HasSubstr(R"("given_away":3.0,"points_against":[0.0,0.0],"games_against":[4,0])")));
}

TEST_F(ArenaCommand, AGauntletDealsFromALocalList) {
  const std::string list = scratch.write("list.txt", "AB 1000\nCD 1000\nAC 1000\nBD 1000\nAD 1000\nBC 1000\n");
  const Finished run = arena({"--bot", "a=easy", "--bot", "b=easy", "--bot", "c=easy", "--champion", "c", "--pairs",
                              "1", "--dictionary", list, "--letters", "4", "--words", "all"});
  EXPECT_EQ(games_in(run.out).size(), 4U) << run.err;
  EXPECT_THAT(run.out, AllOf(HasSubstr(" a c 1000-1000 draw"), HasSubstr(" c b 1000-1000 draw")));
}

TEST_F(ArenaCommand, AProgramThatNeverRanGetsNoVerdict) {
  for (const Words& bots :
       {Words{"new=random", "old=exec:./no-such-program"}, Words{"old=exec:sh no-such-file", "new=random"}}) {
    const Finished run = arena({"--sprt", "--bot", bots[0], "--bot", bots[1]});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.out, testing::EndsWith("sprt: no verdict, because old never ran\n"));
    EXPECT_EQ(games_in(run.out).size(), 4U);
  }
  const Finished run = arena({"--bot", "new=random", "--bot", "old=exec:./no-such-program", "--pairs", "3"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("2 +old +0.0 +0 +0 +6 +6 "),
                             ContainsRegex("\nold never ran [^\n]*status 127"), Not(HasSubstr("new never ran"))));
}

TEST_F(ArenaCommand, FewOpenFilesCostNoBotAGame) {
  const Finished run =
      Process({"sh", "-c", R"(ulimit -n 64 && exec "$@")", "sh", executable(), "arena", "--bot", good, "--bot",
               "twin" + good.substr(4), "--pairs", "10", "--max-matches", "20", "--clock", "none", "--out", out},
              {"XDG_STATE_HOME=" + scratch.path("state")})
          .finish();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(games_in(run.out),
              AllOf(testing::SizeIs(20), testing::Each(testing::Field(&ArenaGame::reason, "finished"))));
  EXPECT_THAT(run.err, HasSubstr("the limit on open files (ulimit -n) allows only "));
}

TEST_F(ArenaCommand, CopiesOfAProgramTieExactlyOnTheSameDeals) {
  const std::string file = scratch.write("deals.txt", run_letterpile({"deal", "--count", "6", "--seed", "1"}).out);
  const auto distinct_results = [this](Words flags) {
    flags.insert(flags.end(), {"--bot", "boss=easy", "--champion", "boss", "--clock", "none", "--seed", "3", "--csv"});
    for (const char* name : {"a", "b", "c", "d"}) flags.insert(flags.end(), {"--bot", name + good.substr(4)});
    const Words lines = lines_of(arena(flags).out);
    EXPECT_EQ(lines.size(), 6U);
    std::set<std::string> results;
    for (const std::string& line : lines) {
      // RANK,NAME,THE REST
      if (line.size() > 4 && line[3] == ',') results.insert(line.substr(4));
    }
    return results;
  };
  EXPECT_GT(distinct_results({"--pairs", "6"}).size(), 1U);
  EXPECT_THAT(distinct_results({"--pairs", "6", "--same-deals"}), testing::SizeIs(1));
  EXPECT_THAT(distinct_results({"--puzzle", file, "--out", out}), testing::SizeIs(1));
  std::multiset<std::string> piles;
  for (const auto& entry : std::filesystem::directory_iterator(out + "/games")) {
    piles.insert(read_record(entry.path()).value().deal.pile().text());
  }
  const auto given = read_records(file).value();
  for (const Record& record : given) EXPECT_EQ(piles.count(record.deal.pile().text()), 8U);
}

TEST_F(ArenaCommand, TheTimeBeyondTheClockIsShownAndCanBeSet) {
  std::string slow = program("slow", R"(for line in 1 2 3 4 5 6; do read -r line; done
while read -r pile rest; do sleep 0.05; echo "${pile%"${pile#?}"}"; done)");
  const auto play = [&](const std::string& folder, Words flags) {
    flags.insert(flags.end(),
                 {"--bot", slow, "--bot", "b=easy", "--pairs", "1", "--puzzle", scratch.write("puzzle", example_puzzle),
                  "--clock", "600", "--out", scratch.path(folder)});
    return arena(flags);
  };
  const auto clocks = [&](const std::string& folder) {
    return read_record(scratch.path(folder + "/games/match-000001.txt")).value().tag("clocks");
  };
  EXPECT_THAT(play("usual", {}).err, HasSubstr("0.2 s of each move is free, a program's first move has 605 s\n"));
  play("long", {"--move-allowance", "100"});
  EXPECT_EQ(clocks("long"), "600 600 600 600");
  play("none", {"--move-allowance", "0"});
  EXPECT_THAT(clocks("none"), ContainsRegex("^600 600 .*5[0-9][0-9]\\."));
  slow = program("silent", "sleep 300");
  const Finished hasty = play("hasty", {"--first-move-time", "0.01", "--move-allowance", "0"});
  EXPECT_THAT(hasty.err, HasSubstr("0 s of each move is free, a first move has 0.01 s\n"));
  EXPECT_THAT(games_in(hasty.out),
              AllOf(testing::SizeIs(2), testing::Each(testing::Field(&ArenaGame::reason, "forfeited"))));
}

TEST_F(ArenaCommand, ARunGoesOnAfterInterruptsAndKillsToTheTableOfAWholeRun) {
  // The stopped runs have no end, so that none can finish before its signal.
  Words flags{"--pairs",  "100000",        "--bot", good,      "--bot", "b=easy", "--bot",
              "c=medium", "--max-matches", "4",     "--clock", "none",  "--out",  out};
  for (const int number : {SIGINT, SIGKILL, SIGKILL}) {
    Process running = start(flags);
    for (int game = 0; game < 7; ++game) running.await_line("match ");
    running.signal(number);
    running.finish();
  }
  flags[1] = "30";
  const Finished last = arena(flags);
  EXPECT_EQ(last.status, 0) << last.err;
  std::set<std::string> games;
  for (const auto& entry : std::filesystem::directory_iterator(out + "/games")) {
    if (entry.path().extension() != ".txt") continue;
    const Record record = read_record(entry.path()).value();
    if (std::stoi(record.tag("pair")) > 30) continue;
    EXPECT_TRUE(games.insert(record.names.first + " " + record.names.second + " " + record.tag("pair")).second);
  }
  EXPECT_EQ(games.size(), 180U);

  const Finished again = arena(flags);
  EXPECT_THAT(games_in(again.out), testing::IsEmpty());
  EXPECT_EQ(table_of(again), table_of(last));
  const size_t seed = last.err.find("seed ") + 5;
  flags.resize(flags.size() - 2);
  flags.insert(flags.end(), {"--seed", last.err.substr(seed, last.err.find('\n', seed) - seed)});
  EXPECT_EQ(table_of(arena(flags)), table_of(last));
}

TEST_F(ArenaCommand, ANewBotOrMorePairsPlayOnlyWhatIsMissing) {
  const auto play = [this](const Words& bots, Words flags = {"--pairs", "2"}) {
    for (const std::string& entrant : bots) flags.insert(flags.end(), {"--bot", entrant});
    flags.insert(flags.end(), {"--out", out, "--start-time", "100"});
    return arena(flags);
  };
  EXPECT_EQ(games_in(play({good, "b=easy"}).out).size(), 4U);
  EXPECT_EQ(games_in(play({"c=exec:./misspelt", "b=easy", good}).out).size(), 8U);
  EXPECT_EQ(play({good, "b=easy"}).status, 0);
  EXPECT_EQ(games_in(play({"c=exec:./misspelt", "b=easy", good}).out).size(), 8U);
  const Words all{"c=hard", "b=easy", good};
  const Finished added = play(all);
  EXPECT_THAT(added.out, AllOf(testing::StartsWith("match 5 "), Not(HasSubstr("never ran"))));
  EXPECT_EQ(games_in(added.out).size(), 8U);
  for (const ArenaGame& game : games_in(added.out)) EXPECT_TRUE(game.first == "c" || game.second == "c");
  EXPECT_EQ(games_in(play(all, {"--pairs", "3"}).out).size(), 6U);
  EXPECT_EQ(table_of(play(all)), table_of(added));

  EXPECT_THAT(play({"c=easy", "b=easy", good}).err, HasSubstr("played by --bot c=hard; give a changed bot a new name"));
  EXPECT_THAT(play({"b=easy", good}).err, HasSubstr("its bots include --bot c=hard"));
  EXPECT_THAT(play(all, {"--clock", "5"}).err, HasSubstr("played with --clock 10+0.1, not 5"));
  EXPECT_THAT(play(all, {"--letters", "8"}).err, HasSubstr("played on other deals"));
  scratch.write("out/games/match-000001.txt", "");
  EXPECT_EQ(games_in(play(all).out).size(), 1U);
  scratch.write("out/games/match-000002.txt", example_puzzle);
  EXPECT_THAT(play(all).err, ContainsRegex("match-000002.txt: .*remove the file"));
}

TEST_F(ArenaCommand, OneFolderServesOneRunAtATime) {
  const Words flags{"--bot", good, "--bot", "b=easy", "--pairs", "100000", "--out", out};
  Process running = start(flags);
  running.await_line("match 1 ");
  running.signal(SIGSTOP);
  const Finished second = arena(flags);
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("another arena is using"));
}

TEST_F(ArenaCommand, TheTableIsPrintedForASpreadsheet) {
  Words flags{"--bot", good,      "--bot", "best=perfect", "--pairs",
              "2",     "--clock", "none",  "--puzzle",     scratch.write("puzzle.txt", example_puzzle),
              "--csv"};
  EXPECT_THAT(arena(flags).out,
              AllOf(testing::StartsWith(
                        "\xEF\xBB\xBFrank,name,points,wins,draws,losses,forfeits,mean_margin,games_left,withdrawn,"
                        "elo,elo_low,elo_high,given_away,never_ran,\"against best\",\"against good\"\r\n"),
                    ContainsRegex("\n2,good,0,0,0,4,0,-3.000,0,no,,,-?[0-9]+,3.00,no,0,\r\n$")));
  flags.emplace_back("--decimal-comma");
  EXPECT_THAT(arena(flags).out, ContainsRegex("\n2;good;0;0;0;4;0;\"-3,000\";0;no;;;-?[0-9]+;\"3,00\";no;0;\r\n$"));
}

TEST_F(ArenaCommand, MistakesAreNamed) {
  const auto wrong = [this](Words more) {
    more.insert(more.begin(), {"--bot", "a=easy"});
    const Finished run = arena(more);
    return fmt::format("{} {}{}", run.status, run.out, run.err);
  };
  EXPECT_THAT(wrong({}), ContainsRegex("^2 .*at least two bots"));
  EXPECT_THAT(wrong({"--bot", "A=hard"}), ContainsRegex("^2 .*two bots are called A"));
  EXPECT_THAT(wrong({"--bot", "b=./mine"}), ContainsRegex("^2 .*exec:COMMAND"));
  EXPECT_THAT(wrong({"--bot", "b=hard@soon"}), ContainsRegex("^2 .*'soon'"));
  EXPECT_THAT(wrong({"--bot", "b=hard", "--bot", "c=hard", "--sprt"}), ContainsRegex("^2 .*compares two bots"));
  EXPECT_THAT(wrong({"--bot", "b=hard", "--champion", "z"}), ContainsRegex("^2 .*not one of the bots"));
  EXPECT_THAT(wrong({"--bot", "b=hard", "--letters", "40"}), ContainsRegex("^1 .*letters"));
}

}  // namespace
}  // namespace letterpile::test
