// Searches that stop short of the end, as authors write them. Positions that test a program are chosen by what these
// get wrong.
#pragma once

#include "game/deal.hpp"

namespace letterpile::bot {

/// How a search judges a hand where it stops.
enum class Outlook {
  complete_words,
  /// As the starters do: each word that the hand can still get, halved for every letter that it lacks.
  likely_words,
};

/// What a search of `plies` moves makes of taking `letter`, in 64ths of a point.
Score look_ahead(const Deal& deal, const Position& position, int letter, int plies, Outlook outlook);

}  // namespace letterpile::bot
