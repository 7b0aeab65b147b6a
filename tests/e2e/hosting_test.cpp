// The real server, under the things that happen to a server.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <list>
#include <thread>

#include "game/random.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;

class Hosting : public testing::Test {
 protected:
  /// North is about to make the first move of the example against house-perfect.
  void begin_match(const std::string& clock = "none") {
    const Words command{executable(),    "play",   "--server", server.address(), "--name", "north",   "--vs",
                        "house-perfect", "--seat", "first",    "--puzzle",       puzzle,   "--clock", clock};
    north.emplace(command, server.environment());
    north->await_log("pile  [A] [S]");
  }

  /// No file of the server grows beyond this size, as on a full disk.
  void limit_files(rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  }

  rlim_t log_size() const { return std::filesystem::file_size(server.data() + "/letterpile.db-wal"); }

  std::string fetch(const std::string& path) const {
    return Process({"curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}", server.address() + path})
        .finish()
        .out;
  }

  /// Restarts the server with a new certificate for `name`, and gives that file.
  std::string use_tls(const std::string& name) {
    std::string certificate = server.scratch.path("certificate.pem");
    const std::string key = server.scratch.path("key.pem");
    Process openssl({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                     "-subj", "/CN=test", "-addext", "subjectAltName=" + name, "-keyout", key, "-out", certificate});
    EXPECT_EQ(openssl.finish().status, 0);
    server.flags = {"--tls-cert", certificate, "--tls-key", key};
    server.restart();
    return certificate;
  }

  Served server;
  std::string puzzle = server.scratch.write("puzzle.txt", example_puzzle);
  std::optional<Process> north;
  const std::string result = "match 1 north house-perfect 4-1 north finished\n";
};

TEST_F(Hosting, EveryMatchFinishesThroughKillAfterKill) {
  constexpr size_t games = 200;
  Process south = server.start({"bot", "--name", "south", "--level", "medium"});
  south.await_log("connected");
  std::list<Process> challengers;
  for (const auto& [name, opponent] : {std::pair("east", "south"), std::pair("west", "house-hard")}) {
    challengers.emplace_back(Words{executable(), "bot", "--server", server.address(), "--name", name, "--level", "easy",
                                   "--challenge", opponent, "--games", std::to_string(games), "--max-matches", "6"},
                             server.environment());
  }
  for (Process& challenger : challengers) challenger.await_line("match");
  Random random(1);
  for (int kills = 0; kills < 8; ++kills) {
    server.restart();
    for (int count = random.between(3, 20); count > 0; --count) challengers.front().await_line("match");
  }

  Words told;
  int reconnects = 0;
  for (Process& challenger : challengers) {
    const Finished run = challenger.finish();
    EXPECT_EQ(run.status, 0) << run.err;
    for (const std::string& line : lines_of(run.err)) reconnects += line.ends_with("reconnecting") ? 1 : 0;
    for (const std::string& line : lines_of(run.out)) told.push_back(line);
  }
  EXPECT_GT(reconnects, 0);
  EXPECT_THAT(told, AllOf(SizeIs(2 * games), Each(HasSubstr(" finished"))));
  EXPECT_THAT(lines_of(server.run({"history"}).out), testing::UnorderedElementsAreArray(told));
  EXPECT_EQ(server.run({"admin", "matches"}).out, "");
}

TEST_F(Hosting, APlayerAndAWatcherGoOnAfterACleanStop) {
  begin_match();
  Process watcher = server.start({"watch"});
  watcher.await_log("Match 1");
  north->write("S\n");
  north->await_log("pile  [R] [E]");
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().finish().status, 0);
  EXPECT_FALSE(std::filesystem::exists(server.data() + "/letterpile.db-wal"));
  north->await_log("the server is stopping");
  north->write("E\n");
  server.restart();
  EXPECT_EQ(north->finish().out, result);
  EXPECT_EQ(watcher.finish().out, result);
}

TEST_F(Hosting, AStalledServerChargesNobody) {
  begin_match("2");
  north->write("S\n");
  north->await_log("pile  [R] [E]");
  server.process().signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));  // The stall itself: longer than the clock.
  north->write("E\n");
  server.process().signal(SIGCONT);
  EXPECT_EQ(north->finish().out, result);
}

