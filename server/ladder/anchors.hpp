// The ladder's fixed opponents: the engine at several strengths. They keep a rating's meaning from drifting, and give
// the first author someone to play.
#pragma once

#include <array>
#include <string_view>

#include "engine/level.hpp"
#include "server/model/ladder_records.hpp"
#include "server/ratings/bradley_terry.hpp"

namespace letterpile::server {

struct Anchor {
  std::string_view name;
  Level level;
  std::uint64_t nodes;  ///< For each move.
  /// In pairs on the default deal, as `./run bench ladder anchors` measures it.
  double rating;

  /// Its part in a fit.
  Contender contender() const;
};

/// An anchor's place here is its stored id less one, so a new one goes at the end.
extern const std::array<Anchor, anchor_count> all_anchors;

inline bool is_anchor(VersionId id) { return id < first_version_id; }
inline const Anchor& anchor_of(VersionId id) { return all_anchors.at(id - 1); }

}  // namespace letterpile::server
