// `letterpile submit`: hands a program in to a server's ladder, and waits for its build and its check.
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/submission.hpp"
#include "cli/reports/ladder_report.hpp"

namespace letterpile::cli {
namespace {

struct SubmitOptions {
  std::string path;
  std::string start;
  std::string language;
  bool no_wait = false;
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

Result<void> hand_in(Asking& server, const SubmitOptions& options) {
  const auto bundle = read_own_project(options.path, {.start = options.start, .language = options.language});
  if (!bundle) return fail(bundle.error());
  *server.request.mutable_submit()->mutable_files() = bundle->files();
  server.request.mutable_submit()->set_language(options.language);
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
  const ServerCommands<SubmitOptions> commands{{root, "letterpile", Audience::anyone}};
  SubmitOptions& options = *commands.options;
  Command command = commands.add("submit", "Hand a program in to a server's ladder",
                                 " --server 192.168.1.20:7626 --name ada bot.py", hand_in);
  command.text("path", "PATH", options.path, "A source file, a project's folder, or a zip or tar archive").required();
  add_name_flag(command, commands.group.flags->name, "Your name").required();
  command.text("--start", "FILE", options.start, "The file that starts the program, if that is not clear");
  command.text("--language", "NAME", options.language, "The program's language, if its files do not show it");
  command.toggle("--no-wait", options.no_wait, "Leave once it is saved, without waiting for the build");
}

}  // namespace letterpile::cli