TEST_F(Hosting, AnOlderConnectionIsToldWhyAndDoesNotFightBack) {
  begin_match();
  Process newer = server.start({"play", "--name", "north"});
  north->await_log("north now plays on a newer connection");
  EXPECT_EQ(north->finish().status, 1);
  newer.write("S\nE\n");
  EXPECT_EQ(newer.finish().out, result);
}

TEST_F(Hosting, AFullDiskPausesPlayUntilThereIsRoom) {
  begin_match();
  EXPECT_EQ(fetch("/healthz"), "ok\n200");
  limit_files(log_size());
  north->write("S\nE\n");
  server.process().await_log("event=store_failing");
  EXPECT_THAT(fetch("/healthz"), HasSubstr("503"));
  limit_files(RLIM_INFINITY);
  EXPECT_EQ(north->finish().out, result);
  EXPECT_THAT(fetch("/metrics"),
              AllOf(HasSubstr("\nletterpile_moves_total 4\n"), HasSubstr("\nletterpile_store_failing 0\n")));
}

TEST_F(Hosting, ADiskThatStaysFullStopsTheServerWithNothingAcknowledged) {
  server.flags = {"--disk-patience", "0"};
  server.restart();
  begin_match();
  limit_files(log_size());
  north->write("S\n");
  const Finished stopped = server.process().finish();
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("cannot save to its data directory"));
  north->await_log("reconnecting");
  north->signal(SIGKILL);
  EXPECT_THAT(north->finish().err, testing::Not(HasSubstr("You took")));
  server.restart();
  EXPECT_THAT(server.run({"admin", "matches"}).out, HasSubstr("ply 0 of 4"));
}

TEST_F(Hosting, APersonIsErasedOnAFullDisk) {
  const std::string disk = server.scratch.path("disk");
  std::filesystem::create_directory(disk);
  server.launcher = {
      "unshare", "--map-root-user", "--mount", "sh", "-c", R"(mount -t tmpfs -o size=16m none "$0" && exec "$@")",
      disk};
  server.flags = {"--data", disk + "/data"};
  server.restart();
  server.run({"play", "--name", "north"}, "resign\n");
  const std::string inside = fmt::format("/proc/{}/root{}", server.process().pid(), disk);
  EXPECT_FALSE(std::ofstream(inside + "/filler") << std::string(16 << 20, 'x') << std::flush);
  const Finished erased = server.run({"admin", "erase", "north", "--data", inside + "/data"});
  EXPECT_THAT(erased.out, HasSubstr("erased north")) << erased.err;
  EXPECT_THAT(server.run({"history"}).out, AllOf(HasSubstr(" anonymous@"), testing::Not(HasSubstr("north"))));
}

TEST_F(Hosting, TheHostListsAbortsBansAndBacksUp) {
  begin_match();
  EXPECT_THAT(server.run({"admin", "players"}).out,
              testing::ContainsRegex("north +1500\\? +person +1 +online from 127.0.0.1"));
  std::filesystem::create_directory(server.scratch.path("restored"));
  const std::string copy = server.scratch.path("restored/letterpile.db");
  EXPECT_EQ(server.run({"admin", "backup", copy}).status, 0);
  EXPECT_THAT(server.run({"admin", "backup", copy}).err, HasSubstr("already exists"));
  EXPECT_EQ(server.run({"admin", "abort", "1"}).out, "match 1 is aborted\n");
  EXPECT_EQ(north->await_line(), "match 1 north house-perfect 0-0 none aborted");
  server.run({"admin", "ban", "north"});
  EXPECT_EQ(server.run({"play", "--name", "north"}).err, "the host has banned north\n");
  server.run({"admin", "unban", "north"});
  EXPECT_EQ(server.run({"play", "--name", "north"}, "resign\n").status, 0);
  EXPECT_THAT(server.run({"admin", "players", "--data", server.scratch.path()}).err, HasSubstr("--data"));

  server.flags = {"--data", server.scratch.path("restored")};
  server.restart();
  EXPECT_EQ(server.run({"play", "--name", "north"}, "S\nE\n").out, result);
}

