// Simulated bots of known strength, whose luck is that of real games. They are ranked by the ladder's own pairing and
// fit, once as the ladder rates them, by the margins of pairs, and once by counting each game.
#include "server/ladder/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/level.hpp"
#include "server/core/options.hpp"
#include "server/ladder/anchors.hpp"
#include "server/model/seeded_deal.hpp"
#include "server/ratings/margins.hpp"
#include "server/ratings/statistics.hpp"
#include "tests/bench/ladder/chance.hpp"
#include "tests/bench/ladder/parts.hpp"

namespace letterpile::bench {
namespace {

using namespace server;

constexpr size_t bots = 40;
constexpr int fields = 500;
/// The fit was tuned on lower seeds.
constexpr std::uint64_t first_field = 1'000;
/// Of the bots' strengths, in the Elo of single games.
constexpr double field_deviation = 400;
/// As with eight slots: the pairing does not know the results of the last few pairs.
constexpr int pairs_between_fits = 8;
constexpr double target_share_of_games = 0.5;
/// Of the 95% intervals. The bots of a field err together, so chance alone moves the share by about a point.
constexpr double least_covered = 0.93;

enum class Unit { game, pair };

/// How the margins of real pairs differ from their mean.
class Luck {
 public:
  Luck() {
    constexpr std::uint64_t deals = 300;
    constexpr std::array<std::uint64_t, 2> nodes{1'000, 2'000};
    double mean = 0;
    for (std::uint64_t seed = 0; seed < deals; ++seed) {
      const Deal deal = SeededDeal::usual(LadderOptions().letters, seed).make()->unpack();
      pairs_.push_back({margin(deal, {nodes[0], nodes[1]}), -margin(deal, {nodes[1], nodes[0]})});
      mean += (pairs_.back()[0] + pairs_.back()[1]) / (2 * deals);
    }
    for (size_t index = 0; index < deals; ++index) {
      for (double& game : pairs_[index]) game -= mean;
      pairs_.push_back({-pairs_[index][1], -pairs_[index][0]});  // As the opponent saw it.
    }
  }

  const std::array<double, 2>& draw(Random& random) const { return pairs_[random.next() % pairs_.size()]; }

  /// From the lead in points that wins three in four.
  double elo_of_a_point(Unit unit) const {
    std::vector<double> all;
    for (const auto& [one, another] : pairs_) {
      all.insert(all.end(),
                 {unit == Unit::game ? one : (one + another) / 2, unit == Unit::game ? another : (one + another) / 2});
    }
    std::ranges::sort(all);
    return 400 * std::log10(3) / all[all.size() * 3 / 4];
  }

 private:
  static double margin(const Deal& deal, BySeat<std::uint64_t> nodes) {
    Position position = deal.start();
    while (!position.over()) {
      position = position.after(choose_letter(deal, position, Level::perfect, 0, {.nodes = nodes[position.to_move()]}));
    }
    const auto [first, second] = deal.scores(position);
    return static_cast<double>(first - second);
  }

  std::vector<std::array<double, 2>> pairs_;
};

/// The bots, then the anchors.
class Field {
 public:
  Field(std::uint64_t seed, const Luck& luck, Unit unit)
      : random_(seed), luck_(luck), unit_(unit), elo_of_a_point_(luck.elo_of_a_point(unit)), contenders_(bots) {
    for (Contender& bot : contenders_) bot.deviation *= unit == Unit::game ? 0.5 : 1;  // That scale is half as wide.
    const double deviation = field_deviation / luck.elo_of_a_point(Unit::game);
    while (points_.size() < bots) points_.push_back(deviation * normal(random_));
    for (const Anchor& anchor : all_anchors) {
      points_.push_back((anchor.rating - Contender().expected) / luck.elo_of_a_point(Unit::pair));
      contenders_.emplace_back(anchor.contender()).expected = truth(points_.size() - 1);
    }
  }

  size_t size() const { return points_.size(); }
  double games() const { return 2.0 * static_cast<double>(pairs_.size()); }

  void play_pair(size_t one, size_t another) {
    const auto [lower, higher] = std::minmax(one, another);
    Meeting& met = meetings_[{lower, higher}];
    met.one = static_cast<std::uint32_t>(lower);
    met.another = static_cast<std::uint32_t>(higher);
    const double lead = points_[lower] - points_[higher];
    const auto [first, second] = luck_.draw(random_);
    met.games += 2;
    met.points += int{lead + first > 0} + int{lead + second > 0};
    pairs_.push_back({met.one, met.another, static_cast<std::int32_t>(std::lround(2 * lead + first + second))});
  }

  std::uint32_t pairs_between(size_t one, size_t another) const {
    const auto found = meetings_.find(std::minmax(one, another));
    return found == meetings_.end() ? 0 : static_cast<std::uint32_t>(found->second.games / 2);
  }

  std::vector<Strength> fit(bool with_intervals) {
    for (Contender& contender : contenders_) contender.exact = with_intervals;
    if (unit_ == Unit::pair) return fit_margins(contenders_, pairs_);
    std::vector<Meeting> all;
    all.reserve(meetings_.size());
    for (const auto& [key, met] : meetings_) all.push_back(met);
    return fit_strengths(contenders_, all);
  }

