// `--data DIR` finds the server that runs on that directory, and no other.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Finished by_data(const std::string& data, Words command, const Words& variables = {}) {
  command.insert(command.end(), {"--data", data});
  return run_letterpile(command, "", variables);
}

/// The console's link has the address of the server that made it.
std::string who_answers(const std::string& data, const Words& variables = {}) {
  const Finished done = by_data(data, {"admin"}, variables);
  return done.status == 0 ? done.out : done.err;
}

TEST(DataDirectory, FindsEachOfTwoServersWhateverTheEnvironmentNames) {
  const Served one;
  const Served another({"--join-code", "maple"});
  EXPECT_THAT(who_answers(one.data()), HasSubstr(one.address()));
  EXPECT_THAT(who_answers(another.data()), HasSubstr(another.address()));
  const Words variables{"LETTERPILE_SERVER=" + another.address()};
  EXPECT_THAT(who_answers(one.data(), variables), HasSubstr(one.address()));
  EXPECT_THAT(run_letterpile({"admin", "--data", one.data(), "health"}, "", variables).out, HasSubstr(one.address()));
  EXPECT_THAT(run_letterpile({"admin"}, "", one.environment()).out, HasSubstr(one.address()))
      << "the default directory";
}

TEST(DataDirectory, LetsTheHostLookAtAPrivateServerWithoutItsPortOrItsJoinCode) {
  const Served server({"--join-code", "maple"});
  ASSERT_EQ(by_data(server.data(), {"tournament", "create", "--title", "Cup"}).status, 0);
  EXPECT_THAT(by_data(server.data(), {"tournament", "show", "1"}).out, HasSubstr("Cup"));
  EXPECT_THAT(run_letterpile({"tournament", "list"}, "", server.environment()).out, HasSubstr("Cup"));
  EXPECT_THAT(run_letterpile({"watch"}, "", server.environment()).err, HasSubstr("nobody is playing"));
  EXPECT_THAT(server.run({"tournament", "list"}).err, HasSubstr("join code")) << "by its address";
}

TEST(DataDirectory, FindsAServerWithTlsAndAPrefixUnderALongPath) {
  const Scratch scratch;
  const std::string data = scratch.path(std::string(150, 'd'));
  const std::string certificate = scratch.path("certificate.pem");
  const std::string key = scratch.path("key.pem");
  Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
           "/CN=letters.test", "-keyout", key, "-out", certificate})
      .finish();
  const Served server(
      {"--data", data, "--tls-cert", certificate, "--tls-key", key, "--public-url", "https://letters.test/game"});
  EXPECT_THAT(who_answers(data), HasSubstr("https://letters.test/game/"));
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(data + "/socket").permissions(), perms::owner_read | perms::owner_write);
}

TEST(DataDirectory, AfterACrashNothingGoesToWhoeverHasThePort) {
  Served server;
  server.flags = {"--data", server.scratch.path("another")};
  server.restart();
  const Finished stale = by_data(server.data(), {"admin", "players"}, {"LETTERPILE_SERVER=" + server.address()});
  EXPECT_EQ(stale.status, 1);
  EXPECT_THAT(stale.err, AllOf(HasSubstr("no server answers in " + server.data()), HasSubstr("Connection refused")));

  server.flags.clear();
  server.restart();
  EXPECT_THAT(who_answers(server.data()), HasSubstr(server.address()));
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().finish().status, 0);
  EXPECT_FALSE(std::filesystem::exists(server.data() + "/socket"));
  EXPECT_THAT(who_answers(server.data()), HasSubstr("no server answers in"));
}

TEST(DataDirectory, ASecondServerThatIsKeptOutLeavesTheFirstReachable) {
  const Served server;
  EXPECT_EQ(by_data(server.data(), {"serve", "--listen", "127.0.0.1:0"}).status, 1);
  EXPECT_THAT(who_answers(server.data()), HasSubstr(server.address()));
}

TEST(DataDirectory, AnExplicitServerWins) {
  const Served one;
  const Served another;
  const Finished done = by_data(one.data(), {"admin", "players", "--server", another.address()});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("token"));
}

TEST(DataDirectory, ATournamentTellsPlayersTheAddressAndTheHostTheDirectory) {
  const Served server;
  const Words advice = lines_of(by_data(server.data(), {"tournament", "create"}).err);
  const std::string url = " --server http://" + server.address() + "/";
  EXPECT_THAT(advice,
              testing::ElementsAre(testing::EndsWith("http://" + server.address() + "/tournament/1"), HasSubstr(url),
                                   HasSubstr(url), testing::EndsWith("close 1 --data " + server.data())));
  EXPECT_EQ(by_data(server.data(), {"tournament", "close", "1"}).status, 0);
}

TEST(DataDirectory, AWorkerFollowsItsServerToAnotherPort) {
  Served server({"--ladder", "--workers", "0"});
  Process worker({executable(), "worker", "--slots", "1", "--name", "near", "--data", server.data()});
  worker.await_log("working for " + server.data());
  server.kill();
  Process moved({executable(), "serve", "--listen", "127.0.0.1:0", "--ladder", "--workers", "0"}, server.environment());
  moved.await_line("listening on");
  const auto end = std::chrono::steady_clock::now() + patience;
  std::string listed;
  while (listed.find("near") == std::string::npos && std::chrono::steady_clock::now() < end) {
    listed = by_data(server.data(), {"ladder", "workers"}).out;
  }
  EXPECT_THAT(listed, HasSubstr("near"));
}

}  // namespace
}  // namespace letterpile::test