TEST_F(Hosting, AnEmptyListSaysSoBesideItsOutput) {
  for (const Words& command : {Words{"admin", "matches"}, Words{"history"}}) {
    const Finished done = server.run(command);
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, testing::StartsWith("No "));
  }
}

TEST_F(Hosting, AConfigFileMakesAPrivateServerForARoster) {
  const std::string roster =
      server.scratch.write("roster.csv", "\xEF\xBB\xBF# class 7\r\n\"North\",\r\n\r\n south \r\n");
  const std::string config = server.scratch.write(
      "serve.conf", "# settings\rjoin-code = \"oak\"\r\nclock\u00a0= 90+1  # quick\rroster = " + roster + "\r\n");
  server.flags = {"--config", config, "--join-code", "maple"};
  server.restart();
  EXPECT_THAT(server.run({"play", "--name", "north", "--join-code", "oak"}).err, HasSubstr("that join code is wrong"));
  EXPECT_THAT(server.run({"play", "--name", "west", "--join-code", "maple"}).err,
              HasSubstr("not on this server's roster"));
  EXPECT_THAT(server.run({"play", "--name", "north", "--join-code", "maple"}, "resign\n").err, HasSubstr("Clock 90+1"));

  const auto complaint = [&](const char* flag, const char* text) {
    return run_letterpile({"serve", "--listen", "127.0.0.1:0", flag, server.scratch.write("wrong", text)}, "",
                          server.environment())
        .err;
  };
  EXPECT_THAT(complaint("--config", "\nmax-maches = 3\n"), HasSubstr("wrong:2: there is no setting 'max-maches'"));
  EXPECT_THAT(complaint("--config", "max-matches = few\n"),
              HasSubstr("wrong:1: --max-matches: 'few' is not a whole number"));
  for (const char* no_code : {"join-code\n", "join-code = # secret\n"})
    EXPECT_THAT(complaint("--config", no_code), HasSubstr("value"));
  EXPECT_THAT(complaint("--roster", "north\nAda/Lovelace\n"), HasSubstr("wrong:2: the name 'Ada/Lovelace' holds '/'"));
}

TEST_F(Hosting, AConfigFileMayHoldTheFlagThatAnotherNeeds) {
  const std::string config = server.scratch.write("serve.conf", "ladder = true\n");
  server.flags = {"--workers", "0", "--config", config, "--ladder-letters", "20"};
  server.restart();
  EXPECT_THAT(server.run({"ladder"}).out, HasSubstr("20 letters"));
  EXPECT_THAT(
      run_letterpile({"serve", "--config", server.scratch.write("bare.conf", "clock = 60+1\n"), "--workers", "0"}).err,
      HasSubstr("--workers requires --ladder"));
}

TEST_F(Hosting, EachListAndTheRosterHasItsOwnEncoding) {
  const std::string roster = server.scratch.write("roster.txt", "\xA3ukasz\n");
  const std::string polish = "polish=" + server.scratch.write("polish.txt", "\xB3za\n\xB3za\n");
  const std::string russian = "russian=" + server.scratch.write("russian.txt", "\xCB\xCF\xD4\n");
  const auto complaint = [&](Words flags) {
    flags.insert(flags.begin(), {"serve", "--listen", "127.0.0.1:0"});
    return run_letterpile(flags, "", server.environment()).err;
  };
  EXPECT_THAT(complaint({"--dictionary", polish}), HasSubstr("--encoding polish=NAME"));
  EXPECT_THAT(complaint({"--dictionary", polish, "--encoding", "CP1250", "--roster", roster}),
              HasSubstr("--encoding roster=NAME"));
  EXPECT_THAT(complaint({"--dictionary", polish, "--encoding", "polsh=CP1250"}), HasSubstr("is for no list"));
  EXPECT_THAT(complaint({"--roster", roster, "--encoding", "CP1250", "--encoding", "CP1252"}),
              HasSubstr("one encoding"));

  const auto play = [&](Words flags) {
    flags.insert(flags.begin(), {"play", "--name", "Łukasz"});
    return server.run(flags, "resign\n");
  };
  server.flags = {"--roster", roster, "--encoding", "CP1250"};
  server.restart();
  EXPECT_THAT(play({}).out, HasSubstr("Łukasz"));
  server.flags = {"--roster",   roster,   "--dictionary", polish,           "--dictionary", russian,
                  "--encoding", "CP1250", "--encoding",   "russian=KOI8-R", "--encoding",   "roster=CP1250"};
  server.restart();
  EXPECT_THAT(play({"--dictionary", "polish", "--kind", "random", "--letters", "3"}).err, HasSubstr("łza"));
  EXPECT_THAT(play({"--dictionary", "russian", "--kind", "random", "--letters", "3"}).err, HasSubstr("кот"));
}

