// A service with a ladder, and workers that do what the test tells them.
#pragma once

#include <fmt/ranges.h>

#include "tests/server/service_fixture.hpp"
#include "tests/support/scripted_worker.hpp"

namespace letterpile::test {

class LadderTest : public ServiceTest {
 protected:
  LadderTest() {
    options.ladder = {.letters = 6};
    options.worker_token = "worker secret";
    options.limits.requests_per_second = 1'000'000;
  }

  ConnectionId host() { return join("", R"(host_token: "host secret")"); }
  ConnectionId author(const std::string& name) { return join(name, "read_only: true"); }

  /// The files of each language end in its name.
  void offer(ConnectionId connection, int slots, const std::vector<std::string>& languages = {"script"}) {
    std::string text;
    for (const std::string& name : languages) {
      text += fmt::format(
          R"(languages {{ name: "{0}" title: "Script" starter {{ path: "bot.txt" content: "first" }} extensions: ".{0}" }})",
          name);
    }
    const auto reply = ask(connection, fmt::format(R"(offer_slots {{ name: "box" slots: {} {} }})", slots, text));
    EXPECT_TRUE(reply.has_ok()) << reply.DebugString();
  }

  ConnectionId add_worker(int slots = 1, const std::vector<std::string>& languages = {"script"}) {
    const ConnectionId connection = join("", R"(worker_token: "worker secret")");
    offer(connection, slots, languages);
    return connection;
  }

  void leave(ConnectionId connection) {
    service->closed(connection);
    settle();
  }

  static std::string submission(const std::string& script, const std::string& language = "script") {
    return fmt::format(R"(submit {{ files {{ path: "bot.txt" content: "{}" }} language: "{}" }})", script,
                       language == "script" ? "" : language);
  }

  /// Takes the oldest job out of a worker's inbox, leaving out those that the server has ended.
  std::optional<v1::Job> next_job(ConnectionId connection) {
    auto& messages = inbox[connection];
    for (const v1::ServerMessage& message : std::vector(messages)) {
      if (!message.has_job_ended()) continue;
      const auto id = message.job_ended().job_id();
      std::erase_if(messages,
                    [&](const auto& one) { return one.job().job_id() == id || one.job_ended().job_id() == id; });
    }
    const auto found = std::ranges::find_if(messages, &v1::ServerMessage::has_job);
    if (found == messages.end()) return std::nullopt;
    v1::Job job = found->job();
    messages.erase(found);
    return job;
  }

  std::string script_of(ConnectionId connection, const v1::HostedProgram& program) {
    return ask(connection, fmt::format(R"(get_bundle {{ hash: "{}" }})", program.hash())).bundle().files(0).content();
  }

  v1::FinishJob result_of(ConnectionId connection, const v1::Job& job, const std::string& language = "script") {
    v1::FinishJob result =
        scripted_result(job, [&](const v1::HostedProgram& program) { return script_of(connection, program); });
    if (result.has_build()) result.mutable_build()->set_language(language);
    return result;
  }

  static std::string text_of(const std::string& field, const google::protobuf::Message& message) {
    std::string text;
    EXPECT_TRUE(google::protobuf::TextFormat::PrintToString(message, &text));
    return field + " {" + text + "}";
  }

  v1::ServerMessage finish(ConnectionId connection, const v1::FinishJob& result) {
    return ask(connection, text_of("finish_job", result));
  }

  /// Does up to `most` jobs, and gives them.
  std::vector<v1::Job> work(ConnectionId connection, size_t most = 10'000) {
    std::vector<v1::Job> done;
    while (done.size() < most) {
      const auto job = next_job(connection);
      if (!job) break;
      const auto reply = finish(connection, result_of(connection, *job));
      EXPECT_TRUE(reply.has_ok()) << reply.DebugString();
      done.push_back(*job);
    }
    return done;
  }

  /// Has a worker come for one job and go again, so that `worker` keeps the job that it has.
  void work_once(const std::string& language = "script") {
    const ConnectionId visitor = add_worker(1, {language});
    const v1::Job job = next_job(visitor).value();
    offer(visitor, 0, {language});
    EXPECT_TRUE(finish(visitor, result_of(visitor, job, language)).has_ok());
    leave(visitor);
  }

  /// Hands a program in, has it built, and gives the version. `worker` is made if there is none.
  v1::Version enter(const std::string& name, const std::string& script, const std::string& language = "script") {
    if (worker == 0) worker = add_worker();
    const ConnectionId connection = author(name);
    const v1::Version version = ask(connection, submission(script, language)).version();
    if (version.state() == v1::VERSION_STATE_BUILDING) work(worker, 1);
    if (version.state() == v1::VERSION_STATE_WAITING) work_once(language);
    v1::Version built = ask(connection, fmt::format("get_version {{ number: {} }}", version.number())).version();
    leave(connection);
    return built;
  }

  std::string warnings() {
    const v1::Workers list = ask(host(), "list_workers {}").workers();
    return fmt::format("{}", fmt::join(list.warnings(), "\n"));
  }

  v1::Ladder ladder() { return ask(join(""), "get_ladder {}").ladder(); }

  /// `NAME VERSION` for each entry, in order of name.
  std::set<std::string> entries() {
    std::set<std::string> lines;
    const v1::Ladder shown = ladder();
    for (const auto& entry : shown.entries()) lines.insert(fmt::format("{} {}", entry.name(), entry.version()));
    return lines;
  }

  std::vector<server::Summary> stored_games() { return store->archive().history({}); }

  ConnectionId worker = 0;
};

}  // namespace letterpile::test
