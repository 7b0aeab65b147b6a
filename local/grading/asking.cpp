#include "local/grading/asking.hpp"

#include <regex>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "bot/playing.hpp"
#include "bot/program/sandbox/sandbox.hpp"
#include "game/puzzle.hpp"

namespace letterpile::local {
namespace {

constexpr std::string_view trial_puzzle = "4 4\nA S R E\nSA 2\nSE 4\nRE 1\nA 1\n";
constexpr size_t quoted_error_length = 200;
constexpr size_t kept_error_bytes = 4 << 10;
/// A program that waits, as one does that has not flushed its answer, should not hold up a class for long.
constexpr Millis exam_idle_margin{500};

std::string with_last_words(const std::string& fault, std::string_view errors) {
  const std::string last = clip(ascii::final_line(errors), quoted_error_length);
  return last.empty() ? fault : fmt::format("{}; its standard error ends in '{}'", fault, last);
}

/// Reads `S 4-1` into the attempt.
void read_prediction(const std::string& text, const Deal& deal, Attempt& attempt) {
  static const std::regex form(R"((\S{1,4}) {1,9}(-?\d{1,15})-(-?\d{1,15}))");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) {
    attempt.letter =
        fail("the program printed {}, and not one line such as 'S 4-1'", text.empty() ? "nothing" : quote(text));
    return;
  }
  const auto letter = deal.pile().find(parts.str(1));
  if (!letter || !deal.start().can_take(*letter)) {
    attempt.letter =
        fail("the program answered {}, but must take {}", quote(text), deal.pile().spell(deal.start().offer(), " or "));
    return;
  }
  attempt.letter = *letter;
  attempt.margin = std::stoll(parts.str(2)) - std::stoll(parts.str(3));
}

/// What the turns of a bot come to: those that have a line are its own.
Attempt attempt_of(const Deal& deal, const std::vector<bot::Turn>& turns) {
  Attempt attempt{.input = format_puzzle(deal)};
  for (const bot::Turn& turn : turns) {
    if (turn.line.empty()) continue;
    attempt.input += turn.line;
    attempt.cpu_time += turn.used;
    attempt.letter = turn.letter;
    if (!turn.letter && !turn.late)
      attempt.letter = fail("{}", with_last_words(turn.letter.error().message, turn.errors));
  }
  return attempt;
}

}  // namespace

Examinee::Examinee(bot::SandboxSpec program, Millis time, std::stop_token stop) : time_(time), stop_(std::move(stop)) {
  program.limits.idle_margin = exam_idle_margin;
  program_ = std::make_shared<const bot::SandboxSpec>(std::move(program));
}

Result<ProgramKind> Examinee::find_kind() const {
  // It is looser than an answer, so that a program which nearly gives one is told what it lacks.
  static const std::regex prediction(R"([ASRE]\W{1,3}\d{1,9}\W{1,3}\d{1,9}\s{0,9}$)");
  return bot::run_in_sandbox(*program_, time_ + start_time, stop_, trial_puzzle).map([](const bot::SandboxRun& run) {
    return std::regex_search(run.standard_output, prediction) ? ProgramKind::puzzle : ProgramKind::bot;
  });
}

Result<Attempt> Examinee::ask(ProgramKind kind, const Question& question) const {
  return kind == ProgramKind::puzzle ? solve_puzzle(*question.deal) : take_turns(question, false);
}

Result<Attempt> Examinee::play_out(const Question& question) const { return take_turns(question, true); }

Result<Attempt> Examinee::solve_puzzle(const Deal& deal) const {
  Attempt attempt{.input = format_puzzle(deal)};
  const auto run = bot::run_in_sandbox(*program_, time_ + start_time, stop_, attempt.input);
  if (!run) return fail(run.error());
  attempt.cpu_time = run->cpu_time;
  read_prediction(std::string(ascii::trim(run->standard_output)), deal, attempt);
  // The status after a whole answer does not count: a `void main` leaves it to chance.
  if (run->failure && (run->passed_limit || !attempt.letter)) {
    attempt.letter = fail("{}", with_last_words("the program " + *run->failure, run->last_errors));
    attempt.margin.reset();
  }
  return attempt;
}

Result<Attempt> Examinee::take_turns(const Question& question, bool to_the_end) const {
  const bot::GameTerms terms{.deal = question.deal, .kept_error_bytes = kept_error_bytes, .stop = stop_};
  const auto program = bot::seat_program(bot::hosted_program(program_, start_time), terms);
  if (!program) return fail(program.error());
  const Position& start = question.position;
  if (!to_the_end)
    return (*program)(start, time_).map([&](const auto& turn) { return attempt_of(*terms.deal, {turn}); });
  BySeat<bot::SeatedPlayer> players;
  // The clock that it is told never depends on how fast it was, so its input is the same on every run.
  players[start.to_move()] = [&](const Position& position, auto /*clock*/) { return (*program)(position, time_); };
  players[other(start.to_move())] = bot::seat_function(&Position::first_choice);
  return bot::play_game(players, start, terms).map([&](const auto& turns) { return attempt_of(*terms.deal, turns); });
}

}  // namespace letterpile::local
