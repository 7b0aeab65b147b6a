#include "bot/program/program.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "bot/program/process_tree.hpp"
#include "bot/program/sandbox/sandbox.hpp"
#include "game/puzzle.hpp"

namespace letterpile::bot {
namespace {

constexpr std::string_view flush_advice = "end each answer with a newline, and flush the output";
/// A clock at zero still leaves the server's allowance for each move.
constexpr Millis least_answer_time{100};
/// How long a command that has never answered may be silent before its author gets a hint.
constexpr Millis reminder_time{10'000};
constexpr size_t shown_error_length = 200;
/// Enough reads to empty the largest pipe.
constexpr int draining_reads = 64;
using Chunk = std::array<char, 16 << 10>;

/// What waits in a pipe, or nothing at its end.
std::optional<std::string_view> read_chunk(int descriptor, Chunk& chunk) {
  const ssize_t size = read(descriptor, chunk.data(), chunk.size());
  if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) return std::nullopt;
  return std::string_view(chunk.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
}

/// Calls `take` with each whole line of `text`, and gives the rest.
template <typename Take>
std::string_view split_lines(std::string_view text, Take take) {
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    take(text.substr(0, end));
  }
  return text;
}

}  // namespace

std::string turn_line(const Pile& pile, const Position& position, std::uint32_t clock_ms) {
  const auto hand = [&](Seat seat) { return position.hand(seat) == 0 ? "-" : pile.spell(position.hand(seat)); };
  const Seat seat = position.to_move();
  return fmt::format("{} {} {} {}", pile.spell(position.left()), hand(seat), hand(other(seat)), clock_ms);
}

Program::Program(client::Loop& loop, std::shared_ptr<const ProgramSettings> settings, std::shared_ptr<const Deal> deal,
                 client::MatchId match, const std::string& name)
    : loop_(loop),
      settings_(std::move(settings)),
      deal_(std::move(deal)),
      match_(match),
      log_(settings_->log_directory, fmt::format("{}-match-{}", name, match)) {
  send(format_puzzle(*deal_));
}

Program::~Program() {
  if (!running_) return;
  dismiss({});
  collect();
}

Result<void> Program::start() {
  const auto keep = [this](auto tree) { tree_ = std::move(tree); };
  Result<void> started = settings_->sandbox ? Sandbox::start(settings_->sandbox).map(keep)
                                            : ProcessTree::start(settings_->command).map(keep);
  if (!started) return started;
  sandbox_ = dynamic_cast<Sandbox*>(tree_.get());
  running_ = true;
  ending_ = loop_.when_readable(tree_->ending(), [this] { ended(); });
  write_input();
  read_output();
  read_errors();
  return {};
}

void Program::ask(const Position& position, std::uint32_t clock_ms, Millis limit, bool has_answered,
                  Mover::Answer answer) {
  // What it has written by now is no answer to this line.
  question_.reset();
  if (running_) read_output();
  const std::string line = turn_line(deal_->pile(), position, clock_ms) + '\n';
  question_ = Question{position, line.size(), std::move(answer)};
  if (fault_) return settle();
  send(line);
  if (!has_answered) {
    reminder_ = loop_.after(reminder_time, [this] {
      notice(fmt::format("no answer yet after {} s; a program must {}", format_seconds(reminder_time), flush_advice));
    });
  }
  limit = std::max(limit, least_answer_time);
  if (sandbox_ != nullptr) return sandbox_->begin_turn(limit);
  deadline_ = loop_.after(limit, [this, limit, has_answered] { ran_out(limit, has_answered); });
}

void Program::dismiss(std::function<void()> gone) {
  dismissed_ = true;
  question_.reset();
  writable_ = deadline_ = reminder_ = delivery_ = nullptr;
  gone_ = std::move(gone);
  tree_->stop(true);
}

void Program::send(const std::string& lines) {
  if (settings_->trace) split_lines(lines, [this](std::string_view line) { trace("<-", line); });
  unsent_ += lines;
  if (running_) write_input();
}

void Program::write_input() {
  const ssize_t written = write(tree_->input(), unsent_.data(), unsent_.size());
  unsent_.erase(0, static_cast<size_t>(std::max<ssize_t>(written, 0)));
  writable_ = unsent_.empty() ? nullptr : loop_.when_writable(tree_->input(), [this] { write_input(); });
}

bool Program::read_output() {
  output_ready_ = nullptr;
  if (fault_) return false;
  Chunk chunk;
  const auto bytes = read_chunk(tree_->output(), chunk);
  if (!bytes) return false;
  const std::string text = std::exchange(output_line_, "").append(*bytes);
  output_line_ = split_lines(text, [this](std::string_view line) { take_line(line); });
  if (output_bytes_ + output_line_.size() > answer_bytes) {
    if (!dismissed_) fault("flooded its output with " + quote(output_line_));
    return false;
  }
  output_ready_ = loop_.when_readable(tree_->output(), [this] { read_output(); });
  return !bytes->empty();
}

void Program::take_line(std::string_view line) {
  if (fault_ || output_bytes_ > answer_bytes) return;
  output_bytes_ += line.size() + 1;
  const std::string_view text = ascii::trim(line);
  if (output_bytes_ > answer_bytes) {
    if (!dismissed_) fault("flooded its output with " + (text.empty() ? "blank lines" : quote(text)));
    return;
  }
  trace("->", text);
  if (text.empty() || dismissed_) return;
  if (!question_ || question_->letter || behind()) {
    return fault(
        fmt::format("wrote {} before it had read a turn's line; only answers belong on standard output", quote(text)));
  }
  const Position& position = question_->position;
  const auto letter = deal_->pile().find(text);
  if (!letter || !position.can_take(*letter)) {
    return fault(
        fmt::format("answered {}, but must take {}", quote(text), deal_->pile().spell(position.offer(), " or ")));
  }
  question_->letter = letter;
  output_bytes_ = 0;
  settle();
}

bool Program::read_errors() {
  errors_ready_ = nullptr;
  if (log_.size() > error_bytes) return false;
  Chunk chunk;
  const auto bytes = read_chunk(tree_->errors(), chunk);
  if (!bytes) return false;
  if (settings_->trace && log_.size() < ProgramLog::head_bytes) {
    const std::string text = std::exchange(error_line_, "").append(*bytes);
    error_line_ = split_lines(text, [this](std::string_view line) { trace("!!", line); });
  }
  if (settings_->turn_ended) turn_.errors += *bytes;
  if (const auto kept = log_.add(*bytes); !kept) notice("standard error is not kept: " + kept.error().message);
  if (log_.size() > error_bytes) {
    fault(fmt::format("flooded its standard error with over {} MB{}", error_bytes >> 20,
                      settings_->errors_are_secret ? "" : ", ending in " + quote(log_.last_line())));
    return false;
  }
  errors_ready_ = loop_.when_readable(tree_->errors(), [this] { read_errors(); });
  return !bytes->empty();
}

void Program::drain() {
  for (int count = 0; count < draining_reads && read_errors();) ++count;
  for (int count = 0; count < draining_reads && read_output();) ++count;
}

int Program::collect() {
  const int status = tree_->wait();
  drain();
  if (!error_line_.empty()) trace("!!", error_line_);
  if (!output_line_.empty()) take_line(std::exchange(output_line_, ""));
  running_ = false;
  writable_ = output_ready_ = errors_ready_ = nullptr;
  trace("--", describe_exit(status));
  return status;
}

void Program::ended() {
  if (sandbox_ != nullptr) note_sandbox_end();
  const int status = collect();
  if (dismissed_) return std::exchange(gone_, nullptr)();
  const std::string_view last = settings_->errors_are_secret ? "" : log_.last_line();
  fault(describe_exit(status) + " before the match was over" +
        (last.empty() ? "" : fmt::format("; its standard error ends in '{}'", clip(last, shown_error_length))));
}

void Program::ran_out(Millis limit, bool has_answered) {
  if (running_) drain();
  if (question_->letter) return;
  const std::string time = format_seconds(limit);
  if (!ascii::trim(output_line_).empty()) {
    fault(fmt::format("wrote {} but no newline in {} s; {}", quote(output_line_), time, flush_advice));
  } else if (has_answered) {
    fault(fmt::format("ran out of time: it had {} s for this move", time));
  } else if (running_ && behind()) {
    fault(fmt::format("did not read its input in {} s; read each line, {}", time, flush_advice));
  } else {
    fault(fmt::format("gave no answer in {} s; {}", time, flush_advice));
  }
}

void Program::note_sandbox_end() {
  if (const auto breach = sandbox_->breach()) {
    fault(breach->what + (breach->idle ? fmt::format("; read each line, {}", flush_advice) : ""));
  } else if (const auto trouble = sandbox_->trouble(); trouble && !fault_) {
    turn_.machine_failed = true;
    fault("could not be run: " + trouble->message);
  }
}

void Program::end_turn(Question& question) {
  if (sandbox_ != nullptr) {
    // Only a hosted program's standard error is shown turn by turn.
    if (question.letter && settings_->errors_are_secret) sandbox_->let_rest();
    turn_.cpu_time = sandbox_->end_turn();
    for (int count = 0; running_ && count < draining_reads && read_errors();) ++count;
    if (sandbox_->breach()) note_sandbox_end();
    if (sandbox_->breach() || log_.size() > error_bytes) question.letter.reset();
  }
  if (settings_->turn_ended) settings_->turn_ended(turn_);
  turn_.errors.clear();
}

bool Program::behind() const { return unsent_.size() + tree_->unread() >= question_->line_bytes; }

void Program::fault(const std::string& what) {
  if (fault_ || dismissed_) return;
  fault_ = Error{"the program " + what};
  writable_ = nullptr;
  if (running_) tree_->stop(false);
  settle();
}

void Program::settle() {
  if (!question_) return;
  deadline_ = reminder_ = nullptr;
  delivery_ = loop_.after({}, [this] {
    if (!question_->letter && running_) drain();
    delivery_ = nullptr;
    Question question = *std::exchange(question_, std::nullopt);
    end_turn(question);
    if (question.letter) return question.answer(*question.letter);
    if (!log_.path().empty()) notice("the program's standard error is in " + printable(log_.path()));
    question.answer(fail(*fault_));
  });
}

void Program::trace(std::string_view mark, std::string_view line) const {
  if (settings_->trace) settings_->trace(fmt::format("match {} {} {}", match_, mark, printable(line)));
}

void Program::notice(const std::string& text) const {
  if (settings_->notice) settings_->notice(fmt::format("match {}: {}", match_, text));
}

}  // namespace letterpile::bot
