// `letterpile submit` and `letterpile ladder`, with a real server. The test itself stands in for a worker.
#include <gmock/gmock.h>

#include <deque>
#include <filesystem>

#include "base/file.hpp"
#include "base/private_file.hpp"
#include "client/session.hpp"
#include "tests/support/scripted_worker.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class LadderCommands : public testing::Test {
 protected:
  /// Connects as a worker, does this many jobs, and leaves.
  void work(int jobs) const {
    client::Login login{.endpoint = {.address = Address::parse(server.address()).value()}};
    login.hello.set_worker_token(read_token(server.data() + "/worker-token").value());
    client::Loop loop;
    std::deque<v1::Job> waiting;
    client::Session session(loop, login,
                            {.event =
                                 [&](const v1::ServerMessage& event) {
                                   if (event.has_job()) waiting.push_back(event.job());
                                   loop.stop();
                                 },
                             .failed = [](const Error& why) { throw std::runtime_error(why.message); }});
    const auto ask = [&](const v1::ClientMessage& request) {
      std::optional<v1::ServerMessage> answer;
      session.request(request, [&](const v1::ServerMessage& reply) { answer = reply, loop.stop(); });
      while (!answer) loop.run();
      EXPECT_FALSE(answer->has_error()) << answer->error().message();
      return *answer;
    };
    v1::ClientMessage request;
    request.mutable_offer_slots()->set_slots(1);
    v1::Language& language = *request.mutable_offer_slots()->add_languages();
    language.set_name("script");
    language.mutable_starter()->set_content("first\n\tindented\n");
    ask(request);
    for (; jobs > 0; --jobs, waiting.pop_front()) {
      while (waiting.empty()) loop.run();
      const v1::FinishJob result = scripted_result(waiting.front(), [&](const v1::HostedProgram& program) {
        request.mutable_get_bundle()->set_hash(program.hash());
        return ask(request).bundle().files(0).content();
      });
      *request.mutable_finish_job() = result;
      ask(request);
    }
  }

  Finished submit(const std::string& name, const std::string& path) const {
    Process author = server.start({"submit", "--name", name, path});
    server.process().await_log("version_submitted");
    work(1);
    return author.finish();
  }

  Finished ladder(Words arguments) const {
    arguments.insert(arguments.begin(), "ladder");
    return server.run(std::move(arguments));
  }

  mutable Served server{{"--ladder", "--workers", "0", "--ladder-letters", "12"}};
};

TEST_F(LadderCommands, ServeAnAuthor) {
  const Finished accepted = submit("ada", server.scratch.write("bot.txt", "crash"));
  EXPECT_EQ(accepted.status, 0);
  EXPECT_EQ(accepted.out, "version 1 of ada is accepted (script), and is on the ladder\n");
  const Finished rejected = submit("ada", server.scratch.write("bot.txt", "broken"));
  EXPECT_EQ(rejected.status, 1);
  EXPECT_THAT(rejected.err, AllOf(HasSubstr("bot.txt:1: error"), HasSubstr("version 2 of ada is rejected")));

  work(2);
  server.restart();
  EXPECT_THAT(ladder({"--json"}).out,
              ContainsRegex(R"(^\{"entries":\[\{"rank":1,"name":"ada","player":"ada@ladder","version":1,)"
                            R"("language":"script","rating":-?[0-9]+,"interval":[0-9]+,"games":4,)"));
  EXPECT_THAT(ladder({"--csv"}).out, ContainsRegex("\r\n1,ada,1,.*,script,4,0,0,4,4\r\n"));
  EXPECT_THAT(ladder({}).out, AllOf(HasSubstr("no worker"),
                                    ContainsRegex("1 +ada +1 .* script +4 +4 +waits for a worker with the language")));
  EXPECT_THAT(ladder({"versions", "--name", "ada"}).out, ContainsRegex("2 .* rejected.*\n +1 .* current"));
  EXPECT_THAT(ladder({"build", "2", "--name", "ada"}).out, HasSubstr("it is broken"));
  EXPECT_THAT(ladder({"games", "1", "--name", "ada"}).out, ContainsRegex("4 +lost .*@anchor +forfeited: the program"));
  EXPECT_THAT(ladder({"log", "1", "--name", "ada"}).out,
              HasSubstr("ply 2: ada@ladder lost the game in 7 ms\n    crash thinks\n"));
  EXPECT_THAT(ladder({"log", "1", "--name", "bob"}).err, HasSubstr("only a program's author and the host"));
  EXPECT_THAT(server.run({"history", "--player", "ada@ladder"}).out, HasSubstr("ada@ladder"));
  EXPECT_EQ(ladder({"starter", "script"}).out, "first\n\tindented\n");
  EXPECT_THAT(ladder({"withdraw"}).err, HasSubstr("--name"));
  const Words before_subcommand{"ladder", "--server", server.address(), "starter"};
  EXPECT_EQ(run_letterpile(before_subcommand, "", {"LETTERPILE_SERVER=127.0.0.1:1"}).status, 0);
  ladder({"withdraw", "--name", "ada"});
  EXPECT_THAT(ladder({}).out, HasSubstr("Nobody is on the ladder"));
  EXPECT_THAT(ladder({"use", "1", "--author", "ada"}).out, HasSubstr("current"));
}

