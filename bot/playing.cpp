#include "bot/playing.hpp"

#include "bot/program/program.hpp"
#include "proto/cpu_clock.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

class SeatedProgram {
 public:
  SeatedProgram(ProgramSettings settings, const GameTerms& terms, const std::string& name)
      : terms_(terms),
        settings_(std::make_shared<ProgramSettings>(std::move(settings))),
        error_room_(terms.kept_error_bytes),
        program_(loop_, settings_, terms.deal, terms.number, name),
        on_stop_(terms.stop, [this] { loop_.stop(); }) {
    settings_->turn_ended = [this](const TurnRecord& turn) { record_ = turn; };
  }

  Result<void> start() {
    const Result<void> started = program_.start();
    if (started) return {};
    return fail("{}: {}", settings_->sandbox ? "no sandbox could be made" : "this machine cannot start a program",
                started.error().message);
  }

  Result<Turn> play(const Position& position, std::optional<Millis> left) {
    const CpuClock clock{left.value_or(settings_->untimed_limit), has_answered_ ? Millis(0) : settings_->start_time};
    const std::uint32_t shown = left ? static_cast<std::uint32_t>(left->count()) : untimed_ms;
    Turn turn{.position = position, .line = turn_line(terms_.deal->pile(), position, shown) + '\n'};
    const auto asked = std::chrono::steady_clock::now();
    program_.ask(position, shown, clock.allowance(), std::exchange(has_answered_, true),
                 [&](const Result<int>& letter) { turn.letter = letter, loop_.stop(); });
    loop_.run();
    if (terms_.stop.stop_requested()) return fail("it was stopped");
    if (!turn.letter && record_.machine_failed) return fail(turn.letter.error());

    const auto waited = std::chrono::floor<Millis>(std::chrono::steady_clock::now() - asked);
    turn.used = settings_->sandbox ? record_.cpu_time : waited;
    turn.charge = clock.charge_for(turn.used);
    turn.late = settings_->sandbox && clock.overrun_by(turn.used);
    if (turn.late) turn.letter = fail("the program took more than its {} s of CPU time", format_seconds(clock.left));
    turn.errors = kept_errors(turn.letter.has_value());
    return turn;
  }

 private:
  /// The last words of a program that fails are the ones that its author needs, so half of the room waits for them.
  std::string kept_errors(bool goes_on) {
    const size_t kept = std::min(record_.errors.size(), error_room_ - (goes_on ? terms_.kept_error_bytes / 2 : 0));
    error_room_ -= kept;
    return record_.errors.substr(record_.errors.size() - kept);
  }

  const GameTerms terms_;
  const std::shared_ptr<ProgramSettings> settings_;
  size_t error_room_;
  bool has_answered_ = false;
  TurnRecord record_;
  client::Loop loop_;
  Program program_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

ProgramSettings hosted_program(std::shared_ptr<const SandboxSpec> sandbox, Millis start_time) {
  return {.sandbox = std::move(sandbox), .start_time = start_time, .errors_are_secret = true};
}

Result<SeatedPlayer> seat_program(ProgramSettings settings, const GameTerms& terms, const std::string& name) {
  const auto program = std::make_shared<SeatedProgram>(std::move(settings), terms, name);
  return program->start().map([&] { return SeatedPlayer(std::bind_front(&SeatedProgram::play, program)); });
}

SeatedPlayer seat_function(std::function<int(const Position&)> choose) {
  return [choose = std::move(choose)](const Position& position, std::optional<Millis> /*clock*/) {
    return Turn{.position = position, .letter = choose(position)};
  };
}

Result<std::vector<Turn>> play_game(const BySeat<SeatedPlayer>& players, const Position& start,
                                    const GameTerms& terms) {
  std::vector<Turn> turns;
  BySeat<Millis> clocks{terms.clock.base, terms.clock.base};
  for (Position position = start; !position.over();) {
    Millis& clock = clocks[position.to_move()];
    const SeatedPlayer& player = players[position.to_move()];
    const auto turn = player(position, terms.clock.timed() ? std::optional(clock) : std::nullopt);
    if (!turn) return fail(turn.error());
    if (terms.stop.stop_requested()) return fail("it was stopped");
    turns.push_back(*turn);
    if (!turn->letter) break;
    clock += terms.clock.increment - turn->charge;
    position = position.after(*turn->letter);
  }
  return turns;
}

}  // namespace letterpile::bot
