// One run of a program: it sends the lines, reads the answers, and names what the program does wrong.
#pragma once

#include <optional>
#include <string>

#include "bot/program/child.hpp"
#include "bot/program/program_log.hpp"
#include "bot/program/program_mover.hpp"

namespace letterpile::bot {

class Sandbox;

/// `PILE MINE THEIRS MILLISECONDS_LEFT` for the seat to move, without the line's end.
std::string turn_line(const Pile& pile, const Position& position, std::uint32_t clock_ms);

class Program {
 public:
  /// The most that a program may write to its output for one answer, and to its standard error in one match.
  static constexpr size_t answer_bytes = 1 << 10;
  static constexpr size_t error_bytes = 4 << 20;
  /// The most that one holds: five of its process tree, four for the loop's waits, and its log.
  static constexpr size_t descriptors = 10;

  /// `match` and `name` are for its traces and its log.
  Program(client::Loop& loop, std::shared_ptr<const ProgramSettings> settings, std::shared_ptr<const Deal> deal,
          client::MatchId match, const std::string& name);
  /// Waits until its processes are gone.
  ~Program();

  /// Starts the process. A failure is ours and not the program's, and this may then be called again.
  Result<void> start();
  /// Only once it has started. `has_answered` says whether this command ever has, and so knows to flush. `answer` is
  /// called later, from the loop, and may destroy this. In a sandbox, `limit` is CPU time.
  void ask(const Position& position, std::uint32_t clock_ms, Millis limit, bool has_answered, Mover::Answer answer);
  bool started() const { return tree_ != nullptr; }
  bool running() const { return running_; }
  /// Ends the input of a running program, and drops any question. `gone` is called later, once its processes are, and
  /// may destroy this.
  void dismiss(std::function<void()> gone);

 private:
  struct Question {
    Position position;
    size_t line_bytes = 0;
    Mover::Answer answer;
    std::optional<int> letter;
  };

  void send(const std::string& lines);
  void write_input();
  /// These read some of what waits, and say whether there may be more.
  bool read_output();
  bool read_errors();
  void drain();
  void take_line(std::string_view line);
  /// Waits until the processes are gone, takes the last that they wrote, and gives the status.
  int collect();
  void ended();
  void ran_out(Millis limit, bool has_answered);
  /// Makes a fault of the limit that ended the sandbox, or of the machine's trouble.
  void note_sandbox_end();
  /// Pauses a sandboxed program, and takes its letter back if it has passed a limit.
  void end_turn(Question& question);
  /// Whether the program has not begun to read the line of this turn.
  bool behind() const;

  /// Only the first fault counts.
  void fault(const std::string& what);
  /// Hands the letter or the fault over, if there is a question for it.
  void settle();
  void trace(std::string_view mark, std::string_view line) const;
  void notice(const std::string& text) const;

  client::Loop& loop_;
  std::shared_ptr<const ProgramSettings> settings_;
  std::shared_ptr<const Deal> deal_;
  client::MatchId match_;
  ProgramLog log_;
  std::unique_ptr<Child> tree_;
  Sandbox* sandbox_ = nullptr;  ///< The same, if it is one.
  bool running_ = false;
  bool dismissed_ = false;

  std::string unsent_;
  std::string output_line_;
  std::string error_line_;   ///< For the trace.
  size_t output_bytes_ = 0;  ///< Since the last answer.
  std::optional<Question> question_;
  TurnRecord turn_;
  std::optional<Error> fault_;
  std::function<void()> gone_;

  client::Pending writable_;
  client::Pending output_ready_;
  client::Pending errors_ready_;
  client::Pending ending_;
  client::Pending deadline_;
  client::Pending reminder_;
  client::Pending delivery_;
};

}  // namespace letterpile::bot
