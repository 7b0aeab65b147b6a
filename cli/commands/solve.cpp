// `letterpile solve`: the best first letter and the scores under perfect play.
#include "engine/solve.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "base/file.hpp"
#include "bot/program_input.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/budget_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/solve_report.hpp"
#include "client/terminal/phrases.hpp"
#include "game/record.hpp"

namespace letterpile::cli {
namespace {

/// A shorter pile is solved before anyone could read its progress, and answers need not be flushed one by one.
constexpr int long_pile = 40;

struct SolveOptions {
  std::vector<std::string> files;
  std::optional<Pile> pile;
  std::string dictionary;
  ListOptions list;
  Budget budget;
  std::optional<size_t> after;
  bool line = false;
  bool tree = false;
  bool dot = false;
  bool json = false;
};

Result<size_t> parse_move_count(const std::string& given) {
  if (given == "all") return Pile::max_size;
  if (const auto count = number_from<size_t>(given); count && *count <= Pile::max_size) return *count;
  return fail("{} is neither a whole number from 0 to {} nor 'all'", quote(given), Pile::max_size);
}

Solution solve_with_progress(const Deal& deal, const Position& position, const Budget& budget) {
  const int letters = std::popcount(position.left());
  if (letters == 0) return {.scores = deal.scores(position)};
  if (letters < long_pile) return solve(deal, position, budget);
  std::fflush(stdout);
  if (isatty(STDERR_FILENO) == 0) return solve(deal, position, budget);

  constexpr std::string_view clear_line = "\r\x1b[K";
  const auto start = std::chrono::steady_clock::now();
  Solution solution = solve(deal, position, budget, [&](const Progress& progress) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "{}{:.1f} s, {:.1f}M nodes, {} of {} letters ahead: {} {}", clear_line, spent.count(),
               static_cast<double>(progress.nodes) / 1e6, progress.depth, letters, deal.pile().letter(progress.letter),
               client::format_margin(progress.value, false));
  });
  fmt::print(stderr, "{}", clear_line);
  return solution;
}

Result<void> print_answer(const SolvedPosition& solved, const SolveOptions& options) {
  const Deal& deal = solved.deal;
  std::optional<TreeNode> tree;
  if (options.tree || options.dot) {
    auto grown = minimax_tree(deal, solved.position());
    if (!grown) return fail("{}{}", solved.file ? file_label(*solved.file) + ": " : "", grown.error().message);
    tree = std::move(*grown);
  }
  if (options.dot) {
    fmt::print("{}", format_dot(deal, *tree));
    return {};
  }
  const Solution solution = solve_with_progress(deal, solved.position(), options.budget);
  if (options.json) {
    fmt::print("{}\n", solution_json(solved, solution, options.line, tree));
  } else {
    fmt::print("{}{}{}", format_answer(solved, solution), options.line ? format_line(solved, solution) : "",
               tree ? format_tree(deal, *tree) : "");
  }
  return {};
}

Exit solve_pile(const SolveOptions& options) {
  const auto list = load_file_or_builtin(options.dictionary, options.list);
  if (!list) return report(list.error());
  const Deal deal(*options.pile, list->dictionary);
  if (deal.entries().empty()) {
    fmt::print(stderr, "{}: no word can be spelled with the letters of the pile\n", file_label(options.dictionary));
  }
  const auto printed = print_answer({deal}, options);
  return printed ? Exit::done : report(printed.error());
}

Result<void> solve_file(const std::string& file, const SolveOptions& options) {
  const auto text = read_file(file);
  if (!text) return fail(text.error());
  auto records = parse_records(*text, file_label(file), options.list.encoding);
  std::optional<size_t> after = options.after;
  if (const auto input = records ? std::nullopt : bot::parse_program_input(*text)) {
    records = std::vector{*input};
    after = after.value_or(input->moves.size());
  }
  if (!records) return fail(records.error());
  for (const Record& record : *records) {
    SolvedPosition solved{record.deal, file, record.tag("match")};
    if (after) solved.played.emplace(record.moves).resize(std::min(*after, record.moves.size()));
    if (auto printed = print_answer(solved, options); !printed) return printed;
  }
  return {};
}

Exit run_solve(const SolveOptions& options) {
  if (const auto usable = check_list_flags(options.dictionary, options.list, !options.pile); !usable)
    return report(usable.error(), Exit::usage);
  if (options.pile) return solve_pile(options);
  if (options.files.empty() && isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "Type or paste a puzzle, then press Ctrl-D.\n");
  }
  Exit status = Exit::done;
  for (const std::string& file : options.files.empty() ? std::vector<std::string>{"-"} : options.files) {
    if (const auto printed = solve_file(file, options); !printed) status = report(printed.error());
  }
  return status;
}

}  // namespace

void add_solve(Command root) {
  const auto options = std::make_shared<SolveOptions>();
  Command command = root.subcommand("solve", "Find the best first letter and the scores under perfect play",
                                    "letterpile solve --line puzzle.txt\n"
                                    "letterpile solve --pile QWERTYUIOPASDFGHJKLZXCVBNM --dictionary words.txt\n"
                                    "letterpile solve --dot puzzle.txt | dot -Tsvg > tree.svg");
  const Flag files = command.texts("files", "FILE", options->files,
                                   "Files of puzzles or records, or what a bot was sent (default: standard input)");
  Flag pile = command.parsed("--pile", "LETTERS", options->pile, Pile::parse, "Solve this pile instead of a file");
  Flag dictionary = command.text("--dictionary", "FILE", options->dictionary, "The word list for --pile, or english");
  pile.needs(dictionary).excludes(files);
  dictionary.needs(pile);
  const Flag line = command.toggle("--line", options->line, "Print the whole perfect game and each seat's words");
  command.toggle("--tree", options->tree, fmt::format("Draw the minimax tree (up to {} letters)", most_tree_letters));
  Flag dot = command.toggle("--dot", options->dot, "Print only that tree, for Graphviz");
  dot.excludes(line).excludes(command.toggle("--json", options->json, "Print each answer as a line of JSON"));
  command
      .parsed("--after", "N|all", options->after, parse_move_count,
              "Solve from the position after so many of a record's moves (default: 0)")
      .excludes(pile);
  add_budget_flags(command, options->budget, "Give the best found after this long on each puzzle");
  for (const char* name : {"--time", "--threads", "--hash"}) dot.excludes(command.flag(name));
  add_encoding_flag(command, options->list.encoding);
  add_list_flags(command, options->list);
  command.action([options] { return run_solve(*options); });
}

}  // namespace letterpile::cli
