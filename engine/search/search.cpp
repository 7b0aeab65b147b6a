#include "engine/search/search.hpp"

#include <deque>
#include <system_error>

#include "engine/search/searcher.hpp"
#include "engine/search/sweep.hpp"

namespace letterpile::engine {

namespace {

/// A probe that takes fewer nodes than this, a millisecond or two, is not worth starting threads for.
constexpr std::uint64_t lone_nodes = 2048;
/// The same once there have been threads, whose searchers are then at hand.
constexpr std::uint64_t lone_nodes_later = 128;
constexpr std::uint64_t unlimited = UINT64_MAX;

/// Room for the positions that a search is likely to visit: they double with every 3.3 letters, or 2.5 on a slope.
size_t table_bytes_for(int plies, const Forecast& forecast) {
  return forecast.sloped() ? size_t{512} << plies * 4 / 10 : size_t{512} << plies * 3 / 10;
}

template <typename Lane>
class Search {
 public:
  Search(const Subgame& game, Meter& meter) : shared_(game, meter) { searchers_.emplace_back(shared_); }

  bool overflowed() const { return shared_.overflowed; }

  std::optional<Answer> run(Ask ask, std::optional<Score> guess) {
    const Score banked = shared_.game.banked;
    const Score near = guess ? *guess - banked : shared_.forecast.value();
    if (ask == Ask::move) return better_letter(near);
    const auto value = value_after({}, near);
    if (!value) return std::nullopt;
    Answer answer{{*value + banked, {}}, {}};
    if (!extend(answer.best.moves, *value)) return std::nullopt;
    if (ask != Ask::both) return answer;

    answer.other.moves = {other(answer.best.moves[0])};
    const auto reply = value_after(answer.other.moves, -*value);
    if (!reply || !extend(answer.other.moves, *reply)) return std::nullopt;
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

  /// Steps away from the guess, ever further, until a value is bracketed, and then halves the bracket. `test` is as
  /// `probe`, but gives bounds on both sides.
  template <typename Test>
  std::optional<Score> close_in(Score guess, Test test) {
    Known bracket{-reach_, reach_};
    Score step = 1 + static_cast<Score>(shared_.forecast.noise() / (shared_.forecast.sloped() ? 4 : 1));
    for (Score goal = guess; bracket.lower < bracket.upper; step *= 2) {
      goal = std::clamp(goal, bracket.lower + 1, bracket.upper);
      const std::optional<Known> found = test(goal);
      if (!found) return std::nullopt;
      bracket = {std::max(bracket.lower, found->lower), std::min(bracket.upper, found->upper)};
      step = std::min(step, (bracket.upper - bracket.lower + 1) / 2);
      goal = found->lower >= goal ? bracket.lower + step : bracket.upper + 1 - step;
    }
    return bracket.lower;
  }

  /// The margin of the side to move after `moves`.
  std::optional<Score> value_after(std::span<const Take> moves, Score guess) {
    return close_in(guess, [&](Score goal) -> std::optional<Known> {
      const auto bound = probe(moves, goal);
      if (!bound) return std::nullopt;
      return *bound >= goal ? Known{.lower = *bound} : Known{.upper = *bound};
    });
  }

  /// Looks for a goal that only one letter reaches. That is much cheaper than either value, since a proof shrinks with
  /// the room that it has. If there is none, the letters tie.
  std::optional<Answer> better_letter(Score guess) {
    Take better = Take::first;
    const auto between = close_in(guess, [&](Score goal) -> std::optional<Known> {
      const auto first = probe(std::array{Take::first}, 1 - goal);
      const auto second = first ? probe(std::array{Take::second}, 1 - goal) : std::nullopt;
      if (!second) return std::nullopt;
      const Score least = -std::max(*first, *second);
      const Score most = -std::min(*first, *second);
      if (least >= goal) return Known{.lower = least};
      if (most < goal) return Known{.upper = most};
      better = -*first >= goal ? Take::first : Take::second;
      return Known{goal, goal};
    });
    if (!between) return std::nullopt;
    return Answer{{*between + shared_.game.banked, {better}}, {}};
  }

  /// Adds the best moves to the end to `moves`, after which the side to move has `value`.
  bool extend(std::vector<Take>& moves, Score value) {
    for (; std::ssize(moves) < shared_.tail_ply; value = -value) {
      moves.push_back(Take::first);
      const auto reply = probe(moves, 1 - value);
      if (!reply) return false;
      if (*reply > -value) moves.back() = Take::second;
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

Shared::Shared(const Subgame& searched, Meter& counter)
    : game(searched),
      meter(counter),
      tail_ply(searched.letters - tail_letters),
      lists(searched, tail_ply),
      forecast(searched),
      keys(searched),
      table(std::min(table_bytes_for(tail_ply, forecast), counter.hash_bytes())) {}

std::optional<Answer> search(const Subgame& game, Ask ask, std::optional<Score> guess, Meter& meter) {
  // Most terms of a large dictionary are dead by the tail, so the live ones often fit in lanes that the whole does not.
  if (game.reach() > INT16_MAX && game.usual_load() <= narrow_load) {
    Search<std::int16_t> narrow(game, meter);
    auto answer = narrow.run(ask, guess);
    if (answer || !narrow.overflowed()) return answer;
  }
  return with_lane(game, [&]<typename Lane>(Lane) { return Search<Lane>(game, meter).run(ask, guess); });
}

}  // namespace letterpile::engine
