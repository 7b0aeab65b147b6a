// Deals for contests between programs: one-byte letters and invented words.
#pragma once

#include "game/deal.hpp"
#include "game/random.hpp"

namespace letterpile {

inline constexpr std::string_view contest_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/// No pile can be longer, so it is the number of words that makes a deal costly to search.
inline constexpr int contest_words_per_letter = 100;

/// How many different words a contest pile of `letters` letters has room for.
int contest_word_room(int letters);

/// The first `letters` of the contest alphabet, shuffled, and `words` different words, for which there must be room.
Deal contest_deal(int letters, int words, Random& random);

}  // namespace letterpile
