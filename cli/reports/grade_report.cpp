#include "cli/reports/grade_report.hpp"

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "client/terminal/columns.hpp"
#include "server/documents/csv.hpp"

namespace letterpile::cli {
namespace {

/// Of a compiler's words, in the table's notes.
constexpr size_t shown_log_lines = 8;

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string kind_word(const local::Marks& marks) {
  return !marks.kind ? "" : marks.kind == local::ProgramKind::bot ? "bot" : "puzzle";
}

/// Its name, or its path where two have one name.
std::string label_of(const std::vector<GradedSubmission>& all, const GradedSubmission& one) {
  return printable(std::ranges::count(all, one.name, &GradedSubmission::name) > 1 ? one.path : one.name);
}

std::string describe_miss(const local::Miss& miss) {
  if (!miss.fault.empty()) return miss.fault;
  return fmt::format("it took {}, and {} is better by {}", miss.taken, miss.best, counted(miss.given_away, "point"));
}

/// The first fault, or nothing.
std::string first_fault(const local::Marks& marks) {
  if (marks.kind) return marks.worst && marks.faults > 0 ? marks.worst->fault : "";
  const std::vector<std::string> log = lines_in(marks.build_log);
  const auto error =
      std::ranges::find_if(log, [](const std::string& line) { return line.find("error") != std::string::npos; });
  return "it could not be built: " + (error != log.end() ? *error : log.empty() ? "" : log.back());
}

/// Why it has no longer pile, or nothing if there is none.
std::string limit_of(const local::Marks& marks) {
  if (marks.reached_the_end() || !marks.kind) return "";
  if (marks.next_miss) return marks.next_miss->fault.empty() ? "a mistake" : marks.next_miss->fault;
  return "its time for all positions was used up";
}

/// A program's input with the words on one line.
std::string compact_input(const std::string& input) {
  const std::vector<std::string> lines = lines_in(input);
  std::string text;
  for (size_t index = 0; index < lines.size(); ++index) {
    const auto is_word = [&](size_t place) { return place >= 2 && std::ranges::count(lines[place], ' ') == 1; };
    text += (index == 0 ? "    " : is_word(index) && is_word(index - 1) ? "  " : "\n    ") + lines[index];
  }
  return text + '\n';
}

std::string format_notes(const std::vector<GradedSubmission>& all, const local::Marks& marks) {
  if (marks.copy_of) return fmt::format("  It has the same source as {}.\n", label_of(all, all[*marks.copy_of]));
  std::string text;
  if (!marks.kind) {
    text = "  It could not be built:\n";
    const std::vector<std::string> log = lines_in(marks.build_log);
    for (size_t index = 0; index < log.size(); ++index) {
      if (index < shown_log_lines || index + 1 == log.size()) text += "    " + log[index] + '\n';
      if (index == shown_log_lines && index + 1 < log.size()) text += "    ...\n";
    }
    return text;
  }
  if (marks.unasked > 0) {
    text += fmt::format("  It was not asked the last {}, after its faults or for want of time.\n",
                        counted(marks.unasked, "position"));
  } else if (!marks.next_miss && !limit_of(marks).empty()) {
    text += "  It had no time left for longer piles.\n";
  }
  if (marks.wrong_scores > 0)
    text += fmt::format("  It foretold wrong scores {}.\n", counted(marks.wrong_scores, "time"));
  if (!marks.worst) return text;
  return text +
         fmt::format("  {}: {}\n{}",
                     marks.best_choices == marks.choices && marks.faults == 0 ? "On a longer pile" : "Worst position",
                     describe_miss(*marks.worst), compact_input(marks.worst->input));
}

Json miss_json(const std::optional<local::Miss>& miss) {
  if (!miss) return nullptr;
  return {{"input", miss->input},
          {"fault", or_null(!miss->fault.empty(), miss->fault)},
          {"taken", or_null(!miss->taken.empty(), miss->taken)},
          {"best", or_null(!miss->best.empty(), miss->best)},
          {"given_away", miss->given_away}};
}

}  // namespace

std::string format_grades(const std::vector<GradedSubmission>& all) {
  client::Rows rows{{"name", "language", "kind", "best moves", "given away", "longest pile", "faults"}};
  std::string notes;
  for (const GradedSubmission& one : all) {
    const local::Marks& marks = one.marks;
    rows.push_back({label_of(all, one), marks.language, marks.kind ? kind_word(marks) : "not built",
                    fmt::format("{:.0f}%", 100 * marks.optimal()), std::to_string(marks.given_away),
                    std::to_string(marks.longest_pile), std::to_string(marks.faults)});
    if (const std::string own = format_notes(all, marks); !own.empty())
      notes += fmt::format("\n{}\n{}", label_of(all, one), own);
  }
  return client::format_columns(rows, "lllrrrr") + notes;
}

std::string format_grades_csv(const std::vector<GradedSubmission>& all, bool decimal_comma) {
  using server::name_cell;
  using server::text_cell;
  server::Csv csv(decimal_comma);
  csv.add_row({"name", "path", "language", "kind", "optimal", "best_choices", "choices", "unasked", "given_away",
               "longest_pile", "limit", "faults", "fault", "wrong_scores", "copy_of", "worst", "worst_input"});
  for (const auto& [name, path, marks] : all) {
    std::string input = marks.worst ? marks.worst->input : "";
    std::ranges::replace(input, '\n', ' ');
    csv.add_row({name_cell(name), name_cell(path), name_cell(marks.language), kind_word(marks),
                 csv.number(fmt::format("{:.4f}", marks.optimal())), std::to_string(marks.best_choices),
                 std::to_string(marks.choices), std::to_string(marks.unasked), std::to_string(marks.given_away),
                 std::to_string(marks.longest_pile), text_cell(limit_of(marks)), std::to_string(marks.faults),
                 text_cell(first_fault(marks)), std::to_string(marks.wrong_scores),
                 marks.copy_of ? name_cell(all[*marks.copy_of].path) : "",
                 text_cell(marks.worst ? describe_miss(*marks.worst) : ""), text_cell(input)});
  }
  return csv.text();
}

std::string grades_json(const std::vector<GradedSubmission>& all) {
  const auto text_or_null = [](const std::string& text) { return or_null(!text.empty(), text); };
  std::string lines;
  for (const auto& [name, path, marks] : all) {
    lines += json_line({{"name", name},
                        {"path", path},
                        {"language", text_or_null(marks.language)},
                        {"kind", text_or_null(kind_word(marks))},
                        {"optimal", marks.optimal()},
                        {"best_choices", marks.best_choices},
                        {"choices", marks.choices},
                        {"unasked", marks.unasked},
                        {"given_away", marks.given_away},
                        {"longest_pile", marks.longest_pile},
                        {"limit", text_or_null(limit_of(marks))},
                        {"faults", marks.faults},
                        {"fault", text_or_null(first_fault(marks))},
                        {"wrong_scores", marks.wrong_scores},
                        {"copy_of", text_or_null(marks.copy_of ? all[*marks.copy_of].path : "")},
                        {"worst", miss_json(marks.worst)},
                        {"build_log", marks.build_log}}) +
             '\n';
  }
  return lines;
}

}  // namespace letterpile::cli
