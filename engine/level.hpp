// The strengths at which the engine plays, and how it spends a clock.
#pragma once

#include <array>
#include <string_view>

#include "engine/budget.hpp"
#include "game/deal.hpp"

namespace letterpile {

enum class Level { random, easy, medium, hard, perfect };

/// From the weakest up.
inline constexpr std::array all_levels{Level::random, Level::easy, Level::medium, Level::hard, Level::perfect};

std::string_view level_name(Level level);
Result<Level> parse_level(std::string_view name);

/// A letter on offer; the match must not be over. The same arguments give the same letter unless time or `stop` cuts
/// in. The seed decides which words a level overlooks, so keep one seed for a whole match. `perfect` follows the tie
/// rule whenever the budget lets it solve the position; the other levels need no budget to speak of.
int choose_letter(const Deal& deal, const Position& position, Level level, std::uint64_t seed, const Budget& budget);

/// How long to think in `position` with `left` on the clock, or with no clock. It keeps time in hand for every move
/// still to be made, and is zero when there is none to spare.
std::chrono::milliseconds time_for_move(const Position& position, std::optional<std::chrono::milliseconds> left,
                                        std::chrono::milliseconds increment);

}  // namespace letterpile
