// How each word stands for each seat.
#pragma once

#include <vector>

#include "game/deal.hpp"

namespace letterpile::client {

struct Prospect {
  /// The letters that the seat still lacks; none if it has made the word.
  LetterSet missing = 0;
  /// Whether the seat can still take all of those letters.
  bool open = true;

  bool made() const { return missing == 0; }
};

struct WordRow {
  Entry entry;
  BySeat<Prospect> prospects;
  /// For a word of one letter, how many letters lie above that in the pile.
  int buried = 0;

  bool dead() const { return !prospects.first.open && !prospects.second.open; }
};

/// Every word that the pile can spell, highest score first.
std::vector<WordRow> word_table(const Deal& deal, const Position& position);

/// Puts first the words that a seat is nearest to making, and last those that nobody can make. Ties go by score.
void sort_by_nearness(std::vector<WordRow>& rows);

/// Keeps the `most` rows that matter most, in their order: those nearest to being made.
void keep_nearest(std::vector<WordRow>& rows, size_t most);

}  // namespace letterpile::client