  /// How many places a bot is from its true one, on average.
  double rank_error(const std::vector<Strength>& fitted) const {
    double total = 0;
    for (size_t bot = 0; bot < bots; ++bot) {
      int places = 0;
      for (size_t rival = 0; rival < bots; ++rival) {
        places += int{fitted[rival].rating > fitted[bot].rating} - int{points_[rival] > points_[bot]};
      }
      total += std::abs(places);
    }
    return total / bots;
  }

  double truth(size_t index) const { return Contender().expected + elo_of_a_point_ * points_[index]; }

 private:
  Random random_;
  const Luck& luck_;
  Unit unit_;
  double elo_of_a_point_;
  std::vector<Contender> contenders_;
  std::vector<double> points_;  ///< Each one's mean margin against an average bot.
  std::map<std::pair<size_t, size_t>, Meeting> meetings_;
  std::vector<PairMargin> pairs_;
};

/// Counting games, a version rests as in 0.2.0: at an interval of 51, or after 130 pairs.
Candidate as_counted(Candidate candidate, Unit unit) {
  if (unit == Unit::pair) return candidate;
  const double information = candidate.information + 0.4 * (candidate.pairs - candidate.fitted_pairs);
  const bool rests = candidate.pairs >= 130 || (information > 0 && interval_from(information) <= 51);
  return {.rating = candidate.rating, .anchor = candidate.anchor || rests};
}

void play_ladder(Field& field, Unit unit, Random random) {
  std::vector<Candidate> candidates(field.size());
  for (int played = 1; played > 0;) {
    const std::vector<Strength> fitted = field.fit(false);
    for (size_t index = 0; index < field.size(); ++index) {
      const std::uint32_t pairs = candidates[index].pairs;
      candidates[index] = {fitted[index].rating, fitted[index].information, pairs, pairs, index >= bots};
    }
    for (played = 0; played < pairs_between_fits; ++played) {
      // The bots are equally fast, so the one that has played least has had the least time.
      const auto least = std::ranges::min_element(
          candidates, {}, [&](const Candidate& one) { return std::pair(as_counted(one, unit).settled(), one.pairs); });
      if (as_counted(*least, unit).settled()) break;
      const auto seeker = static_cast<size_t>(least - candidates.begin());
      const auto index_of = [&](size_t place) { return place < seeker ? place : place + 1; };
      std::vector<Candidate> others;
      while (others.size() + 1 < field.size()) others.push_back(as_counted(candidates[index_of(others.size())], unit));
      const auto pairs_against = [&](size_t place) { return field.pairs_between(seeker, index_of(place)); };
      const size_t opponent = index_of(choose_opponent(*least, others, pairs_against, random).value());
      field.play_pair(seeker, opponent);
      ++candidates[seeker].pairs;
      ++candidates[opponent].pairs;
    }
  }
}

struct Ranking {
  double games = 0;
  double error = 0;
  double interval = 0;
  double covered = 0;
};

Ranking rank_fields(const Luck& luck, Unit unit) {
  Ranking mean;
  for (std::uint64_t seed = first_field; seed < first_field + fields; ++seed) {
    Field field(seed, luck, unit);
    play_ladder(field, unit, Random(~seed));
    const std::vector<Strength> fitted = field.fit(true);
    mean.games += field.games() / fields;
    mean.error += field.rank_error(fitted) / fields;
    for (size_t bot = 0; bot < bots; ++bot) {
      mean.covered +=
          std::abs(fitted[bot].rating - field.truth(bot)) <= fitted[bot].interval ? 1.0 / (bots * fields) : 0;
      mean.interval += fitted[bot].interval / (bots * fields);
    }
  }
  fmt::print("{:<18}{:>8.0f}{:>16.3f}{:>12.0f}{:>11.1f}%\n", unit == Unit::game ? "counting games" : "margins of pairs",
             mean.games, mean.error, mean.interval, 100 * mean.covered);
  return mean;
}

}  // namespace

bool bench_pairing() {
  const Luck luck;
  fmt::print("a point of margin is worth {:.2f} Elo in games, and {:.2f} in pairs\n", luck.elo_of_a_point(Unit::game),
             luck.elo_of_a_point(Unit::pair));
  fmt::print("{} simulated bots with a deviation of {} Elo in games, in {} fields\n", bots, field_deviation, fields);
  fmt::print("{:<18}{:>8}{:>16}{:>12}{:>12}\n", "", "games", "error in rank", "interval", "covering");
  const Ranking by_games = rank_fields(luck, Unit::game);
  const Ranking by_pairs = rank_fields(luck, Unit::pair);
  const double share = by_pairs.games / by_games.games;
  fmt::print("pairs need {:.2f} of the games (target: at most {}, with no greater error, and {:.0f}% covering)\n",
             share, target_share_of_games, 100 * least_covered);
  return share <= target_share_of_games && by_pairs.error <= by_games.error && by_pairs.covered >= least_covered;
}

}  // namespace letterpile::bench
