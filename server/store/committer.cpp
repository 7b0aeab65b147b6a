#include "server/store/committer.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "base/text.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

using namespace std::chrono_literals;

// After a commit with many moves, the next starts no sooner than a pace after it, which grows with the moves: under
// load, fewer and larger commits cost less CPU, and a lone match never waits.
constexpr int crowded_moves = 8;
constexpr int moves_for_a_record = 4;  // What the beginning or the end of a match counts as.
constexpr std::chrono::microseconds pace_for_a_move = 50us;
constexpr std::chrono::microseconds least_pace = 2ms;
constexpr std::chrono::microseconds most_pace = 4ms;

constexpr auto stall_time = 250ms;
constexpr auto retry_pause = 250ms;

}  // namespace

void Committer::submit(Batch batch) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(batch));
  if (waiting_.size() > 1) return;
  lock.unlock();
  thread_.submit([this] { drain(); });
}

Result<void> Committer::maintain(const std::function<Result<void>(Store&)>& job) {
  const auto task = std::make_shared<std::packaged_task<Result<void>()>>([&] { return job(store_); });
  std::future<Result<void>> outcome = task->get_future();
  run([this, task] {
    busy_since_ = Clock::now();
    (*task)();
    busy_since_ = Clock::time_point::max();
  });
  try {
    return outcome.get();
  } catch (const std::exception& error) {
    return fail("{}", printable(error.what()));
  }
}

bool Committer::stalled() const { return failing_ || busy_since_.load() < Clock::now() - stall_time; }

void Committer::drain() {
  if (given_up_) return;
  std::this_thread::sleep_until(next_start_);
  std::vector<Batch> batches;
  {
    const std::lock_guard lock(mutex_);
    batches.swap(waiting_);
  }
  const auto start = Clock::now();
  busy_since_ = start;
  if (const auto saved = persist(batches); !saved) {
    given_up_ = true;
    callbacks_.gave_up(saved.error());
    return;
  }
  busy_since_ = Clock::time_point::max();
  ++commits_;
  callbacks_.committed(batches.size());

  std::int64_t moves = 0;
  for (const Batch& batch : batches)
    moves += std::ssize(batch.moves) + moves_for_a_record * (std::ssize(batch.begun) + std::ssize(batch.ended));
  if (moves >= crowded_moves) next_start_ = start + std::clamp(moves * pace_for_a_move, least_pace, most_pace);
}

Result<void> Committer::persist(std::span<const Batch> batches) {
  const auto give_up_at = Clock::now() + patience_;
  while (true) {
    auto saved = store_.commit(batches);
    if (failing_.exchange(!saved) != !saved) {
      if (saved) {
        log(LogLevel::info, "store_recovered");
      } else {
        log(LogLevel::error, "store_failing", {{"error", saved.error().message}, {"effect", "play is paused"}});
      }
    }
    if (saved || Clock::now() >= give_up_at) return saved;
    std::this_thread::sleep_for(retry_pause);
  }
}

}  // namespace letterpile::server
