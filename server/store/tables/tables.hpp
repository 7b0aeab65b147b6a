// Saving and loading each subject's records. What saves belongs inside the caller's transaction, after the batch's
// accounts and matches. Each function throws if the disk fails or a row is damaged.
#pragma once

#include "server/store/archive.hpp"

namespace letterpile::server {

class Commands;

/// The moves of live matches are appended to one log, and folded into their matches when it has more than `kept_rows`.
/// No state is kept that a rollback would falsify.
void append_moves(Commands& commands, std::span<const Batch> batches, std::int64_t kept_rows);
/// Empties the log into the matches, as far as `last_row`.
void fold_moves(Commands& commands, std::int64_t last_row = INT64_MAX);

void save_tournaments(Commands& commands, const TournamentChanges& changes);
/// It reads nothing of a finished tournament but its summary.
SavedTournaments load_tournaments(SQLite::Database& database, Archive& archive);

void save_lobby(Commands& commands, const Batch& batch);
DailyRecords load_daily(SQLite::Database& database);
std::vector<InvitationRecord> load_invitations(SQLite::Database& database);

void save_console(Commands& commands, const ConsoleChanges& changes);
SavedConsole load_console(SQLite::Database& database);
/// Up to `count` actions with ids below `before`, latest first.
std::vector<ActionRecord> read_actions(SQLite::Database& database, std::uint32_t before, int count);

}  // namespace letterpile::server
