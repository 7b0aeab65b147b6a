#include "local/grading/marks.hpp"

#include <atomic>
#include <cmath>
#include <map>
#include <thread>

#include "base/text.hpp"
#include "bot/program/sandbox/build.hpp"
#include "local/grading/copies.hpp"

namespace letterpile::local {
namespace {

/// The search for a small mistake ends after this many times the time for one answer.
constexpr int answers_in_shrinking_time = 3;

/// One submission's way through the exam.
class Marking {
 public:
  Marking(const Exam& exam, const GradingOptions& options, Marks& marks)
      : exam_(exam), marks_(marks), time_(options.time) {}

  /// Without an examinee, no position is asked.
  Result<void> run(const Examinee* examinee) {
    examinee_ = examinee;
    if (auto begun = examinee != nullptr ? begin() : Result<void>(); !begun) return begun;
    bool perfect = true;
    for (size_t step = 0; step < Exam::lengths.size(); ++step) {
      const bool counted = Exam::lengths.at(step) <= Exam::longest_counted;
      if (!counted && (!perfect || !may_ask(counted) || marks_.reached_the_end())) break;
      size_t number = 0;
      for (const Question& question : exam_.questions(step)) {
        const auto right = put(question, number++, counted);
        if (!right) return fail(right.error());
        perfect = perfect && *right;
        if (!perfect && !counted) break;
      }
      if (perfect) marks_.longest_pile = Exam::lengths.at(step);
    }
    if (!marks_.worst) marks_.worst = marks_.next_miss;
    return marks_.smallest ? shrink_mistake() : Result<void>();
  }

 private:
  Result<void> begin() {
    const auto kind = examinee_->find_kind();
    if (!kind) return fail(kind.error());
    marks_.kind = *kind;
    if (*kind == ProgramKind::puzzle) return {};
    // Single positions would not show that it fails at its second turn, or at the last letter.
    return examinee_->play_out(exam_.whole_game()).map([this](const Attempt& game) {
      marks_.failed_game = !game.letter;
      if (!game.letter) count({.input = game.input, .fault = game.letter.error().message});
    });
  }

  /// A program that is slow but in time loses no counted position by that.
  bool may_ask(bool counted) const {
    return examinee_ != nullptr &&
           (counted ? time_lost_ : time_used_) < GradingOptions::answers_in_total_time * time_ &&
           (answered_ || marks_.faults < GradingOptions::faults_before_an_answer);
  }

  /// Says whether it took the better letter.
  Result<bool> put(const Question& start, size_t number, bool counted) {
    marks_.choices += counted ? 1 : 0;
    if (!may_ask(counted)) {
      marks_.unasked += counted ? 1 : 0;
      marks_.given_away += counted ? start.stake() : 0;
      return false;
    }
    // A bot gets half of them with letters in the hands, in either seat.
    const int taken = counted && marks_.kind == ProgramKind::bot ? static_cast<int>(number % 4) : 0;
    const Question question = taken >= 2 ? in_mid_game(start, taken) : start;
    const auto attempt = examinee_->ask(*marks_.kind, question);
    if (!attempt) return fail(attempt.error());
    time_used_ += attempt->cpu_time;
    if (!attempt->letter) time_lost_ += attempt->cpu_time;
    answered_ = answered_ || attempt->letter.has_value();
    const Hint& values = question.values;
    if (counted && attempt->margin && attempt->margin != values.value_of(values.best)) ++marks_.wrong_scores;
    if (attempt->letter == values.best) {
      marks_.best_choices += counted ? 1 : 0;
      return true;
    }

    const Pile& pile = question.deal->pile();
    const Miss miss{.input = attempt->input,
                    .fault = attempt->letter ? "" : attempt->letter.error().message,
                    .taken = attempt->letter ? pile.letter(*attempt->letter) : "",
                    .best = pile.letter(values.best),
                    .given_away = question.stake()};
    if (!marks_.next_miss) marks_.next_miss = miss;
    if (counted) count(miss);
    if (counted && attempt->letter && !marks_.smallest) {
      marks_.smallest = {question.deal, question.position, values, *attempt->letter, attempt->input};
    }
    return false;
  }

  Result<void> shrink_mistake() {
    Millis left = answers_in_shrinking_time * time_;
    const auto ask = [&](const Question& question) -> Result<bot::Answer> {
      if (left <= Millis(0)) return bot::Answer{.letter = fail("no time is left")};
      return examinee_->ask(*marks_.kind, question).map([&](const Attempt& attempt) {
        left -= attempt.cpu_time;
        return bot::Answer{attempt.input, attempt.letter};
      });
    };
    // The exam has shown that it is sound on still shorter piles.
    const bot::MistakeScope scope{std::max(2, marks_.longest_pile - 1), marks_.kind == ProgramKind::puzzle};
    return bot::smallest_mistake(*marks_.smallest, ask, scope).map([&](const bot::Mistake& found) {
      marks_.smallest = found;
    });
  }

