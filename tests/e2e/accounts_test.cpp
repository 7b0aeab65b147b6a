// A host enrols a class, renames and signs in to the console, with the real executable.
#include <gmock/gmock.h>

#include <csignal>
#include <regex>

#include "base/file.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The text of a field in a line of JSON.
std::string text_field(const std::string& line, const std::string& name) {
  std::smatch found;
  return std::regex_search(line, found, std::regex('"' + name + R"x(":"([^"]*)")x")) ? found.str(1) : "";
}

TEST(HostingAClass, EnrolsFromAnExportPrintsCardsAndLeavesNoSecretInTheLog) {
  Served server({"--log-level", "debug"});
  const std::string file =
      server.scratch.write("class.csv", "username,firstname,lastname\nann,Ann,<b>Lee\nbob,=Bob,Ray\n");
  const std::string sheet = server.scratch.path("cards.html");
  const Words lines = lines_of(server.run({"admin", "enrol", file, "--json", "--sheet", sheet}).out);
  ASSERT_EQ(lines.size(), 2U);
  const std::string token = text_field(lines[0], "token");
  const std::string code = text_field(lines[0], "code");
  EXPECT_EQ(text_field(lines[0], "name"), "ann");
  EXPECT_EQ(text_field(lines[0], "link"), "http://" + server.address() + "/signin#" + code);
  EXPECT_THAT(read_file(sheet).value(), AllOf(HasSubstr(code), HasSubstr("<svg"), HasSubstr("Ann &#60;b&#62;Lee")));
  const Finished again = server.run({"admin", "enrol", file, "--csv"});
  EXPECT_THAT(again.out, AllOf(HasSubstr(token), HasSubstr(R"(bob,"=""=Bob Ray""",)")));
  EXPECT_THAT(again.err, HasSubstr("Enrolled 0 people"));

  const std::string huge = server.scratch.write("huge.csv", std::string(2'000'000, 'a'));
  EXPECT_THAT(server.run({"admin", "enrol", huge}).err, HasSubstr("export only the columns"));

  const auto play_as = [&](const std::string& name) {
    Words environment = server.environment();
    environment.push_back("LETTERPILE_TOKEN=" + token);
    return run_letterpile({"bot", "--server", server.address(), "--name", name, "--challenge", "house-random"}, "",
                          environment);
  };
  EXPECT_THAT(play_as("ann-greedy").out, HasSubstr("finished"));
  EXPECT_THAT(play_as("bob").err, HasSubstr("is enrolled"));
  EXPECT_THAT(play_as("Ann Lee").err, HasSubstr("try Ann.Lee"));

  const std::string link = lines_of(server.run({"admin"}).out).at(0);
  EXPECT_THAT(link, testing::StartsWith("http://" + server.address() + "/console#"));
  EXPECT_THAT(server.run({"admin", "sessions"}).out, HasSubstr("not yet"));
  EXPECT_EQ(server.run({"admin", "revoke", "all"}).status, 0);
  EXPECT_EQ(server.run({"admin", "sessions"}).out, "");
  EXPECT_THAT(server.run({"admin", "actions"}).out, testing::ContainsRegex("revoke_console_session +all"));
  EXPECT_THAT(server.run({"admin", "health"}).out, HasSubstr("1 match ended"));
  server.process().signal(SIGTERM);
  EXPECT_THAT(server.process().finish().err,
              AllOf(HasSubstr("class_enrolled"), Not(HasSubstr(token)), Not(HasSubstr(code)),
                    Not(HasSubstr(link.substr(link.find('#') + 1)))));
}

TEST(HostingAClass, EnrolmentGuardsALadderThatOthersCanReach) {
  Served server;
  server.run({"bot", "--name", "stranger", "--challenge", "house-random"});
  server.run({"admin", "enrol", server.scratch.write("class.txt", "ann\n")});
  server.flags = {"--ladder", "--workers", "0", "--trusted-proxy", "127.0.0.1"};
  server.restart();
  EXPECT_THAT(server.run({"bot", "--name", "stranger", "--challenge", "house-random"}).err, HasSubstr("not enrolled"));
}

TEST(HostingAClass, ABotThatIsRenamedInATournamentPlaysItToTheEnd) {
  const Served server;
  server.run({"tournament", "create", "--letters", "6"});
  Process first = server.start({"bot", "--name", "north", "--tournament", "1"});
  while (server.run({"tournament", "show", "1"}).out.find("north") == std::string::npos) continue;
  EXPECT_EQ(server.run({"admin", "rename", "north", "polar"}).out, "north is now called polar\n");
  Process second = server.start({"bot", "--name", "south", "--tournament", "1"});
  second.await_line("finished");
  server.run({"tournament", "close", "1"});
  EXPECT_EQ(first.finish().status, 0);
  EXPECT_THAT(server.run({"tournament", "show", "1"}).out, AllOf(HasSubstr("polar"), Not(HasSubstr("north"))));
}

TEST(HostingAClass, TheServerKeepsThePagesLoginInACookie) {
  const Served server({"--public-url", "https://letters.test"});
  // As a proxy passes them on from HTTPS.
  const auto fetch = [&](const std::string& keep, const std::string& host = "letters.test") {
    return Process({"curl", "--silent", "--noproxy", "*", "--include", "--cookie", "letterpile-443=ann%20token",
                    "--header", "Host: " + host, "--header", "Letterpile-Keep:" + keep,
                    server.address() + "/keep/login"})
        .finish()
        .out;
  };
  EXPECT_THAT(fetch(" ann%20token"),
              HasSubstr("letterpile-443=ann%20token; Max-Age=34560000; HttpOnly; SameSite=Strict; Secure\r\n"));
  EXPECT_THAT(fetch(" ann%20token", server.address()), HasSubstr("=; Max-Age=0;"));
  EXPECT_THAT(fetch(" a; Domain=example.org"), testing::StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(fetch(""), AllOf(HasSubstr("Cache-Control: no-store"), testing::EndsWith("\r\n\r\nann%20token")));
  EXPECT_THAT(fetch(" -"), HasSubstr("letterpile-443=; Max-Age=0;"));
}

}  // namespace
}  // namespace letterpile::test