TEST_F(LadderCommands, ServeAHost) {
  std::filesystem::create_directories(server.scratch.path("work/.git"));
  std::filesystem::create_directories(server.scratch.path("work/lib"));
  server.scratch.write("work/.git/config", "private");
  server.scratch.write("work/bot.txt", "first");
  server.scratch.write("work/lib/more.txt", "more");
  submit("ada", server.scratch.path("work"));
  submit("bob", server.scratch.write("bot.txt", "crash"));
  EXPECT_THAT(ladder({"final", "start"}).err, HasSubstr("not frozen"));
  EXPECT_EQ(ladder({"freeze"}).status, 0);
  submit("bob", server.scratch.write("bot.txt", "late"));
  EXPECT_THAT(ladder({"final", "start", "--pairs", "2"}).out, HasSubstr("0 of 4 games"));
  work(2);
  EXPECT_THAT(ladder({"final"}).out, AllOf(HasSubstr("4 of 4 games played, finished"), ContainsRegex("1 +ada +2.0")));

  // The backup alone must hold the files.
  const std::string backup = server.scratch.path("backup.db");
  ASSERT_EQ(server.run({"admin", "backup", backup}).status, 0);
  server.kill();
  std::filesystem::remove_all(server.data());
  std::filesystem::create_directories(server.data());
  std::filesystem::copy(backup, server.data() + "/letterpile.db");
  server.restart();
  const std::string out = server.scratch.path("out");
  EXPECT_EQ(ladder({"download", out, "--frozen"}).status, 0);
  EXPECT_EQ(read_file(out + "/ada/lib/more.txt").value(), "more");
  EXPECT_EQ(read_file(out + "/bob/bot.txt").value(), "crash");
  EXPECT_FALSE(std::filesystem::exists(out + "/ada/.git"));
  EXPECT_THAT(ladder({"download", out}).err, HasSubstr("already there"));
  ladder({"download", out + "2"});
  EXPECT_EQ(read_file(out + "2/bob/bot.txt").value(), "late");
}

TEST_F(LadderCommands, SubmitNamesWhatIsWrongWithAPath) {
  const auto error = [&](const std::string& path) { return server.run({"submit", "--name", "ada", path}).err; };
  EXPECT_THAT(error(server.scratch.path("none.py")), HasSubstr("No such file"));
  EXPECT_THAT(error(server.scratch.write("large.py", std::string(600'000, 'x'))), HasSubstr("512 KiB"));
  EXPECT_THAT(error(server.scratch.write("cut.zip", "PK\x03\x04")), HasSubstr("zip archive cannot be read"));
  std::filesystem::create_directories(server.scratch.path("work"));
  std::filesystem::create_symlink("../large.py", server.scratch.path("work/bot.py"));
  EXPECT_THAT(error(server.scratch.path("work")), HasSubstr("'bot.py' is a link"));
}

TEST(LadderFlags, KeepStrangersOutUnlessTheHostSaysOtherwise) {
  const Scratch scratch;
  for (const Words& reach : {Words{"--lan"}, Words{"--listen", "127.0.0.1:0", "--public-url", "https://letters.test"},
                             Words{"--listen", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1"}}) {
    Words arguments{"serve", "--ladder", "--data", scratch.path("data")};
    arguments.insert(arguments.end(), reach.begin(), reach.end());
    const Finished refused = run_letterpile(arguments);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--join-code"));
  }
  const Served open({"--ladder", "--workers", "0", "--trusted-proxy", "127.0.0.1", "--ladder-open"});
  EXPECT_EQ(open.run({"ladder"}).status, 0);
  const Served guarded({"--ladder", "--workers", "0", "--trusted-proxy", "127.0.0.1", "--join-code", "maple"});
  EXPECT_EQ(guarded.run({"ladder", "--join-code", "maple"}).status, 0);
  EXPECT_THAT(run_letterpile({"serve", "--ladder", "--ladder-clock", "none"}).err, HasSubstr("need a clock"));
}

TEST(LadderFlags, CanWithholdTheSolver) {
  const Served server({"--withhold-solver"});
  const auto get = [&](const std::string& path) {
    return Process({"curl", "--silent", "--fail", "--noproxy", "*", "http://" + server.address() + path}).finish();
  };
  EXPECT_NE(get("/examples/minimax.cpp").status, 0);
  EXPECT_THAT(get("/examples/").out, AllOf(HasSubstr("greedy.py"), testing::Not(HasSubstr("minimax"))));
}

}  // namespace
}  // namespace letterpile::test
