// `letterpile grade`: marks for a class's programs, with no server.
#include <unistd.h>

#include <filesystem>

#include "base/file.hpp"
#include "bot/worker/build_cache.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/csv_flags.hpp"
#include "cli/flags/language_flags.hpp"
#include "cli/flags/submission.hpp"
#include "cli/reports/grade_report.hpp"
#include "game/random.hpp"
#include "local/own_worker.hpp"
#include "server/ladder/bundle.hpp"
#include "server/model/limits.hpp"
#include "server/site/pages.hpp"

namespace letterpile::cli {
namespace {

/// A spreadsheet keeps a seed below this whole, and a person can type it.
constexpr std::uint64_t fresh_seeds = 1'000'000'000;

struct GradeCommand {
  std::vector<std::string> paths;
  std::string languages;
  std::string feedback;
  std::optional<std::uint64_t> seed;
  local::GradingOptions grading{.jobs = static_cast<int>(local::usable_cores())};
  bool json = false;
  CsvFlags csv;
};

Result<Millis> parse_answer_time(const std::string& text) {
  constexpr Millis least{10};
  constexpr Millis most{600'000};
  auto time = parse_seconds(text);
  if (!time || (*time >= least && *time <= most)) return time;
  return fail("{} is not from {} to {} seconds", quote(text), format_seconds(least), format_seconds(most));
}

/// On a terminal one line is rewritten. A log gets a line for every tenth submission.
void show_progress(std::string_view stage, size_t count, size_t total) {
  constexpr size_t logged_step = 10;
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r{} {} of {}{}", stage, count, total, count == total ? "\n" : "");
  } else if (count % logged_step == 0) {
    fmt::print(stderr, "{} {} of {}\n", stage, count, total);
  }
}

bot::ProgramFiles shipped_programs(const bot::Languages& languages) {
  bot::ProgramFiles files;
  for (const bot::Language& language : languages) files.push_back(language.starter);
  for (const auto& [name, source] : server::example_programs())
    files.push_back({std::string(name), std::string(source)});
  return files;
}

Result<void> make_feedback_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) == 0) return {};
  return fail("{}: {}", printable(folder), error ? error.message() : last_error().message);
}

Result<void> write_feedback(const std::string& folder, const Grades& grades) {
  for (const Graded& row : grades.rows) {
    const std::string path = std::filesystem::path(folder) / row.student.report_name;
    const auto written = write_bytes(path, format_feedback(row, grades.seed));
    if (!written) return fail("{}: {}", printable(path), written.error().message);
  }
  fmt::print(stderr, "{} in {}\n", counted(grades.rows.size(), "report is", "reports are"), printable(folder));
  return {};
}

Result<void> run_grade(GradeCommand options) {
  auto found = local::find_students(options.paths);
  if (!found) return fail(found.error());
  if (auto made = options.feedback.empty() ? Result<void>() : make_feedback_folder(options.feedback); !made)
    return made;
  std::vector<std::string> missing;
  const auto languages = usable_languages(options.languages, missing);
  if (!languages) return fail(languages.error());
  for (const std::string& notice : found->notices) fmt::print(stderr, "{}\n", notice);

  local::GradingOptions& grading = options.grading;
  grading.seed = options.seed.value_or(fresh_seed() % fresh_seeds);
  if (!options.seed) fmt::print(stderr, "The positions are new; --seed {} gives them again.\n", grading.seed);
  grading.shipped = shipped_programs(*languages);
  grading.progress = [&](std::string_view stage, size_t count) { show_progress(stage, count, found->students.size()); };
  std::multimap<size_t, size_t> by_place;
  for (const local::Student& student : found->students) by_place.emplace(student.place, by_place.size());
  std::vector<Result<bot::ProgramFiles>> submissions(by_place.size());
  for (const auto& [place, index] : by_place) {
    local::Student& student = found->students[index];
    const server::ProjectOptions choice{.start = student.start};
    const auto gather = [&](const v1::Submit& files) { return server::gather_submitted(files, choice); };
    const auto project = student.read ? student.read().and_then(gather) : read_project(student.path, choice);
    if (project) student.notes = project->notes;
    submissions[index] = project.map([](const server::Project& own) { return bot::files_of(own.bundle); });
  }
  auto marks = local::grade(submissions, *languages, grading);
  if (!marks) return fail("nothing is marked, through no fault of the programs: {}", marks.error().message);

  Grades grades{grading.seed};
  bool unknown_language = false;
  for (size_t index = 0; index < marks->size(); ++index) {
    local::Marks& own = (*marks)[index];
    if (own.language_missing || (submissions[index] && own.language.empty())) unknown_language = true;
    grades.rows.push_back({found->students[index], std::move(own)});
  }
  if (unknown_language) {
    for (const std::string& sentence : missing) fmt::print(stderr, "{}\n", sentence);
  }
  fmt::print("{}", options.json     ? grades_json(grades)
                   : options.csv.on ? format_grades_csv(grades, options.csv.decimal_comma)
                                    : format_grades(grades));
  std::fflush(stdout);
  return options.feedback.empty() ? Result<void>() : write_feedback(options.feedback, grades);
}

}  // namespace

void add_grade(Command root) {
  const auto options = std::make_shared<GradeCommand>();
  local::GradingOptions& grading = options->grading;
  Command command =
      root.subcommand("grade", "Mark programs in the sandbox, all on the same positions",
                      "letterpile grade handed-in/*\nletterpile grade --csv --feedback reports moodle.zip > marks.csv");
  command.texts("path", "PATH", options->paths, "A class's download, or a file, a folder or a zip for each submission")
      .required();
  command.seed(options->seed, "Chooses the positions (default: new ones)");
  command.text("--feedback", "DIR", options->feedback, "Also write each student's own report there");
  command.parsed("--time", "SECONDS", grading.time, parse_answer_time, "The CPU time for one answer")
      .shown_default(format_seconds(grading.time));
  command.number("--jobs", "N", grading.jobs, 1, static_cast<int>(server::most_worker_slots),
                 "Programs at once (default: all cores)");
  command.toggle("--json", options->json, "Print a line of JSON for each submission");
  add_csv_flags(command, options->csv, "Print the marks for a spreadsheet");
  add_languages_flag(command, options->languages);
  command.action([options] { return report(run_grade(*options)); });
}

}  // namespace letterpile::cli
