// The one executable.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <string_view>

#include "cli/commands/commands.hpp"

namespace {

/// A closed standard descriptor would go to the next file or socket opened, and with it all that we print.
bool fill_standard_descriptors() {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor) return false;
  }
  return true;
}

/// To declare every command's flags takes longer than most commands do, so it declares only the one that is called.
/// Any other first word needs them all: for the help, for a guess at what was meant, or for `generate`.
void declare_commands(letterpile::cli::Command root, std::string_view first_word) {
  using namespace letterpile::cli;
  struct Entry {
    std::string_view name;
    void (*add)(Command);
  };
  constexpr auto commands = std::to_array<Entry>({
      {"play", add_play},
      {"serve", add_serve},
      {"bot", add_bot},
      {"worker", add_worker},
      {"watch", add_watch},
      {"lobby", add_lobby},
      {"history", add_history},
      {"leaderboard", add_leaderboard},
      {"tournament", add_tournament},
      {"submit", add_submit},
      {"ladder", add_ladder},
      {"arena", add_arena},
      {"grade", add_grade},
      {"admin", add_admin},
      {"solve", add_solve},
      {"analyse", add_analyse},
      {"replay", add_replay},
      {"deal", add_deal},
      {"dictionary", add_dictionary},
  });
  if (const auto called = std::ranges::find(commands, first_word, &Entry::name); called != commands.end()) {
    return called->add(root);
  }
  for (const Entry& command : commands) command.add(root);
  add_generate(root);
}

}  // namespace

int main(int count, char** arguments) {
  using namespace letterpile::cli;
  if (!fill_standard_descriptors()) {
    std::perror("/dev/null");
    return static_cast<int>(Exit::failed);
  }
  try {
    CommandLine line("Letterpile: a two-player word game, with a match server and a minimax bot.", LETTERPILE_VERSION);
    declare_commands(line.root(), count > 1 ? arguments[1] : "");
    const Exit status = line.run(count, arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      return static_cast<int>(report(letterpile::Error{"standard output could not be written"}));
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(Exit::failed);
  }
}
