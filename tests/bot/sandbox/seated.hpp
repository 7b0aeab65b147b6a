// A built program in its sandbox, asked for moves in the four-letter example.
#pragma once

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "bot/program/program.hpp"
#include "bot/program/sandbox/build.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {

struct SandboxedTurn : bot::TurnRecord {
  std::string letter;
  std::string fault;
};

class Seated {
 public:
  explicit Seated(bot::SandboxSpec spec, std::string_view puzzle = example_puzzle)
      : deal_(std::make_shared<const Deal>(deal_of(puzzle))),
        program_(loop_,
                 std::make_shared<const bot::ProgramSettings>(
                     bot::ProgramSettings{.sandbox = std::make_shared<const bot::SandboxSpec>(std::move(spec)),
                                          .turn_ended = [this](const bot::TurnRecord& record) { last_ = {record}; }}),
                 deal_, 0, "") {
    if (const auto started = program_.start(); !started) throw std::runtime_error(started.error().message);
  }

  SandboxedTurn turn(Millis allowance = Millis(20'000)) {
    program_.ask(deal_->start(), 1000, allowance, false, [this](const Result<int>& letter) {
      letter ? last_.letter = deal_->pile().letter(*letter) : last_.fault = letter.error().message;
      loop_.stop();
    });
    loop_.run();
    return last_;
  }

 private:
  client::Loop loop_;
  std::shared_ptr<const Deal> deal_;
  SandboxedTurn last_;
  bot::Program program_;
};

/// It must be accepted.
inline bot::SandboxSpec built(bot::ProgramFiles files) {
  const auto build = bot::build_program(bot::builtin_languages(), "", std::move(files));
  if (!build || !build->program) throw std::runtime_error(build ? build->log : build.error().message);
  return *build->program;
}

}  // namespace letterpile::test
