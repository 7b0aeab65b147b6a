#include "server/ladder/anchors.hpp"

namespace letterpile::server {

// The engine always finishes its first look ahead, so a budget of one node means that look alone.
const std::array<Anchor, anchor_count> all_anchors{{
    {"random", Level::random, 1, 400},
    {"easy", Level::easy, 1, 770},
    {"medium", Level::medium, 1, 1400},
    {"hard", Level::hard, 1, 1690},
    {"shallow", Level::perfect, 1, 2380},
    {"deep", Level::perfect, 5'000, 2810},
    {"deeper", Level::perfect, 50'000, 3070},
    {"deepest", Level::perfect, 500'000, 3430},
}};

Contender Anchor::contender() const {
  // How far it may be from its measured rating, on another size of deal or against other opponents.
  constexpr double deviation = 100;
  return {rating, deviation, true};
}

}  // namespace letterpile::server