TEST_F(Hosting, AClassThatIsNotUnicodeIsEnrolledOnlyWithItsEncoding) {
  const std::string file = server.scratch.write("class.csv", "Eva\r\n\xA3ukasz\r\n");
  EXPECT_THAT(server.run({"admin", "enrol", file}).err, testing::AllOf(HasSubstr(":2: "), HasSubstr("--encoding")));
  EXPECT_THAT(server.run({"admin", "enrol", "--encoding", "Windows-1250", file}).out, HasSubstr("Łukasz"));
}

TEST_F(Hosting, AMatchIsPlayedOverTls) {
  const std::string certificate = use_tls("IP:127.0.0.1");
  EXPECT_THAT(server.process().await_line("in a terminal"), HasSubstr("tls://" + server.address()));
  EXPECT_EQ(server
                .run({"play", "--tls-ca", certificate, "--name", "north", "--vs", "house-perfect", "--seat", "first",
                      "--puzzle", puzzle},
                     "S\nE\n")
                .out,
            result);
  EXPECT_THAT(server.run({"history"}).err, HasSubstr("tls://"));
  EXPECT_THAT(run_letterpile({"history", "--server", "tls://" + server.address()}).err, HasSubstr("--tls-ca"));
}

TEST_F(Hosting, TheBannerGivesNoAddressThatTheCertificateLacks) {
  use_tls("DNS:letters.invalid");
  EXPECT_THAT(server.process().await_line("in a terminal"), HasSubstr("--server tls://HOST:"));
  server.process().await_line("use the name on the certificate");
  server.flags.insert(server.flags.end(), {"--public-url", "https://letters.invalid:8443"});
  server.restart();
  EXPECT_THAT(server.process().await_line("with a bot"), HasSubstr("--server tls://letters.invalid:8443 "));
}

TEST_F(Hosting, SixtyPlayersFromOneAddressAllGetAMatch) {
  std::list<Process> room;
  for (int number = 0; number < 60; ++number) {
    room.emplace_back(Words{executable(), "bot", "--server", server.address(), "--name",
                            "pupil" + std::to_string(number), "--seek", "--games", "1"},
                      server.environment());
  }
  for (Process& pupil : room) EXPECT_THAT(pupil.finish().out, HasSubstr(" draw finished"));
}

TEST(Serving, OnPortZeroItNamesThePortThatItGot) {
  const Scratch scratch;
  Process server({executable(), "serve", "--listen", "127.0.0.1:0", "--data", scratch.path("data")});
  const std::string line = server.await_line();
  ASSERT_THAT(line, testing::MatchesRegex("listening on 127.0.0.1:[1-9][0-9]*"));
  EXPECT_THAT(run_letterpile({"lobby", "--server", line.substr(line.rfind(' ') + 1)}).out, HasSubstr("online: 5"));
}

TEST(Serving, WithItsOutputClosedItPrintsIntoNoFileOfItsOwn) {
  const Scratch scratch;
  Process server(
      {"sh", "-c", R"(exec "$0" serve --listen 127.0.0.1:0 --data "$1" >&-)", executable(), scratch.path("data")});
  server.await_log("event=serving");
  server.signal(SIGTERM);
  EXPECT_EQ(server.finish().status, 0);
  EXPECT_EQ(std::filesystem::file_size(scratch.path("data/lock")), 0U);
}

}  // namespace
}  // namespace letterpile::test
