// Hosted programs from end to end: a real server, real workers and the sandbox.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <map>

#include "base/file.hpp"
#include "tests/e2e/ladder_host.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Short games, and a clock that no starter comes near.
Words quick_ladder(const std::string& workers) {
  return {"--workers", workers, "--ladder-letters", "10", "--ladder-clock", "20+1"};
}

std::string starter_path(const std::string& name) { return source_path("bot/examples/" + name); }

std::uint32_t count_of(const v1::GameCounts& games) { return games.wins() + games.draws() + games.losses(); }

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& task : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", parent))) {
    std::ifstream list(task.path() / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

bool is_running(pid_t process) {
  return read_file(fmt::format("/proc/{}/stat", process)).value_or(") Z").find(") Z") == std::string::npos;
}

TEST(Worker, RanksAProgramInEveryLanguage) {
  LadderHost host(quick_ladder("2"));
  for (const auto& [language, file] : std::map<std::string, std::string>{{"python", "greedy.py"},
                                                                         {"c", "greedy.c"},
                                                                         {"cpp", "greedy.cpp"},
                                                                         {"java", "Main.java"},
                                                                         {"javascript", "greedy.js"},
                                                                         {"rust", "greedy.rs"},
                                                                         {"go", "greedy.go"}}) {
    host.submit("in-" + language, starter_path(file));
  }
  v1::Ladder ladder;
  LadderHost::await([&] {
    ladder = host.ladder();
    return std::ranges::all_of(ladder.entries(), [](const auto& entry) { return count_of(entry.games()) >= 2; });
  });
  ASSERT_EQ(ladder.entries_size(), 7);
  for (const v1::LadderEntry& entry : ladder.entries()) {
    EXPECT_EQ(entry.name(), "in-" + entry.language());
    EXPECT_GE(entry.rank(), 1U);
    EXPECT_EQ(entry.games().faults(), 0U) << host.run({"ladder", "games", "1", "--author", entry.name()}).out;
  }
}

TEST(Worker, TellsAnAuthorWhyAVersionWasRejected) {
  LadderHost host({"--ladder-letters", "10", "--ladder-clock", "0.1+0"});
  const auto rejection = [&](const std::string& file, const std::string& text) {
    const Finished done = host.run({"submit", "--name", "ada", host.scratch.write(file, text)});
    EXPECT_EQ(done.status, 1) << text;
    return done.out + done.err;
  };
  EXPECT_THAT(rejection("a.c", "int main() { return oops; }"), HasSubstr("a.c:1:21: error"));
  EXPECT_THAT(rejection("a.py", "raise Exception('my words')"),
              AllOf(HasSubstr("exited with status 1"), HasSubstr("Exception: my words")));
  EXPECT_THAT(rejection("b.py", "import time\nwhile time.process_time() < 10: pass"), HasSubstr("ran out of time"));
  EXPECT_THAT(rejection("c.py", "bytearray(10 ** 10 // 4)"), HasSubstr("the limit of 512 MB of memory"));
  EXPECT_THAT(rejection("a.rb", "puts 1"), HasSubstr("the languages here are python (.py)"));
}

TEST(Worker, AcceptsWhatFailsOnlyOnTheLaddersDealAndSaysSo) {
  LadderHost host({"--ladder-letters", "30", "--ladder-clock", "0.1+0"});
  LadderHost::await([&] { return host.ladder().slots() > 0; });
  const Finished done = host.run({"submit", "--name", "ada", host.scratch.write("a.py", R"(import sys
for _ in range(int(input().split()[1]) + 1): input()
for line in sys.stdin:
    if len(line.split()[0]) > 26: sys.exit("too many letters")
    print(line[0], flush=True)
)")});
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.err, AllOf(testing::StartsWith("It is accepted, but it failed on the ladder's deal"),
                              HasSubstr("too many letters")));
}

TEST(Worker, KeepsStandardErrorOutOfAPublicForfeit) {
  LadderHost host(quick_ladder("1"));
  // The check seats it second.
  host.submit("ada", host.scratch.write("a.py", R"(import sys
for _ in range(int(input().split()[1]) + 1): input()
for line in sys.stdin:
    if " - - " in line: sys.exit("my secret")
    print(line[0], flush=True)
)"));
  LadderHost::await([&] { return !host.games("ada").empty(); });
  const auto games = host.games("ada");
  const auto lost = std::ranges::find(games, v1::SEAT_FIRST, &v1::VersionGame::seat);
  ASSERT_NE(lost, games.end());
  EXPECT_EQ(lost->match().outcome().detail(), "the program exited with status 1 before the match was over");
  EXPECT_EQ(host.log_of(*lost).turns(0).errors(), "my secret\n");
}

TEST(Worker, LosesNoGameAndCountsNoneTwiceThroughKills) {
  constexpr std::uint32_t pairs = 12;
  LadderHost host(quick_ladder("0"));
  std::optional<Process> worker;
  const auto start_worker = [&] {
    worker.emplace(Words{executable(), "worker", "--server", host.address(), "--slots", "2"}, host.environment());
  };
  start_worker();
  // It sleeps, so that the kills come in the middle of games.
  for (const std::string author : {"ada", "bo"}) {
    host.submit(author, host.scratch.write(author + ".py", "# " + author + R"(
import sys, time
for _ in range(int(input().split()[1]) + 1): input()
for line in sys.stdin:
    time.sleep(0.04)
    print(line[0], flush=True)
)"));
  }
  host.start_final(pairs);
  std::uint32_t played = 0;
  const auto await_more_games = [&] {
    const std::uint32_t before = host.latest_final().games_played();
    EXPECT_GE(before, played);
    LadderHost::await([&] { return (played = host.latest_final().games_played()) > before; });
  };

  await_more_games();
  std::vector<pid_t> sandboxes;
  LadderHost::await([&] { return !(sandboxes = children_of(worker->pid())).empty(); });
  worker->signal(SIGKILL);
  LadderHost::await([&] { return std::ranges::none_of(sandboxes, is_running); });
  start_worker();
  await_more_games();
  host.restart();
  await_more_games();
  worker->signal(SIGTERM);
  EXPECT_EQ(worker->finish().status, 0);
  start_worker();
  LadderHost::await([&] { return host.latest_final().state() == v1::TOURNAMENT_STATE_FINISHED; });

  EXPECT_EQ(host.latest_final().games_played(), 2 * pairs);
  std::map<v1::Seat, std::uint32_t> in_final;
  for (const v1::VersionGame& game : host.games("ada")) {
    EXPECT_EQ(game.match().outcome().reason(), v1::END_REASON_FINISHED);
    if (game.purpose() == v1::MATCH_PURPOSE_FINAL) ++in_final[game.seat()];
  }
  EXPECT_THAT(in_final, testing::ElementsAre(std::pair(v1::SEAT_FIRST, pairs), std::pair(v1::SEAT_SECOND, pairs)));

  // The ladder itself goes on, and counts each of its stored games once.
  const auto on_ladder = [&] {
    return std::ranges::count(host.games("ada"), v1::MATCH_PURPOSE_LADDER, &v1::VersionGame::purpose);
  };
  const auto before = on_ladder();
  LadderHost::await([&] { return on_ladder() > before; });
  worker.reset();
  host.restart();
  const v1::Ladder ladder = host.ladder();
  const auto ada = std::ranges::find(ladder.entries(), "ada", &v1::LadderEntry::name);
  ASSERT_NE(ada, ladder.entries().end());
  EXPECT_EQ(count_of(ada->games()), on_ladder());
}

TEST(Worker, OfTheServerComesBackAfterAKillAndEndsWithIt) {
  LadderHost host(quick_ladder("3"));
  host.process().await_log("working for this server with 3 slots");
  kill(children_of(host.process().pid()).at(0), SIGKILL);
  host.submit("ada", starter_path("greedy.py"));
  EXPECT_EQ(host.ladder().slots(), 3U);
  const pid_t second = children_of(host.process().pid()).at(0);
  host.kill();
  LadderHost::await([&] { return !is_running(second); });
}

TEST(Worker, OfTheServerIsReplacedWhenItStopsAnswering) {
  Words flags = quick_ladder("1");
  flags.insert(flags.end(), {"--heartbeat", "1"});
  LadderHost host(flags);
  host.process().await_log("working for this server");
  const pid_t stopped = children_of(host.process().pid()).at(0);
  kill(stopped, SIGSTOP);
  host.submit("ada", starter_path("greedy.py"));
  EXPECT_FALSE(is_running(stopped));
}

TEST(Worker, WithoutACompilerLeavesAProgramWithAScriptBesideItToAnother) {
  LadderHost host(quick_ladder("0"));
  const std::string without = host.scratch.write("languages.conf", "[c]\nprograms = no-such-gcc\n");
  Process poor = host.start({"worker", "--languages", without});
  poor.await_log("working for");
  std::filesystem::create_directory(host.scratch.path("bot"));
  host.scratch.write("bot/main.c", read_file(starter_path("greedy.c")).value());
  host.scratch.write("bot/tune.py", "print('tuned')\n");
  Process author = host.start({"submit", "--name", "ada", host.scratch.path("bot")});
  author.await_log("waits for a worker with the language c");
  EXPECT_THAT(host.run({"ladder", "workers"}).out, HasSubstr("of ada waits for a worker with the language c"));
  const Process rich = host.start({"worker"});
  EXPECT_THAT(author.finish().out, HasSubstr("is accepted (c)"));
}

TEST(Worker, FillsMoreSlotsThanTheSoftLimitOnOpenFilesAllows) {
  LadderHost host(quick_ladder("0"));
  const Process worker({"prlimit", "--nofile=32:", executable(), "worker", "--server", host.address(), "--slots", "4"},
                       host.environment());
  host.submit("ada", starter_path("greedy.c"));
  v1::WorkerStatus status;
  LadderHost::await([&] {
    status = host.ask([](auto& request) { request.mutable_list_workers(); }).workers().workers().at(0);
    return status.jobs_done() > 8 || !status.last_failure().empty();
  });
  EXPECT_EQ(status.last_failure(), "");
}

TEST(Worker, SeatsAHostedBotAgainstAChallenger) {
  LadderHost host(quick_ladder("1"));
  host.submit("ada", starter_path("greedy.py"));
  const Finished done =
      host.run({"bot", "--name", "bo", "--challenge", "ada@ladder", "--games", "2", "--clock", "60+1"});
  EXPECT_THAT(lines_of(done.out), testing::ElementsAre(testing::MatchesRegex("match .* bo ada@ladder .* finished"),
                                                       testing::MatchesRegex("match .* ada@ladder bo .* finished")))
      << done.err;
}

TEST(Worker, RunsAHostsOwnLanguageNamesAMissingOneAndExitsWhenIdle) {
  LadderHost host(quick_ladder("0"));
  const std::string starter = host.scratch.write("first.sh", R"(read -r _ words
while [ "$words" -ge 0 ]; do read -r _; words=$((words - 1)); done
while read -r pile _; do echo "$pile" | cut -c1; done
)");
  const std::string file = host.scratch.write(
      "languages.conf",
      "[shell]\r\nextensions = .sh\r\nprograms = cut\r\nbuild = sh -n \"$MAIN\"\r\nrun = sh \"$MAIN\"\r\n"
      "starter = first.sh\r\n[Java]\r\nprograms = no-such-javac\r\n");
  Process worker = host.start({"worker", "--languages", file, "--token-file", host.data() + "/worker-token"});
  EXPECT_THAT(worker.await_log("is not offered"), AllOf(HasSubstr("Java"), HasSubstr("no-such-javac")));
  EXPECT_THAT(worker.await_log("working for"),
              testing::EndsWith("languages: python, c, cpp, javascript, rust, go, shell"));
  host.submit("ada", starter);
  EXPECT_EQ(host.ladder().entries(0).language(), "shell");

  // This one cannot run that language, so it has no work.
  const Finished idle = host.run({"worker", "--exit-when-idle", "0.2"});
  EXPECT_EQ(idle.status, 0);
  EXPECT_THAT(idle.err, HasSubstr("no work for 0.2 s"));
}

TEST(Worker, NamesTheLineOfAWrongLanguageFile) {
  const Scratch scratch;
  for (const auto& [text, words] :
       std::map<std::string, std::string>{{"run = x", ":1: write [NAME]"},
                                          {"[a b]", ":1: a language's name"},
                                          {"[a]\nrun = x", "[a] needs both 'extensions' and 'run'"},
                                          {"[c]\nmemory = 1 GB", ":2: '1 GB' is not a number of MB"},
                                          {"[c]\npaths = opt", ":2: 'opt' does not start with /"},
                                          {"[c]\n\ncompile = x", ":3: 'compile' is not title"}}) {
    const Finished done = run_letterpile({"worker", "--languages", scratch.write("languages.conf", text)});
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr(words));
  }
}

TEST(Worker, RefusesToStartWhereThereCanBeNoSandbox) {
  const Scratch scratch;
  for (const Words& command : {Words{"worker"}, Words{"serve", "--ladder", "--listen", "127.0.0.1:0"},
                               Words{"bot", "--check", "--sandbox", starter_path("greedy.py")}}) {
    // A user namespace without a user, in which no other can be made.
    Words words{"unshare", "--user", executable()};
    words.insert(words.end(), command.begin(), command.end());
    const Finished done = Process(words, {"XDG_DATA_HOME=" + scratch.path()}).finish();
    EXPECT_EQ(done.status, command.front() == "bot" ? 1 : 2);
    EXPECT_THAT(done.err, AllOf(HasSubstr("the sandbox cannot be set up"), HasSubstr("user namespaces")));
  }
}

TEST(Worker, GivesUpForGoodOnlyWhereAnotherTryCannotHelp) {
  LadderHost host({"--workers", "0"});
  const std::string wrong = host.scratch.write("token", std::string(43, 'x'));
  std::filesystem::permissions(wrong, std::filesystem::perms::owner_read);
  const Words words{"worker", "--server", host.address(), "--token-file", wrong};
  const Finished refused = run_letterpile(words);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("copy the file worker-token"));
  host.kill();
  EXPECT_EQ(run_letterpile(words).status, 1);
}

TEST(Worker, TakesTheBubblewrapOnItsPathAndNamesTheVersionThatItNeeds) {
  const Scratch scratch;
  const std::string old = scratch.write("bwrap", "#!/bin/sh\necho 'bwrap: Unknown option --size' >&2\nexit 1\n");
  std::filesystem::permissions(scratch.path(), std::filesystem::perms::all);
  std::filesystem::permissions(old, std::filesystem::perms::all);
  const Finished done = Process({executable(), "worker"}, {"PATH=" + scratch.path()}).finish();
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, AllOf(HasSubstr(old + " is too old"), HasSubstr("0.8 or later")));
}

TEST(Worker, SandboxServesTheCheckAndTheArena) {
  const Scratch scratch;
  const Words home{"XDG_STATE_HOME=" + scratch.path()};
  const auto check = [&](const Words& how) {
    Words words{"bot", "--check", "--games", "2", "--clock", "600"};
    words.insert(words.end(), how.begin(), how.end());
    return run_letterpile(words, "", home);
  };
  const Finished sandboxed = check({"--sandbox", starter_path("greedy.c")});
  EXPECT_EQ(sandboxed.status, 0) << sandboxed.err;
  const std::string plain = check({"--exec", "python3 '" + starter_path("greedy.py") + "'"}).out;
  EXPECT_EQ(sandboxed.out.substr(0, sandboxed.out.find("No fault")), plain.substr(0, plain.find("No fault")));

  const std::string snooper = scratch.write("snoop.py", "open('" + scratch.write("planted", "") + "')");
  EXPECT_THAT(check({"--sandbox", snooper}).out, HasSubstr("FileNotFoundError"));
  const Finished arena = run_letterpile({"arena", "--pairs", "1", "--clock", "600", "--bot", "a=sandbox:" + snooper,
                                         "--bot", "b=sandbox:" + starter_path("greedy.js")},
                                        "", home);
  EXPECT_EQ(arena.status, 0) << arena.err;
  EXPECT_THAT(arena.err,
              AllOf(HasSubstr("a forfeits"), HasSubstr("FileNotFoundError"), testing::Not(HasSubstr("b forfeits"))));
}

}  // namespace
}  // namespace letterpile::test
