#include "bot/engine_mover.hpp"

#include <bit>

#include "game/random.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

using Clock = std::chrono::steady_clock;

// Positions up to these sizes are solved in a few milliseconds.
constexpr int short_letters = 26;
constexpr size_t short_words = 300;
/// For a long search that found no thread of its own.
constexpr Millis cut_short{10};
constexpr int long_niceness = 5;
constexpr int niceness_beside_a_server = 15;

std::uint64_t seed_for(const EngineSettings& settings, const client::MatchView& match) {
  if (!settings.seed) return fresh_seed();
  std::uint64_t seed = *settings.seed + static_cast<std::uint64_t>(*match.seat);
  for (const char byte : match.deal->pile().text()) seed = Random(seed ^ static_cast<unsigned char>(byte)).next();
  return seed;
}

Millis thinking_time(const client::MatchView& match, const v1::YourTurn& turn) {
  const auto left = turn.clock_ms() == untimed_ms ? std::nullopt : std::optional(Millis(turn.clock_ms()));
  const Millis share = time_for_move(match.position, left, match.time_control.increment);
  return turn.first_move_ms() == 0 ? share : std::min(share, Millis(turn.first_move_ms() / 2));
}

}  // namespace

class EngineMover final : public Mover {
 public:
  EngineMover(Engines& engines, const EngineSettings& settings, std::uint64_t seed)
      : engines_(engines), settings_(settings), seed_(seed) {}
  ~EngineMover() override { stop_.request_stop(); }

  void think(const client::MatchView& match, const v1::YourTurn& turn, Answer answer) override {
    const bool small =
        std::popcount(match.position.left()) <= short_letters && match.deal->entries().size() <= short_words;
    // Beside a server, unrated games leave half of the threads to rated ones.
    const int threads = Engines::long_searches / (engines_.beside_a_server_ && !match.rated ? 2 : 1);
    const bool is_long = !small && engines_.long_running_ < threads;
    const Millis time = std::min(thinking_time(match, turn), settings_.most_time.value_or(Millis::max()));
    const Millis slice = small || is_long ? time : cut_short;
    Budget budget{.nodes = settings_.nodes,
                  .hash_mb = settings_.hash_mb,
                  .threads = settings_.threads,
                  .stop = stop_.get_token()};
    std::shared_ptr<void> counted;
    if (is_long) {
      counted = {nullptr, [&count = engines_.long_running_](void*) { --count; }};
      ++engines_.long_running_;
    }

    (small     ? engines_.small_
     : is_long ? engines_.long_
               : engines_.cut_short_)
        .submit([counted = std::move(counted), &loop = engines_.loop_, deal = match.deal, position = match.position,
                 level = settings_.level, seed = seed_, budget, slice, deadline = Clock::now() + time,
                 answer = std::move(answer)]() mutable {
          if (budget.stop.stop_requested()) return;
          // The clock has run while the job waited for a thread.
          budget.time = std::clamp(std::chrono::floor<Millis>(deadline - Clock::now()), Millis(0), slice);
          const int letter = choose_letter(*deal, position, level, seed, budget);
          counted.reset();
          loop.post([stop = budget.stop, answer = std::move(answer), letter] {
            if (!stop.stop_requested()) answer(letter);
          });
        });
  }

 private:
  Engines& engines_;
  EngineSettings settings_;
  std::uint64_t seed_;
  std::stop_source stop_;
};

Engines::Engines(client::Loop& loop, bool beside_a_server)
    : loop_(loop),
      beside_a_server_(beside_a_server),
      cut_short_(2, long_niceness),
      long_(long_searches, beside_a_server ? niceness_beside_a_server : long_niceness) {}

MoverFactory Engines::factory(const EngineSettings& settings) {
  return [this, settings](const client::MatchView& match) {
    return std::make_unique<EngineMover>(*this, settings, seed_for(settings, match));
  };
}

}  // namespace letterpile::bot
