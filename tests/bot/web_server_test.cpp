// The executable and the runner, given a URL: through real Caddy with the settings of docs/hosting.md, and without it.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <regex>

#include "tests/bot/fixture.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class BehindCaddy : public Connected {
 protected:
  /// The server is at three places: /game, whose prefix Caddy takes off, /class/7b, whose prefix it leaves, and /.
  void SetUp() override {
    Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
             "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", scratch.path("key.pem"), "-out",
             certificate})
        .finish();
    const std::string manual = text_of(source_path("docs/hosting.md"));
    const size_t start = manual.find('{', manual.find("```caddy")) + 1;
    const std::string lines = manual.substr(start, manual.find("```", start) - start);
    scratch.write("site", fmt::format("https://{} {{\ntls {} {}\nredir /game /game/\nuri /game/* strip_prefix /game{}",
                                      address.substr(address.find(':')), certificate, scratch.path("key.pem"),
                                      std::regex_replace(lines, std::regex("127.0.0.1:7626"), served.address())));
    std::filesystem::copy(source_path("tests/support/Caddyfile"), scratch.path());
    caddy.emplace(Words{"caddy", "run", "--config", scratch.path("Caddyfile")},
                  Words{"XDG_DATA_HOME=" + scratch.path(), "XDG_CONFIG_HOME=" + scratch.path()});
    served.flags = served.flags + Words{"--public-url",      site + "/game",    "--public-url",
                                        site + "/class/7b/", "--trusted-proxy", "127.0.0.1"};
    served.restart();
    ASSERT_TRUE(eventually([&] { return fetch("/game/healthz") == "ok\n"; }));
  }

  void TearDown() override { close(reservation); }

  std::string fetch(const std::string& path) const {
    return Process({"curl", "-sL", "--noproxy", "*", "--cacert", certificate, site + path}).finish().out;
  }

  Words at(const std::string& path) const { return {"--server", site + path, "--tls-ca", certificate}; }

  std::string address;
  int reservation = reserve_port(address);
  const std::string site = "https://" + address;
  const std::string certificate = scratch.path("certificate.pem");
  std::optional<Process> caddy;
};

TEST_P(BehindCaddy, PlaysUnderEachPrefixWithATokenOfItsOwn) {
  EXPECT_THAT(served.process().await_line("with a bot"), HasSubstr("--server " + site + "/game "));
  const std::string tokens = scratch.path("home/letterpile/tokens/localhost_" + address.substr(address.find(':') + 1));
  for (const auto& [path, name, folder] : {std::tuple{"/game", "north", "+game"},
                                           {"/game//invite/abc/?x#y", "north", "+game"},
                                           {"/class/7b/history", "south", "+class+7b"},
                                           {"/class/7b/author/ada?version=2", "south", "+class+7b"},
                                           {"/game/ladder", "north", "+game"},
                                           {"/match/1", "east", ""}}) {
    const Finished run = challenge("first", at(path) + Words{"--name", name}).finish();
    EXPECT_THAT(run.out, HasSubstr(" finished\n")) << path << run.err;
    EXPECT_TRUE(std::filesystem::exists(tokens + folder + "/" + name)) << path;
  }
  for (const std::string prefix : {"/game", "/class/7b"}) {
    EXPECT_THAT(fetch(prefix), HasSubstr(R"(src="./page.js")"));
    EXPECT_THAT(fetch(prefix + "/match/1"), HasSubstr(R"(src="./../page.js")"));
    EXPECT_THAT(fetch(prefix + "/runner.py"), HasSubstr("def main"));
  }
}

TEST_P(BehindCaddy, CarriesALargeDealBothWays) {
  std::string words;
  for (int number = 0; number < 5000; ++number) {
    for (int place = 0; place < 7; ++place) words += "ASRE"[number >> (2 * place) & 3];
    words += " 1\n";
  }
  puzzle = scratch.write("large", "4 5000\nA S R E\n" + words);
  const Finished run = challenge("first", at("/game")).finish();
  EXPECT_THAT(run.out, HasSubstr(" finished\n")) << run.err;
}

