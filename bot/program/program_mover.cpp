#include "bot/program/program_mover.hpp"

#include <dirent.h>
#include <sys/resource.h>

#include <algorithm>

#include "bot/program/program.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

constexpr Millis start_pause{50};
/// For the loop, and for what a start, a wait and a reconnect hold for a moment.
constexpr size_t spare_descriptors = 10;

size_t programs_that_fit(size_t connections) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (const rlimit raised{limit.rlim_max, limit.rlim_max}; setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  size_t taken = connections + spare_descriptors;
  if (DIR* const listing = opendir("/proc/self/fd")) {
    while (const dirent* entry = readdir(listing)) taken += entry->d_name[0] == '.' ? 0 : 1;
    closedir(listing);
  }
  return std::max<size_t>((limit.rlim_cur - std::min<size_t>(taken, limit.rlim_cur)) / Program::descriptors, 2);
}

/// What the matches of one factory share.
struct ProgramSeries : ProgramSettings {
  bool has_answered = false;
};

}  // namespace

class ProgramMover final : public Mover {
 public:
  ProgramMover(Programs& programs, std::shared_ptr<ProgramSeries> settings, const client::MatchView& match)
      : programs_(programs),
        settings_(std::move(settings)),
        match_(match.id),
        program_(std::make_unique<Program>(programs.loop_, settings_, match.deal, match.id, match.name(*match.seat))) {
    const auto place =
        std::ranges::find_if(programs.leaving_, [](const auto& leaving) { return leaving.successor.expired(); });
    if (place == programs.leaving_.end()) {
      start();
    } else {
      place->successor = start_ = std::make_shared<std::function<void()>>([this] { start(); });
    }
  }
  ~ProgramMover() override { programs_.retire(std::move(program_)); }

  void think(const client::MatchView& match, const v1::YourTurn& turn, Answer answer) override {
    if (program_->started()) return ask(match.position, turn, std::move(answer));
    // The program's own limit counts from its start.
    once_started_ = [this, position = match.position, turn = v1::YourTurn(turn), answer = std::move(answer),
                     asked = std::chrono::steady_clock::now()]() mutable {
      const auto waited = std::chrono::floor<Millis>(std::chrono::steady_clock::now() - asked);
      if (turn.first_move_ms() == 0 && turn.clock_ms() != untimed_ms) {
        turn.set_clock_ms(static_cast<std::uint32_t>(std::max(Millis(turn.clock_ms()) - waited, Millis(0)).count()));
      }
      ask(position, turn, std::move(answer));
    };
  }

 private:
  void start() {
    const bool has_place = programs_.playing_ + programs_.leaving_.size() < programs_.capacity_;
    const Result<void> started = has_place ? program_->start() : Result<void>();
    if (program_->started()) {
      ++programs_.playing_;
      if (once_started_) std::exchange(once_started_, nullptr)();
      return;
    }
    retry_ = programs_.loop_.after(start_pause, [this] { start(); });
    if (started || complaint_ || !settings_->cannot_start) return;
    complaint_ = programs_.loop_.after({}, [this, why = started.error().message] {
      settings_->cannot_start({fmt::format("match {}: this machine cannot start a program: {}", match_, why)});
    });
  }

  void ask(const Position& position, const v1::YourTurn& turn, Answer answer) {
    const bool timed = turn.clock_ms() != untimed_ms;
    std::uint32_t shown = turn.clock_ms();
    Millis limit = timed ? Millis(shown) : settings_->untimed_limit;
    if (turn.first_move_ms() != 0) {
      limit = std::min(limit + settings_->start_time, Millis(turn.first_move_ms()));
      if (timed) shown = std::min(shown, turn.first_move_ms());
    }
    program_->ask(position, shown, limit, settings_->has_answered,
                  [this, answer = std::move(answer)](const Result<int>& letter) {
                    settings_->has_answered |= letter.has_value();
                    answer(letter);
                  });
  }

  Programs& programs_;
  std::shared_ptr<ProgramSeries> settings_;
  client::MatchId match_;
  std::unique_ptr<Program> program_;
  std::function<void()> once_started_;
  client::Pending retry_;
  client::Pending complaint_;
  std::shared_ptr<std::function<void()>> start_;
};

Programs::Programs(client::Loop& loop, size_t connections) : loop_(loop), capacity_(programs_that_fit(connections)) {}

Programs::~Programs() = default;

MoverFactory Programs::factory(ProgramSettings settings) {
  return [this, shared = std::make_shared<ProgramSeries>(ProgramSeries{std::move(settings)})](
             const client::MatchView& match) { return std::make_unique<ProgramMover>(*this, shared, match); };
}

void Programs::retire(std::unique_ptr<Program> program) {
  if (program->started()) --playing_;
  if (!program->running()) return;
  const auto place = leaving_.insert(leaving_.end(), {std::move(program), {}});
  place->program->dismiss([this, place] {
    const auto successor = place->successor.lock();
    leaving_.erase(place);
    if (successor) (*successor)();
  });
}

}  // namespace letterpile::bot
