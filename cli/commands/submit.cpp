// `letterpile submit`: hands a program in to a server's ladder, and waits for its build and its check; or tries it
// there.
#include "base/text.hpp"
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/submission.hpp"

namespace letterpile::cli {
namespace {

struct SubmitOptions {
  std::string path;
  std::string start;
  std::string language;
  bool no_wait = false;
  bool test = false;
  std::string opponent;
  std::optional<std::uint64_t> seed;
  std::uint32_t match = 0;
  bool marks = false;
};

Result<v1::Version> await_build(Asking& server, const v1::Version& version) {
  server.request.mutable_get_ladder();
  if (const auto ladder = server.ask<v1::Ladder>(); ladder && ladder->slots() == 0 && !version.has_rating()) {
    fmt::print(stderr, "Version {} is saved, and waits for a worker. It will be built even if you leave.\n",
               version.number());
  }
  const auto wait = [&](bool until_trouble) {
    server.request.mutable_get_version()->set_number(version.number());
    server.request.mutable_get_version()->set_wait(true);
    server.request.mutable_get_version()->set_until_trouble(until_trouble);
    return server.ask<v1::Version>();
  };
  auto built = wait(true);
  if (built && !built->trouble().empty()) {
    fmt::print(stderr, "Version {} is saved, and {}. You need not stay.\n", version.number(),
               printable(built->trouble()));
    built = wait(false);
  }
  if (built) return built;
  return fail("{}; version {} is saved, and 'letterpile ladder versions' shows what became of it",
              built.error().message, version.number());
}

Result<void> run_test(Asking& server, const SubmitOptions& options, const v1::Submit& program) {
  v1::RunTest& order = *server.request.mutable_run_test();
  *order.mutable_program() = program;
  order.set_opponent(options.opponent);
  if (options.seed) order.set_seed(*options.seed);
  if (options.match != 0) order.set_match_id(options.match);
  order.set_marks(options.marks);
  const auto run = server.ask<v1::TestRun>();
  if (!run) return fail(run.error());

  if (server.flags.json) {
    print_message(*run);
  } else {
    fmt::print(stderr, "{}", indented_lines(run->build_log(), ""));
    for (const v1::TestGame& game : run->games()) fmt::print(stderr, "{}\n", indented_lines(game.text(), ""));
    for (const v1::TestGame& game : run->games()) print_result(game.summary(), false);
    fmt::print("{}", indented_lines(run->marks().report(), ""));
    std::fflush(stdout);
    fmt::print(stderr, "{} Nothing was handed in.\n", printable(run->verdict()));
  }
  return run->fault().empty() ? Result<void>() : fail("{}", printable(run->fault()));
}

Result<void> hand_in(Asking& server, const SubmitOptions& options) {
  const auto bundle = read_own_project(options.path, {.start = options.start, .language = options.language});
  if (!bundle) return fail(bundle.error());
  v1::Submit program;
  *program.mutable_files() = bundle->files();
  program.set_language(options.language);
  if (options.test) return run_test(server, options, program);
  *server.request.mutable_submit() = program;
  auto version = server.ask<v1::Version>();
  if (version && !options.no_wait) version = await_build(server, *version);
  if (!version) return fail(version.error());

  const std::string what = fmt::format("version {} of {}", version->number(), printable(version->author()));
  server.flags.json ? print_message(*version) : fmt::print(stderr, "{}", indented_lines(version->log(), ""));
  if (version->state() == v1::VERSION_STATE_REJECTED) return fail("{} is rejected; the ladder is as it was", what);
  if (server.flags.json) return {};
  if (version->state() != v1::VERSION_STATE_ACCEPTED) {
    fmt::print("{} is handed in\n", what);
  } else {
    fmt::print("{} is accepted ({}){}\n", what, printable(version->language()),
               version->current() ? ", and is on the ladder" : "");
  }
  return {};
}

}  // namespace

void add_submit(Command root) {
  const ServerCommands<SubmitOptions> commands{{root, "letterpile", Audience::named}};
  SubmitOptions& options = *commands.options;
  Command command = commands.add(
      "submit", "Hand a program in to a server's ladder, or test it there",
      " --server 192.168.1.20:7626 --name ada bot.py\nletterpile submit --name ada --test --vs hard bot.py", hand_in);
  command.text("path", "PATH", options.path, "A source file, a project's folder, or a zip or tar archive").required();
  command.text("--start", "FILE", options.start, "The file that starts the program, if that is not clear");
  command.text("--language", "NAME", options.language, "The program's language, if its files do not show it");
  const Flag test = command.toggle("--test", options.test, "Have it play a pair of games, and hand nothing in");
  command.toggle("--no-wait", options.no_wait, "Leave once it is saved, without waiting for the build").excludes(test);
  const Flag marks =
      command.toggle("--marks", options.marks, "Mark it as 'grade' does, on public positions").needs(test);
  command
      .text("--vs", "NAME", options.opponent, "An anchor, an author, or a version of yours, as ada:2 (default: medium)")
      .needs(test)
      .excludes(marks);
  const Flag seed =
      command.seed(options.seed, "The deal of this seed (default: a new one)").needs(test).excludes(marks);
  command.id("--match", options.match, "The deal of this finished match, and by default your opponent in it")
      .needs(test)
      .excludes(marks)
      .excludes(seed);
}

}  // namespace letterpile::cli
