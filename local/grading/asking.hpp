// Puts one question to a program, in a sandbox of its own, in either of the two forms that programs read.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "bot/program/sandbox/spec.hpp"
#include "local/grading/exam.hpp"
#include "proto/time_control.hpp"

namespace letterpile::local {

enum class ProgramKind {
  bot,     ///< It speaks the line protocol of docs/bots.md.
  puzzle,  ///< As in the original exercise, it reads a puzzle and prints `S 4-1`.
};

struct Attempt {
  /// All that the program was sent.
  std::string input;
  /// The letter that it took, or its fault, which is safe to print.
  Result<int> letter;
  /// The first score less the second, as a puzzle program foretells them.
  std::optional<Score> margin;
  Millis cpu_time{0};
};

/// An error of any method is this machine's fault, or means that `stop` was requested.
class Examinee {
 public:
  /// Beyond `time`, a process has this much CPU time to start.
  static constexpr Millis start_time{500};

  /// `time` is the CPU time for one answer.
  Examinee(bot::SandboxSpec program, Millis time, std::stop_token stop = {});

  /// By what it prints for a small puzzle.
  Result<ProgramKind> find_kind() const;
  /// A puzzle program can be asked only at the start of a deal.
  Result<Attempt> ask(ProgramKind kind, const Question& question) const;
  /// Has a bot play from here to the end, against the top letter. Gives its last turn, or the one of its fault.
  Result<Attempt> play_out(const Question& question) const;

 private:
  Result<Attempt> solve_puzzle(const Deal& deal) const;
  Result<Attempt> take_turns(const Question& question, bool to_the_end) const;

  std::shared_ptr<const bot::SandboxSpec> program_;
  Millis time_;
  std::stop_token stop_;
};

}  // namespace letterpile::local
