// What the store keeps of the host's corrections.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/model/tournament_records.hpp"

namespace letterpile::server {

/// What goes with a person. Their accounts stay as anonymous ones, and are saved in the same batch.
struct Erasure {
  std::vector<PlayerId> players;  ///< The person first.
  std::set<std::string> keys;     ///< The `name_key` of each of their names.
  /// The same for other people's names that hold one of those, as "ann-marie" holds "ann".
  std::set<std::string> spared_keys;
  std::string anonymous_name;

  /// `text` with the anonymous name wherever one of the person's stands as a word of its own, in any case.
  std::string redact(std::string_view text) const;
  /// The same for the title of a tournament, which must stay within its limit.
  void redact(v1::TournamentRules& rules) const;
  void redact(TournamentRecord& record) const;
};

struct SeasonRecord {
  std::uint32_t number = 0;  ///< From 2: the first season has no record.
  std::string key;           ///< Of the request that started it.
  std::uint32_t started_at = 0;
};

struct CorrectionChanges {
  std::vector<Erasure> erasures;
  std::vector<SeasonRecord> seasons;
  std::vector<std::pair<std::string, bool>> backups;  ///< Paths, each with whether a backup may be there.
};

}  // namespace letterpile::server
