#include "server/model/seeded_deal.hpp"

#include "base/secret.hpp"
#include "engine/dealer/contest.hpp"

namespace letterpile::server {

SeededDeal SeededDeal::usual(int letters, std::uint64_t seed) {
  return {letters, seed, contest_slope(letters, usual_contest_words(letters))};
}

SeededDeal SeededDeal::fresh(int letters) { return usual(letters, std::stoull(make_token(8), nullptr, 16)); }

bool SeededDeal::possible() const {
  constexpr int steepest = 10'000;
  if (letters < Pile::min_size || letters > std::ssize(contest_alphabet)) return false;
  return slope == 0 || (slope > 0 && slope <= steepest && usual_contest_words(letters) > letters);
}

SharedDeal SeededDeal::make() const {
  Random random(seed);
  return pack_deal(contest_deal(letters, usual_contest_words(letters), slope, random)).value();
}

}  // namespace letterpile::server
