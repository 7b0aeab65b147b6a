// `letterpile solve`: the best first letter and the scores under perfect play.
#include "engine/solve.hpp"

#include "cli/commands.hpp"
#include "game/puzzle.hpp"

namespace letterpile::cli {
namespace {

struct SolveOptions {
  std::vector<std::string> files;
};

Exit run_solve(const SolveOptions& options) {
  Exit status = Exit::done;
  for (const std::string& file : options.files.empty() ? std::vector<std::string>{"-"} : options.files) {
    const auto deal = read_puzzle(file);
    if (!deal) {
      status = report(deal.error());
      continue;
    }
    const Solution solution = solve(*deal, deal->start());
    fmt::print("{} {}\n", deal->pile().letter(solution.line.front()), format_scores(solution.scores));
  }
  return status;
}

}  // namespace

void add_solve(Command root) {
  const auto options = std::make_shared<SolveOptions>();
  Command command = root.subcommand("solve", "Find the best first letter and the scores under perfect play",
                                    "letterpile solve puzzle.txt");
  command.texts("files", "FILE", options->files, "Puzzle files (default: standard input)");
  command.action([options] { return run_solve(*options); });
}

}  // namespace letterpile::cli
