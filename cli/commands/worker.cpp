// `letterpile worker`: builds, runs and times the programs of a server's ladder.
#include "bot/worker/worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/file.hpp"
#include "base/private_file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/language_flags.hpp"
#include "cli/reports/grade_report.hpp"
#include "local/own_worker.hpp"
#include "server/model/limits.hpp"
#include "server/net/sockets.hpp"

namespace letterpile::cli {
namespace {

struct WorkerOptions {
  ConnectionFlags connection;
  std::string token_file;
  std::string languages;
  bot::WorkerPlan plan{.slots = local::usable_cores()};
};

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return clip(name.data(), 60);
}

Result<client::Login> worker_login(const WorkerOptions& options) {
  if (options.token_file.empty()) return options.connection.as_worker();
  return read_token(options.token_file).map([&](const std::string& token) {
    client::Login login = options.connection.anonymous();
    login.hello.set_worker_token(token);
    return login;
  });
}

Result<v1::Marks> mark_for_test(const bot::Build& build, std::uint64_t seed, std::stop_token stop) {
  return local::mark(build, local::Exam(seed), {.stop = std::move(stop)}).map([&](const local::Marks& marks) {
    return marks_message(marks, seed);
  });
}

/// What another try cannot mend is a wrong use, after which the systemd unit does not restart it.
Exit run_worker(const WorkerOptions& options) {
  server::raise_descriptor_limit();  // The usual 1024 would run out at about thirty slots.
  client::Loop loop;
  const auto stop = [&loop] { loop.stop(); };
  const std::array signals{loop.on_signal(SIGINT, stop), loop.on_signal(SIGTERM, stop)};

  std::vector<std::string> missing;
  auto languages = usable_languages(options.languages, missing);
  if (!languages) return report(languages.error(), Exit::usage);
  for (const std::string& sentence : missing) tell(sentence);
  auto login = worker_login(options);
  if (!login) return report(login.error(), Exit::usage);
  login->advice[v1::ERROR_CODE_FORBIDDEN] = ", so copy the file worker-token from there";
  bool forbidden = false;
  login->refused = [&forbidden](v1::ErrorCode code) { forbidden = code == v1::ERROR_CODE_FORBIDDEN; };
  const bool servers_own = !environment_value(local::OwnWorker::variable).empty();
  if (servers_own) login->endpoint.descriptor = local::OwnWorker::descriptor;

  bot::WorkerPlan plan = options.plan;
  if (plan.name.empty()) plan.name = machine_name();
  plan.languages = std::move(*languages);
  plan.marker = mark_for_test;
  std::vector<std::string> names;
  for (const bot::Language& language : plan.languages) names.push_back(language.name);
  const std::string greeting =
      fmt::format("working for {} with {}; languages: {}", servers_own ? "this server" : login->endpoint.text(),
                  counted(plan.slots, "slot"), fmt::join(names, ", "));

  Result<void> result;
  bool connected = false;
  const auto finished = [&](const Result<void>& ending) {
    // A server's own worker ends with it.
    if (!servers_own || !connected) result = ending;
    loop.stop();
  };
  const bot::Worker worker(
      loop, *login, std::move(plan),
      {.connected = [&] { connected = true, tell(greeting); }, .notice = tell, .finished = finished});
  loop.run();
  if (!result && forbidden) return report(result.error(), Exit::usage);
  return report(result);
}

}  // namespace

void add_worker(Command root) {
  const auto options = std::make_shared<WorkerOptions>();
  bot::WorkerPlan& plan = options->plan;
  Command command =
      root.subcommand("worker", "Build and run the programs of a server's ladder, in a sandbox",
                      "letterpile worker\n"
                      "letterpile worker --server tls://letters.example.org:7626 --token-file worker-token");
  add_connection_flags(command, options->connection).shown_default(Address().text());
  add_data_flag(command, options->connection)
      .excludes(
          command.text("--token-file", "FILE", options->token_file, "A copy of worker-token from that directory"));
  command.config_file("A file with a line 'flag = value' for any of these flags");
  command.number("--slots", "N", plan.slots, 1U, server::most_worker_slots,
                 "Games at once (default: one for each core)");
  command.text("--name", "NAME", plan.name, "How the host sees this worker (default: the machine's name)");
  command.parsed("--exit-when-idle", "SECONDS", plan.most_idle, parse_seconds, "Exit after this long without work");
  add_languages_flag(command, options->languages);
  command.action([options] { return run_worker(*options); });
}

}  // namespace letterpile::cli
