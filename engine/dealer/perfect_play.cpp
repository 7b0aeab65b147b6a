#include "engine/dealer/perfect_play.hpp"

#include <limits>

#include "engine/search/deepen.hpp"
#include "engine/search/levels.hpp"

namespace letterpile {
namespace {

using namespace engine;

/// Of the orders in which the hands could have been taken, this follows the one that takes the top letter soonest.
Place place_of(const Position& position) {
  Place place;
  for (const int plies = position.ply(); place.ply < plies;) {
    const LetterSet hand = position.hand(place.side() == 0 ? Seat::first : Seat::second);
    place = place.after((hand & letter_bit(place.held)) != 0 ? Take::first : Take::second);
  }
  return place;
}

Answer::Line search_from(std::span<const Entry> words, const Position& position, Ask ask) {
  const Subgame game = subgame_of(words, position);
  Meter meter{Budget()};
  return position.over() ? Answer::Line{game.banked} : deepen(game, ask, meter).answer.best;
}

}  // namespace

void PerfectPlay::set_deal(int letters, std::span<const Entry> words) {
  Score reach = 0;
  for (const Entry& word : words) reach += std::abs(word.score);
  // While they change, a lane holds the scores of the old words and of the new.
  if (letters > pattern_letters || reach > std::numeric_limits<Lane>::max() / 2) {
    levels_ = nullptr;
  } else if (levels_ == nullptr || letters != letters_) {
    levels_ = lanes_.emplace(level_start[letters + 1] + lane_block).data();
    words_.clear();
  }
  letters_ = letters;
  if (levels_ != nullptr) {
    changes_.clear();
    const auto change = [&](const Entry& word, Score score) {
      const auto needs = static_cast<Lane>(word.needs);
      changes_.push_back({needs, needs, static_cast<Lane>(score)});
      changes_.push_back({needs, 0, static_cast<Lane>(-score)});
    };
    for (size_t place = 0; place < std::max(words.size(), words_.size()); ++place) {
      const Entry before = place < words_.size() ? words_[place] : Entry();
      const Entry now = place < words.size() ? words[place] : Entry();
      if (before.needs == now.needs && before.score == now.score) continue;
      if (before.score != 0) change(before, -before.score);
      change(now, now.score);
    }
    Lane* margins = levels_ + level_start[letters];
    kernels<Lane>().add_patterns(margins, margins, tilings[letters], changes_);
    kernels<Lane>().back_up(levels_, letters);
  }
  words_.assign(words.begin(), words.end());
}

std::vector<int> PerfectPlay::line(const Position& position) const {
  if (levels_ == nullptr) return letters_of(search_from(words_, position, Ask::line).moves, position);
  const Levels<Lane> levels{levels_, letters_};
  std::vector<int> letters;
  letters.reserve(static_cast<size_t>(letters_));
  Place place = place_of(position);
  for (const Score value = levels.value(place); place.ply < letters_;) {
    const Take take = levels.choose(place, value);
    letters.push_back(place.letter(take));
    place = place.after(take);
  }
  return letters;
}

Score PerfectPlay::margin(const Position& position) const {
  if (levels_ != nullptr) return Levels<Lane>{levels_, letters_}.value(place_of(position));
  const Score value = search_from(words_, position, Ask::move).value;
  return position.to_move() == Seat::first ? value : -value;
}

}  // namespace letterpile
