#include "bot/program_mover.hpp"

#include <algorithm>

#include "bot/program.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

/// A clock at zero still leaves the server's allowance for each move.
constexpr Millis least_answer_time{100};

}  // namespace

class ProgramMover final : public Mover {
 public:
  ProgramMover(Programs& programs, std::shared_ptr<const ProgramSettings> settings, const client::MatchView& match)
      : programs_(programs),
        settings_(std::move(settings)),
        program_(std::make_unique<Program>(programs.loop_, settings_, match)) {
    const auto place =
        std::ranges::find_if(programs.leaving_, [](const auto& leaving) { return leaving.successor.expired(); });
    if (place == programs.leaving_.end()) {
      program_->start();
    } else {
      place->successor = start_ = std::make_shared<std::function<void()>>([this] { program_->start(); });
    }
  }
  ~ProgramMover() override { programs_.retire(std::move(program_)); }

  void think(const client::MatchView& match, const v1::YourTurn& turn, Answer answer) override {
    const bool timed = turn.clock_ms() != untimed_ms;
    std::uint32_t shown = turn.clock_ms();
    Millis limit = timed ? Millis(shown) : settings_->untimed_limit;
    if (turn.first_move_ms() != 0) {
      limit = std::min(limit + settings_->start_time, Millis(turn.first_move_ms()));
      if (timed) shown = std::min(shown, turn.first_move_ms());
    }
    program_->ask(match.position, shown, std::max(limit, least_answer_time), std::move(answer));
  }

 private:
  Programs& programs_;
  std::shared_ptr<const ProgramSettings> settings_;
  std::unique_ptr<Program> program_;
  std::shared_ptr<std::function<void()>> start_;
};

Programs::Programs(client::Loop& loop) : loop_(loop) {}

Programs::~Programs() = default;

MoverFactory Programs::factory(ProgramSettings settings) {
  return [this, shared = std::make_shared<const ProgramSettings>(std::move(settings))](const client::MatchView& match) {
    return std::make_unique<ProgramMover>(*this, shared, match);
  };
}

void Programs::retire(std::unique_ptr<Program> program) {
  if (!program->running()) return;
  const auto place = leaving_.insert(leaving_.end(), {std::move(program), {}});
  place->program->dismiss([this, place] {
    const auto successor = place->successor.lock();
    leaving_.erase(place);
    if (successor) (*successor)();
  });
}

}  // namespace letterpile::bot
