// `letterpile dictionary`: what the reader understood of a word list.
#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/words_report.hpp"

namespace letterpile::cli {
namespace {

struct DictionaryOptions {
  std::string file;
  ListOptions list;
  size_t rows = 5;
  bool json = false;
};

Exit run_dictionary(const DictionaryOptions& options) {
  if (const auto usable = check_list_flags(options.file, options.list); !usable)
    return report(usable.error(), Exit::usage);
  const auto list = load_file_or_builtin(options.file, options.list);
  if (!list) return report(list.error());
  print_notice(options.file, Dealer(list->dictionary).left_out());
  const auto shown = list->dictionary.words().first(std::min(options.rows, list->dictionary.size()));
  options.json ? fmt::print("{}\n", word_list_json(*list, shown)) : print_word_list(*list, shown);
  return Exit::done;
}

}  // namespace

void add_dictionary(Command root) {
  const auto options = std::make_shared<DictionaryOptions>();
  Command command = root.subcommand("dictionary", "Show how a word list is read",
                                    "letterpile dictionary words.csv\n"
                                    "letterpile dictionary frequencies.txt --score-column 3 --rows 20");
  command.text("file", "FILE", options->file, "A word list, - for standard input, or english").required();
  add_encoding_flag(command, options->list.encoding);
  add_shown_list_flags(command, options->list);
  command.number("--rows", "N", options->rows, size_t{0}, size_t{100'000'000}, "How many words to show")
      .shown_default("5");
  command.toggle("--json", options->json, "Print the report as JSON");
  command.action([options] { return run_dictionary(*options); });
}

}  // namespace letterpile::cli
