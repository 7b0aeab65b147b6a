#include "server/model/seeded_deal.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "engine/dealer/contest.hpp"

namespace letterpile::server {

SeededDeal SeededDeal::fresh(int letters) { return {letters, std::stoull(make_token(8), nullptr, 16)}; }

bool SeededDeal::possible() const { return letters >= Pile::min_size && letters <= std::ssize(contest_alphabet); }

SharedDeal SeededDeal::make() const {
  Random random(seed);
  const int words = std::min(contest_words_per_letter * letters, contest_word_room(letters));
  return pack_deal(contest_deal(letters, words, random)).value();
}

}  // namespace letterpile::server
