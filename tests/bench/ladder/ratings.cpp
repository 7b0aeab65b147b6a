// Measures the fixed ratings, by games between the engine's levels: the anchors' of server/ladder/anchors.hpp, and the
// house bots' of server/ratings/house_ratings.hpp. Seeds and counts of nodes fix every game, so the machine and its
// load change no rating.
#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <fstream>

#include "engine/dealer/dealer.hpp"
#include "server/core/options.hpp"
#include "server/ladder/anchors.hpp"
#include "server/ratings/house_ratings.hpp"
#include "server/ratings/margins.hpp"
#include "tests/bench/ladder/parts.hpp"

namespace letterpile::bench {
namespace {

constexpr std::uint64_t anchor_deals = 200;
/// An anchor with more nodes than this plays only the first of those deals.
constexpr std::uint64_t costly_nodes = 100'000;
constexpr std::uint64_t costly_deals = 50;
/// Anchors further apart than this in the list tell little of each other.
constexpr std::uint32_t neighbours = 1;
/// Wide enough that the listed ratings do not sway the measured ones.
constexpr double prior_deviation = 1000;

struct HouseDeals {
  DealKind kind;
  int letters;
  int words;
  std::uint64_t pairs;  ///< For each two levels.
  bool rates = false;   ///< The default sizes give the ratings. The others are extremes that a player can choose.
};

constexpr std::array house_deals{
    HouseDeals{DealKind::contest, 62, 6200, 150, true},
    HouseDeals{DealKind::fair, 12, 24, 300, true},
    HouseDeals{DealKind::fair, 8, 10, 100},
    HouseDeals{DealKind::fair, 12, 100, 50},
    HouseDeals{DealKind::fair, 26, 10, 30},
    HouseDeals{DealKind::fair, 26, 100, 40},
};

/// Players from the weakest up, each of whom meets the `reach` players below it.
class League {
 public:
  struct Tally {
    std::uint32_t stronger;
    std::uint32_t weaker;
    int wins = 0;  ///< The stronger one's.
    int draws = 0;
    int losses = 0;
  };

  /// The ladder counts a pair of games as one result, by the sum of its margins. A player's rating counts each game.
  enum class Unit { game, pair };

  League(std::vector<server::Anchor> players, std::uint32_t reach, Unit unit)
      : players_(std::move(players)), unit_(unit), seconds_(players_.size()), games_(players_.size()) {
    for (std::uint32_t one = 1; one < players_.size(); ++one) {
      for (std::uint32_t gap = 1; gap <= std::min(one, reach); ++gap) tallies_.push_back({one, one - gap});
    }
  }

  const std::vector<Tally>& tallies() const { return tallies_; }

  /// Each two that meet, and have at most `most_nodes`, play the deal from both seats.
  void play_pairs(const Deal& deal, std::uint64_t seed, std::uint64_t most_nodes = UINT64_MAX) {
    for (Tally& tally : tallies_) {
      if (players_[tally.stronger].nodes > most_nodes) continue;
      const auto count = [&](Score margin) { ++(margin > 0 ? tally.wins : margin == 0 ? tally.draws : tally.losses); };
      const Score as_first = play(deal, {tally.stronger, tally.weaker}, seed);
      const Score as_second = -play(deal, {tally.weaker, tally.stronger}, seed);
      if (unit_ == Unit::pair) {
        count(as_first + as_second);
        margins_.push_back({tally.stronger, tally.weaker, static_cast<std::int32_t>(as_first + as_second)});
      } else {
        count(as_first);
        count(as_second);
      }
    }
  }

  /// Prints the fit, on the scale of the first `fixed` players. Says whether the listed ratings agree with it.
  bool report(std::string_view title, size_t fixed) const {
    std::vector<server::Contender> contenders;
    contenders.reserve(players_.size());
    for (const server::Anchor& player : players_) {
      contenders.push_back({player.rating, prior_deviation, contenders.size() < fixed});
    }
    std::vector<server::Meeting> meetings;
    meetings.reserve(tallies_.size());
    for (const auto& [stronger, weaker, wins, draws, losses] : tallies_) {
      meetings.push_back({stronger, weaker, static_cast<double>(wins + draws + losses), wins + draws / 2.0});
    }
    const std::vector<server::Strength> fitted =
        unit_ == Unit::pair ? server::fit_margins(contenders, margins_) : server::fit_strengths(contenders, meetings);
    bool agree = true;
    fmt::print("{:<18}{:>8}{:>10}{:>10}{:>12}\n", title, "listed", "measured", "interval", "ms a game");
    for (size_t index = 0; index < players_.size(); ++index) {
      const server::Anchor& player = players_[index];
      fmt::print("{:<18}{:>8}{:>10.0f}{:>10.0f}{:>12.1f}\n", player.name, player.rating, fitted[index].rating,
                 fitted[index].interval, 1000 * seconds_[index] / games_[index]);
      agree &= std::abs(std::round(fitted[index].rating) - player.rating) <= fitted[index].interval;
    }
    std::fflush(stdout);
    return agree;
  }

