// Solves a long game by null-window probes, on one thread or many.
#pragma once

#include <optional>

#include "engine/search/meter.hpp"
#include "engine/search/subgame.hpp"

namespace letterpile::engine {

/// Nothing if the meter runs out. The game must have more than `tail_letters` letters. A `guess` near the value saves
/// time and changes nothing else.
std::optional<Answer> search(const Subgame& game, Ask ask, std::optional<Score> guess, Meter& meter);

}  // namespace letterpile::engine
