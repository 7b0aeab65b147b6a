#include "server/ladder/anchors.hpp"

namespace letterpile::server {

// The engine always finishes its first look ahead, so a budget of one node means that look alone.
const std::array<Anchor, anchor_count> all_anchors{{
    {"random", Level::random, 1, 540},
    {"easy", Level::easy, 1, 990},
    {"medium", Level::medium, 1, 1500},
    {"hard", Level::hard, 1, 1820},
    {"shallow", Level::perfect, 1, 2290},
    {"deep", Level::perfect, 5'000, 2670},
    {"deeper", Level::perfect, 50'000, 2870},
    {"deepest", Level::perfect, 500'000, 3090},
}};

Contender Anchor::contender() const {
  // How far it may be from its measured rating, on another size of deal or against other opponents.
  constexpr double deviation = 100;
  return {rating, deviation, true};
}

}  // namespace letterpile::server
