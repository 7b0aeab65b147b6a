#include "engine/search/search.hpp"

#include <deque>
#include <system_error>

#include "engine/search/searcher.hpp"
#include "engine/search/sweep.hpp"

namespace letterpile::engine {

Shared::Shared(const Subgame& searched, size_t table_bytes, Meter& counter)
    : game(searched),
      meter(counter),
      tail_ply(searched.letters - tail_letters),
      lists(searched, tail_ply),
      keys(searched),
      table(table_bytes) {}

namespace {

/// A probe that takes fewer nodes than this, a millisecond or two, is not worth starting threads for.
constexpr std::uint64_t lone_nodes = 2048;
/// The same once there have been threads, whose searchers are then at hand.
constexpr std::uint64_t lone_nodes_later = 128;
constexpr std::uint64_t unlimited = UINT64_MAX;

/// Room for the positions that a search of this game is likely to visit: they double with every 3.3 letters.
size_t table_bytes_for(const Subgame& game, const Meter& meter) {
  const size_t wanted = size_t{512} << (game.letters - tail_letters) * 3 / 10;
  return std::min(wanted, meter.hash_bytes());
}

template <typename Lane>
class Search {
 public:
  Search(const Subgame& game, Meter& meter) : shared_(game, table_bytes_for(game, meter), meter) {
    searchers_.emplace_back(shared_);
  }

  bool overflowed() const { return shared_.overflowed; }

  std::optional<Answer> run(Ask ask, Score guess) {
    const Score banked = shared_.game.banked;
    const auto value = value_after({}, guess - banked);
    if (!value) return std::nullopt;
    Answer answer{{*value + banked, {}}, {}};
    if (!extend(answer.best.moves, *value, ask != Ask::move)) return std::nullopt;
    if (ask != Ask::both) return answer;

    answer.other.moves = {other(answer.best.moves[0])};
    const auto reply = value_after(answer.other.moves, -*value);
    if (!reply || !extend(answer.other.moves, *reply, true)) return std::nullopt;
    answer.other.value = banked - *reply;
    return answer;
  }

 private:
  /// As `Searcher::probe`. All searchers run the same probe, and help each other through the table.
  std::optional<Score> probe(std::span<const Take> moves, Score goal) {
    const int threads = shared_.meter.threads();
    if (!shared_.meter.spend(0)) return std::nullopt;
    const std::uint64_t alone = searchers_.size() == 1 ? lone_nodes : lone_nodes_later;
    std::optional<Score> result = searchers_[0].probe(moves, goal, threads > 1 ? alone : unlimited);
    if (result || shared_.halt) return result;

    if (shared_.busy.empty()) shared_.busy = std::vector<std::atomic<std::uint64_t>>(busy_slots);
    while (std::ssize(searchers_) < threads) searchers_.emplace_back(shared_);
    std::atomic<bool> claimed = false;
    const auto work = [&](Searcher<Lane>& searcher) {
      const auto found = searcher.probe(moves, goal, unlimited);
      if (found && !claimed.exchange(true)) result = found;
      shared_.halt = true;
    };
    {
      std::vector<std::jthread> helpers;
      try {
        for (size_t index = 1; index < searchers_.size(); ++index)
          helpers.emplace_back(work, std::ref(searchers_[index]));
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same answer.
      }
      work(searchers_[0]);
    }
    shared_.halt = false;
    return result;
  }

  /// The margin of the side to move after `moves`. Steps away from the guess, ever further, until the value is
  /// bracketed, and then halves the bracket.
  std::optional<Score> value_after(std::span<const Take> moves, Score guess) {
    Score lower = -reach_;
    Score upper = reach_;
    Score step = 1 + reach_ / 1024;
    for (Score goal = guess; lower < upper; step *= 2) {
      goal = std::clamp(goal, lower + 1, upper);
      const auto bound = probe(moves, goal);
      if (!bound) return std::nullopt;
      const bool reached = *bound >= goal;
      (reached ? lower : upper) = *bound;
      step = std::min(step, (upper - lower + 1) / 2);
      goal = reached ? lower + step : upper + 1 - step;
    }
    return lower;
  }

  /// Adds the best move to `moves`, after which the side to move has `value`, or all the moves to the end.
  bool extend(std::vector<Take>& moves, Score value, bool to_end) {
    for (; std::ssize(moves) < shared_.tail_ply; value = -value) {
      moves.push_back(Take::first);
      const auto reply = probe(moves, 1 - value);
      if (!reply) return false;
      if (*reply > -value) moves.back() = Take::second;
      if (!to_end) return true;
    }
    const auto rest = sweep(shared_.game.after(moves), shared_.meter);
    moves.insert(moves.end(), rest->best.moves.begin(), rest->best.moves.end());
    return true;
  }

  Shared shared_;
  Score reach_ = shared_.game.reach();
  std::deque<Searcher<Lane>> searchers_;
};

}  // namespace

std::optional<Answer> search(const Subgame& game, Ask ask, Score guess, Meter& meter) {
  // Most terms of a large dictionary are dead by the tail, so the live ones often fit in lanes that the whole does not.
  if (game.reach() > INT16_MAX && game.usual_load() <= narrow_load) {
    Search<std::int16_t> narrow(game, meter);
    auto answer = narrow.run(ask, guess);
    if (answer || !narrow.overflowed()) return answer;
  }
  return with_lane(game, [&]<typename Lane>(Lane) { return Search<Lane>(game, meter).run(ask, guess); });
}

}  // namespace letterpile::engine
