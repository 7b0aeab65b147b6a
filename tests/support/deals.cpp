#include "tests/support/deals.hpp"

#include <stdexcept>

#include "game/puzzle.hpp"

namespace letterpile::test {

Deal deal_of(std::string_view puzzle) {
  auto deal = parse_puzzle(puzzle, "test");
  if (!deal) throw std::invalid_argument(deal.error().message);
  return *deal;
}

Deal random_deal(Random& random, int letters, int words, int low, int high) {
  std::string alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";
  alphabet.resize(static_cast<size_t>(letters));
  random.shuffle(alphabet);
  std::vector<Word> list;
  for (int count = 0; count < words; ++count) {
    std::string word;
    for (int length = random.between(1, 4); length > 0; --length) word += random.pick(alphabet);
    list.push_back({word, word, random.between(low, high)});
  }
  return {Pile::parse(alphabet).value(), Dictionary::make(std::move(list)).value()};
}

Deal with_slope(const Deal& deal, Score slope) {
  const Pile& pile = deal.pile();
  std::vector<Word> words(deal.dictionary().words().begin(), deal.dictionary().words().end());
  for (int place = 0; place < pile.size(); ++place)
    words.push_back({pile.letter(place), pile.letter(place), slope * (pile.size() - place)});
  return {pile, Dictionary::make(std::move(words)).value()};
}

Deal hard_deal(int letters) {
  Random random(1);
  const Deal base = random_deal(random, letters, 200, 1, 30);
  std::vector<Word> words(base.dictionary().words().begin(), base.dictionary().words().end());
  for (int place = 0; place < letters; ++place)
    words.push_back({base.pile().letter(place), base.pile().letter(place), Score{1000} * (letters - place / 2)});
  return {base.pile(), Dictionary::make(std::move(words)).value()};
}

Position random_position(Random& random, const Pile& pile, int plies) {
  Position position(pile);
  while (position.ply() < plies) {
    position = position.after(random.chance(50) ? position.first_choice() : position.second_choice());
  }
  return position;
}

}  // namespace letterpile::test
