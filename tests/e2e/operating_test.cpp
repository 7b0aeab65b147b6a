// What a host and a service manager see of the real server: its log, its exit status, and its word on its files.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/support/certificate.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string curl(Words arguments) {
  arguments.insert(arguments.begin(), {"curl", "--silent", "--noproxy", "*"});
  return Process(arguments).finish().out;
}

Finished serve_with(Words flags) {
  const Scratch scratch;
  flags.insert(flags.begin(), {"serve", "--listen", "127.0.0.1:0"});
  return run_letterpile(flags, "", {"XDG_DATA_HOME=" + scratch.path()});
}

/// A server whose log goes to a small pipe that nobody reads.
class UnreadLog : public testing::Test {
 protected:
  void SetUp() override {
    const std::string pipe = server.scratch.path("log");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ASSERT_GT(fcntl(reader, F_SETPIPE_SZ, 4096), 0);
    server.launcher = {"sh", "-c", R"(exec "$@" 2>"$0")", pipe};
    server.restart();
  }

  /// Has it log 800 times, and expects it to play, to have counted what it dropped, and to stop when told.
  void expect_it_goes_on() {
    curl({"--header", "Host: stranger.test", server.address() + "/[1-800]"});
    EXPECT_THAT(server.run({"bot", "--name", "north", "--challenge", "house-easy"}).out, HasSubstr("finished"));
    EXPECT_THAT(curl({server.address() + "/metrics"}),
                testing::ContainsRegex("\nletterpile_log_lines_dropped_total [1-9]"));
    server.process().signal(SIGTERM);
    EXPECT_EQ(server.process().finish().status, 0);
  }

  Served server;
  int reader = -1;
};

TEST_F(UnreadLog, AReaderThatPausesHoldsNothingUp) {
  expect_it_goes_on();
  close(reader);
}

TEST_F(UnreadLog, AReaderThatLeavesDoesNotKillTheServer) {
  close(reader);
  expect_it_goes_on();
}

TEST(ExitStatus, IsTwoForWhatARestartCannotMend) {
  const Scratch scratch;
  const std::string missing = scratch.path("missing");
  scratch.write("letterpile.db", std::string(4096, 'x'));
  const std::vector<std::pair<Words, std::string>> cases{{{"--dictionary", "own=" + missing}, missing},
                                                         {{"--roster", missing}, missing},
                                                         {{"--config", missing}, missing},
                                                         {{"--tls-cert", missing}, "--tls-key"},
                                                         {{"--tls-cert", missing, "--tls-key", missing}, missing},
                                                         {{"--public-url", "letters.test"}, "--public-url"},
                                                         {{"--trusted-proxy", "caddy"}, "--trusted-proxy"},
                                                         {{"--data", scratch.path()}, scratch.path("letterpile.db")}};
  for (const auto& [flags, words] : cases) {
    const Finished run = serve_with(flags);
    EXPECT_EQ(run.status, 2) << run.err;
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST(ExitStatus, IsOneForWhatMayPass) {
  const Served server;
  EXPECT_EQ(serve_with({"--data", server.data()}).status, 1);
  EXPECT_EQ(run_letterpile({"serve", "--listen", server.address(), "--data", server.scratch.path("other")}).status, 1);
}

TEST(StoreCheck, PassesARunningServerAndItsBackupAndNoticesALostLog) {
  Served server;
  const auto check = [&](Words words) {
    words.insert(words.begin(), {"admin", "check"});
    return run_letterpile(words, "", server.environment());
  };
  server.run({"bot", "--name", "north", "--challenge", "house-easy"});
  EXPECT_EQ(check({}).out,
            "no damage found in " + server.data() + "/letterpile.db: 6 players, 1 match and 0 tournaments\n");
  const std::string backup = server.scratch.path("backup.db");
  server.run({"admin", "backup", backup});
  EXPECT_EQ(check({backup, "--json"}).out,
            R"({"path":")" + backup + R"(","players":6,"matches":1,"tournaments":0})" + "\n");
  EXPECT_THAT(check({"--data", server.scratch.path()}).err, HasSubstr("there is no store"));

  server.kill();
  std::filesystem::resize_file(server.data() + "/letterpile.db-wal", 5000);
  const Finished checked = check({});
  const Finished started = serve_with({"--data", server.data()});
  EXPECT_EQ(std::pair(checked.status, started.status), std::pair(1, 2));
  EXPECT_THAT((Words{checked.err, started.err}), testing::Each(HasSubstr("holds less than this server has saved")));
}

TEST(Monitors, SeeAWaitingSubmissionTheDiskAndTheLastBackup) {
  const Served server({"--ladder", "--workers", "0"});
  const auto healthz = [&] { return curl({"--write-out", "%{http_code}", server.address() + "/healthz"}); };
  EXPECT_EQ(healthz(), "ok\n200");
  server.run({"submit", "--no-wait", "--name", "ada", server.scratch.write("bot.py", "print(input())")});
  EXPECT_EQ(healthz(), "degraded\n200");
  EXPECT_THAT(server.run({"admin", "backup", server.scratch.path("backups"), "--keep", "7"}).out,
              HasSubstr("backups, which keeps the last 7 copies"));
  const std::string metrics = curl({server.address() + "/metrics"});
  for (const std::string name : {"waiting_jobs", "store_bytes", "disk_free_bytes", "last_backup_timestamp_seconds"}) {
    EXPECT_THAT(metrics, testing::ContainsRegex("\nletterpile_" + name + " [1-9]"));
  }
  EXPECT_THAT(server.run({"admin", "health"}).out,
              AllOf(HasSubstr("0 workers, 0 of 0 slots busy, 1 job waiting\n"), HasSubstr("\nbackup    2")));
}

TEST(ServerTls, KeepsTheSystemsMinimumAndWarnsOfAnExpiredCertificate) {
  Served server;
  const std::string key = server.scratch.path("key.pem");
  const std::string fresh = server.scratch.path("fresh.pem");
  const std::string expired = server.scratch.path("expired.pem");
  Process(
      {"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-keyout", key, "-out", fresh})
      .finish();
  write_expired_copy(fresh, key, expired);
  server.flags = {"--tls-cert", expired, "--tls-key", key};
  const auto accepts = [&](const char* version) {
    return Process({"openssl", "s_client", version, "-connect", server.address()}).finish().status == 0;
  };
  server.restart();
  EXPECT_THAT(server.process().await_log("certificate"),
              AllOf(HasSubstr("event=certificate_expired"), HasSubstr(expired)));
  EXPECT_EQ(curl({"--insecure", "https://" + server.address() + "/healthz"}), "degraded\n");
  EXPECT_THAT(run_letterpile({"admin", "health"}, "", server.environment()).out, HasSubstr("certificate has expired"));
  EXPECT_TRUE(accepts("-tls1_2"));
  server.launcher = {
      "env", "OPENSSL_CONF=" + server.scratch.write("openssl.cnf",
                                                    "openssl_conf = init\n[init]\nssl_conf = ssl\n[ssl]\n"
                                                    "system_default = system\n[system]\nMinProtocol = TLSv1.3\n")};
  server.restart();
  EXPECT_FALSE(accepts("-tls1_2"));
  EXPECT_TRUE(accepts("-tls1_3"));
}

}  // namespace
}  // namespace letterpile::test