 private:
  /// Gives the first seat's margin.
  Score play(const Deal& deal, BySeat<std::uint32_t> seats, std::uint64_t seed) {
    Position position = deal.start();
    while (!position.over()) {
      const std::uint32_t mover = seats[position.to_move()];
      const server::Anchor& player = players_[mover];
      const std::clock_t start = std::clock();
      position =
          position.after(choose_letter(deal, position, player.level, seed * 100 + mover, {.nodes = player.nodes}));
      seconds_[mover] += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    for (const Seat seat : both_seats) ++games_[seats[seat]];
    const auto [first, second] = deal.scores(position);
    return first - second;
  }

  std::vector<server::Anchor> players_;
  Unit unit_;
  std::vector<Tally> tallies_;
  std::vector<server::PairMargin> margins_;
  std::vector<double> seconds_;  ///< Each player's processor time.
  std::vector<double> games_;
};

std::string_view house_level(size_t index) {
  return server::house_ratings.at(index).name.substr(std::string_view("house-").size());
}

/// The Elo that a house bot's contest rating stands for, by way of the bots below it.
double contest_elo(size_t index) {
  const double rating = server::house_ratings.at(index).contest;
  if (index == 0) return rating;
  const double below = server::house_ratings.at(index - 1).contest;
  return contest_elo(index - 1) + std::round((rating - below) * server::contest_steepness(below, rating));
}

League house_league(DealKind kind) {
  std::vector<server::Anchor> players;
  players.reserve(server::house_ratings.size());
  for (const server::HouseRatings& bot : server::house_ratings) {
    players.push_back({bot.name, parse_level(house_level(players.size())).value(), server::rated_house_nodes,
                       kind == DealKind::contest ? contest_elo(players.size()) : bot.fair});
  }
  return {players, server::house_ratings.size(), League::Unit::game};
}

}  // namespace

bool bench_anchors() {
  League league({server::all_anchors.begin(), server::all_anchors.end()}, neighbours, League::Unit::pair);
  for (std::uint64_t seed = 0; seed < anchor_deals; ++seed) {
    league.play_pairs(server::SeededDeal::usual(server::LadderOptions().letters, seed).make()->unpack(), seed,
                      seed < costly_deals ? UINT64_MAX : costly_nodes);
  }
  for (const auto& [stronger, weaker, wins, draws, losses] : league.tallies()) {
    fmt::print("{} against {}: {} pairs won, {} tied, {} lost\n", server::all_anchors.at(stronger).name,
               server::all_anchors.at(weaker).name, wins, draws, losses);
  }
  return league.report("anchor", server::all_anchors.size());
}

bool bench_house() {
  std::string results =
      "# From ./run bench ladder house: kind, letters, words, a level, its opponent, and its wins, draws and losses.\n";
  bool agree = true;
  for (const HouseDeals& deals : house_deals) {
    League league = house_league(deals.kind);
    const DealSpec spec{.kind = deals.kind, .letters = deals.letters, .words = deals.words};
    for (std::uint64_t seed = 0; seed < deals.pairs; ++seed) {
      league.play_pairs(builtin_dealer().deal(spec, seed).value(), seed);
    }
    const std::string title = fmt::format("{} {} {}", to_string(deals.kind), deals.letters, deals.words);
    // No change of the engine can alter the play of the first level, so it fixes the scale.
    agree &= league.report(title, 1) || !deals.rates;
    for (const auto& [stronger, weaker, wins, draws, losses] : league.tallies()) {
      results +=
          fmt::format("{} {} {} {} {} {}\n", title, house_level(stronger), house_level(weaker), wins, draws, losses);
    }
  }
  std::ofstream file(LETTERPILE_SOURCE_DIR "/tests/server/ratings/house_results.txt");
  return (file << results).flush() && agree;
}

}  // namespace letterpile::bench