TEST_P(BehindCaddy, ComesBackAfterTheServerHasBeenDownAndIsKnownByItsOwnAddress) {
  Process bot = start(mock(scratch, "first"), at("/game") + Words{"--games", "1"});
  bot.await_log("connected");
  EXPECT_THAT(served.run({"admin", "players"}).out, HasSubstr("online from 127.0.0.1:0\n"));
  served.kill();
  bot.await_log("reconnecting");
  caddy->await_log("connection refused");
  served.restart();
  EXPECT_THAT(served.run({"bot", "--name", "south", "--challenge", "mine"}).out, HasSubstr(" finished\n"));
  EXPECT_EQ(bot.finish().status, 0);
}

TEST_P(BehindCaddy, AWrongAddressGetsItsCause) {
  const auto complaint = [&](const Words& flags) {
    const Finished run = challenge("first", flags).finish();
    EXPECT_NE(run.status, 0);
    return run.err;
  };
  EXPECT_THAT(complaint(at("/gmae")), AllOf(HasSubstr(site + "/gmae"), HasSubstr("404 Not Found")));
  EXPECT_THAT(complaint(at("/a b")), HasSubstr("may hold only"));
  EXPECT_THAT(complaint(at("/../x")), HasSubstr("may hold only"));
  EXPECT_THAT(complaint({"--server", "tls://" + address, "--tls-ca", certificate}), HasSubstr("URL of its page"));
}

TEST_P(BehindCaddy, StrangersGetNoMetrics) {
  ASSERT_THAT(Process({"curl", "-s", "--noproxy", "*", served.address() + "/metrics"}).finish().out,
              HasSubstr("# HELP"));
  for (const std::string path : {"/metrics", "/metrics?x", "/%6detrics", "/game/metrics"})
    EXPECT_EQ(fetch(path), "") << path;
}

INSTANTIATE_TEST_SUITE_P(Both, BehindCaddy, testing::Values("executable", "runner"));

using GivenAUrl = Connected;

TEST_P(GivenAUrl, KeepsTheTokenOfThePlainAddress) {
  EXPECT_EQ(challenge("first").finish().status, 0);
  EXPECT_EQ(challenge("first", {"--server", "http://" + served.address() + "/player/Zoë"}).finish().status, 0);
}

TEST_P(GivenAUrl, ReachesAServerByANameThatItRefusesForHttp) {
  // The resolver reads this as 127.0.0.1, but to the server it is an unknown name.
  const std::string url = "http://127.1" + served.address().substr(served.address().find(':'));
  const Finished run = challenge("first", {"--server", url}).finish();
  EXPECT_THAT(run.out, HasSubstr(" finished\n")) << run.err;
  served.process().await_log("does not know itself as 127.1");
  EXPECT_THAT(challenge("first", {"--server", url + "/game"}).finish().err, HasSubstr("--public-url"));
}

TEST_P(GivenAUrl, AnswersACloseFrame) {
  Process closing({"node", source_path("tests/bot/closing_server.mjs")});
  EXPECT_EQ(challenge("first", {"--server", "http://127.0.0.1:" + closing.await_line()}).finish().status, 1);
  EXPECT_EQ(closing.await_line(), "close 1000");
}

INSTANTIATE_TEST_SUITE_P(Both, GivenAUrl, testing::Values("executable", "runner"));

TEST(RunnerErrors, WindowsKeepsItsOwnWordsForARefusedConnection) {
  // As asyncio raises it there: Python has no errno for ERROR_CONNECTION_REFUSED.
  const std::string script = R"(
from connection import cause_of
error = ConnectionRefusedError(22, "The remote computer refused the network connection")
error.winerror = 1225
print(cause_of(error))
print(cause_of(ConnectionRefusedError(111, "Connect call failed"))))";
  EXPECT_EQ(Process({"python3", "-B", "-c", script}, {"PYTHONPATH=" + source_path("bot/runner")}).finish().out,
            "The remote computer refused the network connection\nConnection refused\n");
}

}  // namespace
}  // namespace letterpile::test