  void count(const Miss& miss) {
    marks_.given_away += miss.given_away;
    marks_.faults += miss.fault.empty() ? 0 : 1;
    std::optional<Miss>& worst = marks_.worst;
    if (!worst || (worst->fault.empty() && (!miss.fault.empty() || miss.given_away > worst->given_away))) worst = miss;
  }

  const Exam& exam_;
  Marks& marks_;
  const Examinee* examinee_ = nullptr;
  Millis time_;
  Millis time_used_{0};
  Millis time_lost_{0};  ///< The part of that which ended in faults.
  bool answered_ = false;
};

/// Calls `job` with each index below `count`, on the threads of `options`. It starts no more after an error.
Result<void> for_each_index(size_t count, const GradingOptions& options, std::string_view stage,
                            const std::function<Result<void>(size_t)>& job) {
  std::vector<Result<void>> results(count);
  std::atomic<size_t> next = 0;
  std::mutex progress_mutex;
  size_t finished = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      results[index] = job(index);
      if (!results[index]) next = count;
      const std::lock_guard lock(progress_mutex);
      if (options.progress) options.progress(stage, ++finished);
    }
  };
  std::vector<std::jthread> pool(std::min(count, static_cast<size_t>(options.jobs)));
  for (std::jthread& thread : pool) thread = std::jthread(work);
  pool.clear();
  for (const Result<void>& result : results) {
    if (!result) return result;
  }
  return {};
}

void name_copies(const std::vector<Result<bot::ProgramFiles>>& submissions, const bot::Languages& languages,
                 const bot::ProgramFiles& shipped, std::vector<Marks>& all) {
  std::map<std::string, std::string> shipped_names;
  for (const bot::ProgramFile& file : shipped) shipped_names.emplace(source_key(languages, {file}), file.path);
  std::map<std::string, size_t> first_with_source;
  for (size_t index = 0; index < all.size(); ++index) {
    const std::string key = submissions[index] ? source_key(languages, *submissions[index]) : "";
    if (key.empty()) continue;
    if (const auto known = shipped_names.find(key); known != shipped_names.end()) {
      all[index].copy_of_shipped = known->second;
    } else if (const auto [first, is_new] = first_with_source.emplace(key, index); !is_new) {
      all[index].copy_of = first->second;
    }
  }
}

}  // namespace

int Marks::mark() const {
  const int earned = std::max(0, best_choices - (failed_game ? 1 : 0) - unearned_choices());
  return static_cast<int>(std::lround(100.0 * earned / (choices - unearned_choices())));
}

Result<Marks> mark(const bot::Build& build, const Exam& exam, const GradingOptions& options) {
  Marks marks;
  const auto examinee =
      build.program ? std::optional(Examinee(*build.program, options.time, options.stop)) : std::nullopt;
  return Marking(exam, options, marks).run(examinee ? &*examinee : nullptr).map([&] {
    marks.language = build.language;
    marks.language_missing = build.language_missing;
    marks.build_log = printable_lines(build.log);
    if (!marks.kind) marks.faults = 1;
    return marks;
  });
}

Result<std::vector<Marks>> grade(const std::vector<Result<bot::ProgramFiles>>& submissions,
                                 const bot::Languages& languages, const GradingOptions& options) {
  std::vector<bot::Build> builds(submissions.size());
  const auto build = [&](size_t index) -> Result<void> {
    const Result<bot::ProgramFiles>& files = submissions[index];
    auto built = files ? bot::build_program(languages, "", *files) : bot::Build{.log = files.error().message + '\n'};
    return std::move(built).map([&](bot::Build made) { builds[index] = std::move(made); });
  };
  if (auto built = for_each_index(builds.size(), options, "built", build); !built) return fail(built.error());

  // A program that needs nearly all of its time could get other marks in a second run, so an identical one gets none.
  std::vector<size_t> runs;
  runs.reserve(builds.size());
  std::map<std::string, size_t> first_with_files;
  for (size_t index = 0; index < builds.size(); ++index) {
    runs.push_back(builds[index].program
                       ? first_with_files.emplace(identity_key(*submissions[index]), index).first->second
                       : index);
  }

  std::vector<Marks> all(submissions.size());
  const Exam exam(options.seed);
  const auto mark_one = [&](size_t index) -> Result<void> {
    if (runs[index] != index) return {};
    return mark(builds[index], exam, options).map([&](const Marks& marks) { all[index] = marks; });
  };
  if (auto done = for_each_index(all.size(), options, "marked", mark_one); !done) return fail(done.error());
  for (size_t index = 0; index < all.size(); ++index) {
    if (runs[index] == index) continue;
    all[index] = all[runs[index]];
    all[index].build_log = printable_lines(builds[index].log);
  }
  name_copies(submissions, languages, options.shipped, all);
  return all;
}

}  // namespace letterpile::local
