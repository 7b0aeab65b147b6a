// The fixed ratings of the house bots, which anchor the scale. `./run bench ladder house` measures them. After a
// change to the engine, choose the steepness that leaves the best bot where it is, so that stored ratings keep their
// meaning.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "server/ratings/career.hpp"

namespace letterpile::server {

/// The most that a house bot searches for a move of a rated match, so that it is as strong on any machine.
inline constexpr std::uint64_t rated_house_nodes = 20'000;

/// What a point of contest rating is worth in Elo, from the second house bot up to the best.
inline constexpr double house_contest_steepness = 2.62;

struct HouseRatings {
  std::string_view name;
  double fair;
  double contest;

  constexpr double of(RatingKind kind) const { return kind == RatingKind::fair ? fair : contest; }
};

/// From the weakest up.
inline constexpr std::array<HouseRatings, 5> house_ratings{{
    {"house-random", 1300, 1300},
    {"house-easy", 1455, 1738},
    {"house-medium", 1571, 1924},
    {"house-hard", 1643, 2021},
    {"house-perfect", 1826, 2247},
}};

constexpr double best_house_rating(RatingKind kind) { return house_ratings.back().of(kind); }

/// Nothing for any other name.
constexpr std::optional<Rating> house_rating(std::string_view name, RatingKind kind) {
  for (const HouseRatings& bot : house_ratings) {
    if (bot.name == name) return Rating{.value = bot.of(kind), .deviation = 0};
  }
  return std::nullopt;
}

}  // namespace letterpile::server
