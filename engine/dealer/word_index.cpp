#include "engine/dealer/word_index.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "engine/dealer/script.hpp"

namespace letterpile {
namespace {

constexpr std::u32string_view vowels = U"AEIOUÀÁÂÃÄÅÆÈÉÊËÌÍÎÏÒÓÔÕÖØÙÚÛÜĂĄĘĚİŐŒŮŰΑΕΗΙΟΥΩАЕЁИОУЫЭЮЯЄІЇ";

/// The distinct letters of `word`, in upper case. It stops once there are more than any pile has.
void distinct_letters(const Word& word, std::u32string& letters) {
  letters.clear();
  const auto add = [&](char32_t point) {
    const char32_t upper = to_upper(point);
    if (letters.size() <= Pile::max_size && letters.find(upper) == std::u32string::npos) letters.push_back(upper);
  };
  if (std::ranges::none_of(word.letters, ascii::is_beyond)) {
    for (const char byte : word.letters) add(static_cast<unsigned char>(byte));
  } else {
    std::ranges::for_each(*decode_utf8(word.letters), add);
  }
}

std::uint64_t signature_of(std::u32string_view letters) {
  std::uint64_t signature = 0;
  for (const char32_t point : letters) signature |= std::uint64_t{1} << (point % 64);
  return signature;
}

/// A letter counts for more in the words that players can make most often.
std::uint64_t weight_in_word(int distinct) { return distinct == 2 || distinct == 3 ? 64 : distinct == 4 ? 4 : 1; }

bool is_capitalised(const Word& word) { return ascii::is_upper(word.spelling.front()); }

/// The script that the most words start in.
std::optional<char32_t> main_script(const Dictionary& dictionary) {
  std::map<char32_t, size_t> counts;
  for (const Word& word : dictionary.words()) {
    const char first = word.letters.front();
    const char32_t point = ascii::is_beyond(first) ? decode_utf8(word.letters)->front() : static_cast<char32_t>(first);
    if (const auto script = script_of(point)) ++counts[*script];
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  return most == counts.end() ? std::nullopt : std::optional(most->first);
}

Result<Pile> shuffled_pile(std::u32string letters, Random& random) {
  random.shuffle(letters);
  return Pile::make(std::move(letters));
}

}  // namespace

void WordIndex::Table::add(const Row& row) {
  if (rows.size() % 64 == 0) blocks.emplace_back();
  for (std::uint64_t bits = row.signature; bits != 0; bits &= bits - 1)
    blocks.back()[static_cast<size_t>(std::countr_zero(bits))] |= std::uint64_t{1} << (rows.size() % 64);
  rows.push_back(row);
}

WordIndex::WordIndex(Dictionary dictionary) : dictionary_(std::move(dictionary)) {
  std::array<std::uint64_t, 128> ascii_weights{};
  std::map<char32_t, std::uint64_t> weights;
  std::u32string letters;
  // Where few words have capitals, those are names and abbreviations, which make poor short words.
  const bool capitals_are_names =
      4 * std::ranges::count_if(dictionary_.words(), is_capitalised) < std::ssize(dictionary_.words());
  all_words_.rows.reserve(dictionary_.size());
  const auto script = main_script(dictionary_);
  const auto is_foreign = [&](char32_t point) { return script && script_of(point).value_or(*script) != script; };
  for (std::uint32_t place = 0; place < dictionary_.size(); ++place) {
    const Word& word = dictionary_.words()[place];
    distinct_letters(word, letters);
    if (std::ranges::any_of(letters, is_foreign)) {
      left_out_.push_back(place);
      continue;
    }
    const Row row{signature_of(letters), word.score, place};
    const auto distinct = static_cast<int>(letters.size());
    signature_ |= row.signature;
    all_words_.add(row);
    const bool name = capitals_are_names && is_capitalised(word);
    if (!name && distinct >= 2 && distinct <= short_word_letters) short_words_.add(row);
    for (const char32_t point : letters) {
      (point < ascii_weights.size() ? ascii_weights[point] : weights[point]) += weight_in_word(distinct);
    }
  }
  for (char32_t point = 0; point < ascii_weights.size(); ++point) {
    if (ascii_weights[point] > 0) weights[point] = ascii_weights[point];
  }
  for (const auto& [point, weight] : weights) {
    alphabet_.push_back({point, weight, vowels.find(point) != std::u32string_view::npos});
  }
}

void WordIndex::draw_letters(std::u32string& letters, int size, Random& random) const {
  std::vector<Letter> bag = alphabet_;
  std::erase_if(bag, [&](const Letter& letter) { return letters.find(letter.point) != std::u32string::npos; });
  while (std::ssize(letters) < size) {
    bool vowel = letters.size() % 3 == 1;
    if (std::ranges::count(bag, vowel, &Letter::vowel) == 0) vowel = !vowel;
    const auto weight = [vowel](const Letter& letter) { return letter.vowel == vowel ? letter.weight : 0; };
    std::uint64_t total = 0;
    for (const Letter& letter : bag) total += weight(letter);
    auto drawn = bag.begin();
    for (std::uint64_t ticket = random.below(total); ticket >= weight(*drawn); ++drawn) ticket -= weight(*drawn);
    letters.push_back(drawn->point);
    bag.erase(drawn);
  }
}

Result<Pile> WordIndex::draw_pile(int size, Random& random) const {
  std::u32string letters;
  draw_letters(letters, size, random);
  return shuffled_pile(std::move(letters), random);
}

Result<Pile> WordIndex::grow_pile(int size, Random& random) const {
  const std::vector<Row>& source = short_words_.rows.empty() ? all_words_.rows : short_words_.rows;
  std::u32string letters;
  std::u32string added;
  while (std::ssize(letters) < size) {
    // Of a sample of words, take the one that has the most letters in the pile for each that it lacks.
    std::u32string best;
    size_t best_shared = 0;
    const size_t sample = letters.empty() ? 1 : std::min(words_per_step, source.size());
    for (size_t count = 0; count < sample; ++count) {
      distinct_letters(dictionary_.words()[random.pick(source).word], added);
      const size_t shared =
          std::erase_if(added, [&](char32_t point) { return letters.find(point) != std::u32string::npos; });
      if (added.empty() || std::ssize(letters) + std::ssize(added) > size) continue;
      if (best.empty() || (shared + 1) * best.size() > (best_shared + 1) * added.size()) {
        best = added;
        best_shared = shared;
      }
    }
    if (best.empty()) break;
    letters += best;
  }
  draw_letters(letters, size, random);
  return shuffled_pile(std::move(letters), random);
}

/// Adds the letters of a word that needs none of `taken` and few new ones, if a sample has one that fits in `room`.
bool WordIndex::grow_hand(std::u32string& hand, std::u32string_view taken, size_t room, Reach reach,
                          Random& random) const {
  constexpr size_t words_compared = 8;  // With more, every pile would have the same few words.
  const auto is_taken = [&](char32_t point) { return taken.find(point) != std::u32string_view::npos; };
  std::u32string best;
  std::u32string added;
  for (size_t count = 0, fitting = 0; count < words_per_weave && fitting < words_compared; ++count) {
    distinct_letters(dictionary_.words()[random.pick(rows(reach)).word], added);
    std::erase_if(added, [&](char32_t point) { return hand.find(point) != std::u32string::npos; });
    if (added.empty() || hand.size() + added.size() > room || std::ranges::any_of(added, is_taken)) continue;
    ++fitting;
    if (best.empty() || added.size() < best.size()) best = added;
  }
  hand += best;
  return !best.empty();
}

Result<Pile> WordIndex::weave_pile(int size, Reach reach, Random& random) const {
  // The first seat is the first to see the places 1, 3, 5 and so on. The second has the others: it also gets the top
  // letter, if nobody takes that before the end.
  const BySeat<size_t> room{static_cast<size_t>(size / 2), static_cast<size_t>(size - size / 2)};
  BySeat<std::u32string> hands;
  Seat seat = random.pick(both_seats);
  for (int stuck = 0; stuck < 2; seat = other(seat)) {
    stuck = grow_hand(hands[seat], hands[other(seat)], room[seat], reach, random) ? 0 : stuck + 1;
  }
  std::u32string spare = hands.first + hands.second;
  draw_letters(spare, size, random);
  for (const Seat each : both_seats) {
    for (; hands[each].size() < room[each]; spare.pop_back()) hands[each] += spare.back();
    random.shuffle(hands[each]);
  }
  std::u32string letters;
  for (size_t place = 0; std::ssize(letters) < size; ++place) {
    letters += hands[place % 2 == 0 ? Seat::second : Seat::first][place / 2];
  }
  return Pile::make(std::move(letters));
}

std::vector<Entry> WordIndex::spelled_by(const Pile& pile, Reach reach) const {
  const std::u32string letters = *decode_utf8(pile.text());
  const std::uint64_t absent = signature_ & ~signature_of(letters);
  // Unless letters share bits, a signature tells what a word needs.
  const bool exact = std::popcount(signature_) == alphabet_size();
  const auto needs_of = [&](const Row& row) {
    if (!exact) return pile.letters_of(dictionary_.words()[row.word].letters).value_or(0);
    LetterSet needs = 0;
    for (size_t place = letters.size(); place-- > 0;) needs = 2 * needs + (row.signature >> (letters[place] % 64)) % 2;
    return needs;
  };
  // Finding them first lets the words be fetched from memory side by side.
  const auto& [rows, blocks] = table(reach);
  std::vector<const Row*> found;
  for (size_t first = 0; first < rows.size(); first += 64) {
    std::uint64_t fitting = ~std::uint64_t{0} >> (64 - std::min<size_t>(64, rows.size() - first));
    for (std::uint64_t bits = absent; bits != 0; bits &= bits - 1)
      fitting &= ~blocks[first / 64][static_cast<size_t>(std::countr_zero(bits))];
    for (; fitting != 0; fitting &= fitting - 1) {
      found.push_back(&rows[first + static_cast<size_t>(std::countr_zero(fitting))]);
      if (!exact) __builtin_prefetch(&dictionary_.words()[found.back()->word].letters);
    }
  }
  std::vector<Entry> entries;
  entries.reserve(found.size());
  for (const Row* row : found) {
    if (const LetterSet needs = needs_of(*row); needs != 0) entries.push_back({needs, row->score, row->word});
  }
  return entries;
}

Deal WordIndex::deal_of(const Pile& pile, std::span<const Entry> entries) const {
  std::vector<Word> words;
  words.reserve(entries.size());
  for (const Entry& entry : entries) words.push_back(dictionary_.words()[entry.word]);
  return {pile, Dictionary::make(std::move(words)).value()};
}

}  // namespace letterpile
