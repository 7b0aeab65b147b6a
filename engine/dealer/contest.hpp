// Deals for contests between programs: one-byte letters and invented words.
//
// The slope is what makes one hard. Without it, always taking the second letter is near the best play, and leaves the
// opponent so few hands that a plain search solves the longest pile at once.
#pragma once

#include "game/deal.hpp"
#include "game/random.hpp"

namespace letterpile {

inline constexpr std::string_view contest_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
inline constexpr int contest_words_per_letter = 100;

/// How many different words a contest pile of `letters` letters has room for.
int contest_word_room(int letters);

/// How many words a contest deal has unless a number is asked for.
int usual_contest_words(int letters);
/// The slope of a new contest deal. It keeps pace with what the words make of a letter, and is 0 if they are too few.
int contest_slope(int letters, int words);

/// The first `letters` of the contest alphabet, shuffled, and `words` different words, for which there must be room.
/// With a slope, each letter is one of those words, and scores that much more than the letter beneath it; there must
/// then be more words than letters.
Deal contest_deal(int letters, int words, int slope, Random& random);

}  // namespace letterpile
