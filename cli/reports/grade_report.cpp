#include "cli/reports/grade_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/mistake_report.hpp"
#include "client/terminal/columns.hpp"
#include "server/documents/csv.hpp"
#include "server/ladder/turns.hpp"

namespace letterpile::cli {
namespace {

using server::name_cell;
using server::text_cell;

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

/// Its name, or its path where two have one name and no ids.
std::string label_of(const Grades& grades, const local::Student& student) {
  const auto is_namesake = [&](const Graded& row) { return row.student.name == student.name; };
  if (std::ranges::count_if(grades.rows, is_namesake) == 1) return printable(student.name);
  return printable(student.id.empty() ? student.path : fmt::format("{} ({})", student.name, student.id));
}

/// The path of the source that it shares. A shipped program has the one under which the server offers it.
std::string source_of(const Grades& grades, const local::Marks& marks) {
  if (!marks.copy_of_shipped.empty()) return "examples/" + marks.copy_of_shipped;
  return marks.copy_of ? grades.rows[*marks.copy_of].student.path : "";
}

/// What the teacher should look at before trusting the mark.
std::string remark_of(const Grades& grades, size_t index) {
  const auto& [student, marks] = grades.rows[index];
  std::vector<std::string> sharers;
  if (!marks.copy_of_shipped.empty()) sharers.push_back("the shipped " + marks.copy_of_shipped);
  for (size_t other = 0; other < grades.rows.size(); ++other) {
    const auto& [someone, theirs] = grades.rows[other];
    if (other != index && theirs.copy_of.value_or(other) == marks.copy_of.value_or(index)) {
      sharers.push_back(label_of(grades, someone));
    }
  }
  std::vector<std::string> remarks;
  if (!student.remark.empty()) remarks.push_back(printable(student.remark));
  if (marks.language_missing) remarks.emplace_back("it was not run, since this machine lacks its language");
  if (!sharers.empty()) remarks.push_back(fmt::format("it has the same source as {}", fmt::join(sharers, ", ")));
  return fmt::to_string(fmt::join(remarks, "; "));
}

/// A number stays one, so that a spreadsheet can look it up in the course site's table.
std::string id_cell(const std::string& id) {
  constexpr size_t exact_digits = 11;
  if (id.size() <= exact_digits && !id.starts_with('0') && std::ranges::all_of(id, ascii::is_digit)) return id;
  return ascii::is_letter(id.front()) && id.find('@') != std::string::npos ? text_cell(id) : name_cell(id);
}

std::string describe_miss(const local::Miss& miss) {
  if (!miss.fault.empty()) return miss.fault;
  return fmt::format("it took {}, and {} is better by {}", miss.taken, miss.best, counted(miss.given_away, "point"));
}

/// The first fault, or nothing.
std::string first_fault(const local::Marks& marks) {
  if (marks.kind) return marks.worst && marks.faults > 0 ? marks.worst->fault : "";
  return "it could not be built: " + server::gist_of_build_log(marks.build_log);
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

/// What went wrong, in lines that are indented.
std::string format_notes(const local::Marks& marks, size_t log_lines) {
  std::string text;
  if (!marks.kind) {
    text = "  It could not be built:\n";
    const std::vector<std::string> log = lines_in(marks.build_log);
    for (size_t index = 0; index < log.size(); ++index) {
      if (index < log_lines || index + 1 == log.size()) text += "    " + log[index] + '\n';
      if (index == log_lines && index + 1 < log.size()) text += "    ...\n";
    }
    return text;
  }
  if (marks.unasked > 0) {
    text += fmt::format("  It was not asked the last {}, after its faults.\n", counted(marks.unasked, "position"));
  } else if (!marks.next_miss && !limit_of(marks).empty()) {
    text += "  It had no time left for longer piles.\n";
  }
  if (marks.wrong_scores > 0)
    text += fmt::format("  It foretold wrong scores {}.\n", counted(marks.wrong_scores, "time"));
  if (marks.worst && (marks.faults > 0 || !marks.smallest)) {
    text += fmt::format("  {}: {}\n{}", marks.faults > 0 ? "Its first fault" : "On a longer pile, which costs no marks",
                        describe_miss(*marks.worst), compact_input(marks.worst->input));
  }
  if (marks.smallest) text += indented_lines(format_mistake(*marks.smallest), "  ");
  return text;
}

std::string tree_of(const local::Marks& marks) { return marks.smallest ? format_mistake_tree(*marks.smallest) : ""; }

Json miss_json(const std::optional<local::Miss>& miss) {
  if (!miss) return nullptr;
  return {{"input", miss->input},
          {"fault", or_null(miss->fault)},
          {"taken", or_null(miss->taken)},
          {"best", or_null(miss->best)},
          {"given_away", miss->given_away}};
}

}  // namespace

std::string format_grades(const Grades& grades) {
  const bool with_ids = std::ranges::any_of(grades.rows, [](const Graded& row) { return !row.student.id.empty(); });
  client::Rows rows{{"name", "id", "language", "kind", "mark", "best moves", "given away", "longest pile", "faults"}};
  std::string notes;
  for (size_t index = 0; index < grades.rows.size(); ++index) {
    const auto& [student, marks] = grades.rows[index];
    const std::string label = label_of(grades, student);
    rows.push_back({label, printable(student.id), marks.language, marks.kind ? kind_word(marks) : "not built",
                    std::to_string(marks.mark()), fmt::format("{} of {}", marks.best_choices, marks.choices),
                    std::to_string(marks.given_away), std::to_string(marks.longest_pile),
                    std::to_string(marks.faults)});
    std::string own = remark_of(grades, index);
    if (!own.empty()) own = fmt::format("  {}{}.\n", ascii::to_upper(own.front()), own.substr(1));
    own += format_notes(marks, shown_log_lines) + (grades.rows.size() == 1 ? tree_of(marks) : "");
    if (!own.empty()) notes += fmt::format("\n{}\n{}", label, own);
  }
  if (!with_ids) {
    for (auto& row : rows) row.erase(row.begin() + 1);
  }
  return fmt::format("{}\nMarks are out of 100, on the positions of seed {}.\n{}",
                     client::format_columns(rows, with_ids ? "llllrrrrr" : "lllrrrrr"), grades.seed, notes);
}

std::string format_feedback(const Graded& row, std::uint64_t seed) {
  const auto& [student, marks] = row;
  const std::string name = printable(student.full_name.empty() ? student.name : student.full_name);
  std::string text = fmt::format("{}Mark: {} of 100, on the positions of seed {}.\n", name.empty() ? "" : name + "\n\n",
                                 marks.mark(), seed);
  if (marks.kind) {
    text += fmt::format(
        "Your program took the better letter in {} of {} positions. A program gets about {} without searching to the "
        "end,\nso the mark counts those above that.{}\n",
        marks.best_choices, marks.choices, marks.unearned_choices(),
        marks.failed_game ? " Its fault in a whole game counts as one more miss." : "");
  }
  if (marks.longest_pile > 0)
    text += fmt::format("It missed nothing on piles of up to {} letters.\n", marks.longest_pile);
  if (!marks.copy_of_shipped.empty())
    text += fmt::format("It has the same source as the shipped {}.\n", marks.copy_of_shipped);
  for (const std::string& note : student.notes) text += note + '\n';
  text += '\n' + format_notes(marks, SIZE_MAX) + tree_of(marks);
  if (!marks.smallest) return text;
  return text + "\nTo see it happen, give your program these lines:\n\n" + marks.smallest->input;
}

v1::Marks marks_message(const local::Marks& marks, std::uint64_t seed) {
  v1::Marks message;
  message.set_mark(static_cast<std::uint32_t>(marks.mark()));
  message.set_faults(static_cast<std::uint32_t>(marks.faults));
  message.set_report(format_feedback({{}, marks}, seed));
  if (marks.smallest) *message.mutable_mistake() = mistake_message(*marks.smallest);
  return message;
}

std::string format_grades_csv(const Grades& grades, bool decimal_comma) {
  server::Csv csv(decimal_comma);
  csv.add_row({"name",    "id",           "mark",    "remark",  "full_name",   "path",         "language", "kind",
               "optimal", "best_choices", "choices", "unasked", "given_away",  "longest_pile", "limit",    "faults",
               "fault",   "wrong_scores", "copy_of", "worst",   "worst_input", "seed"});
  for (size_t index = 0; index < grades.rows.size(); ++index) {
    const auto& [student, marks] = grades.rows[index];
    std::string input = marks.worst ? marks.worst->input : "";
    std::ranges::replace(input, '\n', ' ');
    // A remark may come from a file, so it starts with a word of ours only if that file is ours.
    const std::string remark = remark_of(grades, index);
    csv.add_row({name_cell(student.name),
                 id_cell(student.id),
                 std::to_string(marks.mark()),
                 remark.empty() || ascii::is_letter(remark.front()) ? text_cell(remark) : name_cell(remark),
                 name_cell(student.full_name),
                 name_cell(student.path),
                 name_cell(marks.language),
                 kind_word(marks),
                 csv.number(fmt::format("{:.4f}", marks.optimal())),
                 std::to_string(marks.best_choices),
                 std::to_string(marks.choices),
                 std::to_string(marks.unasked),
                 std::to_string(marks.given_away),
                 std::to_string(marks.longest_pile),
                 text_cell(limit_of(marks)),
                 std::to_string(marks.faults),
                 text_cell(first_fault(marks)),
                 std::to_string(marks.wrong_scores),
                 name_cell(source_of(grades, marks)),
                 text_cell(marks.worst ? describe_miss(*marks.worst) : ""),
                 text_cell(input),
                 id_cell(std::to_string(grades.seed))});
  }
  return csv.text();
}

std::string grades_json(const Grades& grades) {
  std::string lines;
  for (size_t index = 0; index < grades.rows.size(); ++index) {
    const auto& [student, marks] = grades.rows[index];
    lines += json_line({{"name", student.name},
                        {"id", or_null(student.id)},
                        {"mark", marks.mark()},
                        {"remark", or_null(remark_of(grades, index))},
                        {"full_name", or_null(student.full_name)},
                        {"path", student.path},
                        {"language", or_null(marks.language)},
                        {"kind", or_null(kind_word(marks))},
                        {"optimal", marks.optimal()},
                        {"best_choices", marks.best_choices},
                        {"choices", marks.choices},
                        {"unasked", marks.unasked},
                        {"given_away", marks.given_away},
                        {"longest_pile", marks.longest_pile},
                        {"limit", or_null(limit_of(marks))},
                        {"faults", marks.faults},
                        {"fault", or_null(first_fault(marks))},
                        {"wrong_scores", marks.wrong_scores},
                        {"copy_of", or_null(source_of(grades, marks))},
                        {"worst", miss_json(marks.worst)},
                        {"smallest", marks.smallest ? mistake_json(*marks.smallest) : Json()},
                        {"build_log", marks.build_log},
                        {"seed", grades.seed}}) +
             '\n';
  }
  return lines;
}

}  // namespace letterpile::cli
