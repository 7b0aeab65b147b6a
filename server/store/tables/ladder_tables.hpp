// The ladder's tables: saving and loading them, and reading what the server does not hold in memory.
#pragma once

#include <optional>

#include "server/store/archive.hpp"

namespace letterpile::server {

// These throw if the disk fails or a row is damaged.

/// Inside the caller's transaction, after the batch's accounts and matches.
void save_ladder(SQLite::Database& database, const LadderChanges& changes);
SavedLadder load_ladder(SQLite::Database& database);
/// Throws Damage unless the ladder's records agree with each other and with the accounts.
void check_ladder(const Saved& saved);

/// The bytes of the protocol's Bundle.
std::optional<std::string> read_bundle(Archive& archive, const std::string& hash);
std::string read_build_log(Archive& archive, VersionId version);
/// A version's games without their turns: lost pairs, drawn ones, then won ones, each by their margins.
std::vector<HostedGameRecord> read_version_games(Archive& archive, VersionId version, std::uint32_t offset,
                                                 std::uint32_t limit);
bool has_final(Archive& archive, TournamentId tournament);
/// A match of each pair of a final that the version lost with that reason, and that is not annulled.
std::vector<HostedGameRecord> read_lost_pairs(Archive& archive, TournamentId tournament, VersionId version,
                                              const std::string& detail);
/// One for each hosted program in the match.
std::vector<HostedGameRecord> read_hosted_games(Archive& archive, MatchId match);

}  // namespace letterpile::server
