// The log of the moves of live matches.
#include <algorithm>
#include <map>

#include "server/store/tables/statement.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {
namespace {

constexpr int move_bytes = 10;
/// Rows are folded this many at a time, so that no commit waits long for it.
constexpr std::int64_t rows_per_fold = 16;

}  // namespace

void append_moves(Commands& commands, std::span<const Batch> batches, std::int64_t kept_rows) {
  Blob bytes;
  for (const Batch& batch : batches) {
    for (const MoveRecord& move : batch.moves) {
      put32(bytes, move.match);
      bytes.push_back(move.ply);
      bytes.push_back(move.letter);
      put32(bytes, static_cast<std::uint32_t>(move.clock.count()));
    }
  }
  if (bytes.empty()) return;
  commands.run("INSERT INTO move_log (moves) VALUES (?)", bytes);
  const std::int64_t row = commands.database.getLastInsertRowid();
  if (row > kept_rows && row % std::min(rows_per_fold, kept_rows) == 0) fold_moves(commands, row - kept_rows);
}

void fold_moves(Commands& commands, std::int64_t last_row) {
  std::map<MatchId, std::vector<MoveRecord>> by_match;
  for (Query rows(commands.database, "SELECT moves FROM move_log WHERE id <= ? ORDER BY id", last_row); rows.next();) {
    const Blob blob = bytes_blob(rows.text());
    if (blob.size() % move_bytes != 0) throw Damage("the log of moves holds a part of a move");
    for (const std::uint8_t* bytes = blob.data(); bytes != blob.data() + blob.size(); bytes += move_bytes) {
      by_match[get32(bytes)].push_back({get32(bytes), bytes[4], bytes[5], Millis(get32(bytes + 6))});
    }
  }
  if (by_match.empty()) return;

  SQLite::Statement select(commands.database, R"sql(
    SELECT moves, first_clock_ms, second_clock_ms, move_clocks, base_ms FROM matches INDEXED BY live_matches
    WHERE id = ? AND reason IS NULL)sql");
  for (const auto& [id, moves] : by_match) {
    if (!with(select, id).executeStep()) continue;
    Blob letters = bytes_blob(select.getColumn(0).getString());
    BySeat<std::int64_t> clocks{select.getColumn(1).getInt64(), select.getColumn(2).getInt64()};
    Blob move_clocks = bytes_blob(select.getColumn(3).getString());
    const bool timed = select.getColumn(4).getInt64() != 0;
    select.reset();
    for (const MoveRecord& move : moves) {
      if (move.ply != letters.size()) throw Damage(fmt::format("the log of match {} has a gap", id));
      letters.push_back(move.letter);
      clocks[both_seats.at(move.ply % 2)] = move.clock.count();
      if (timed) put32(move_clocks, static_cast<std::uint32_t>(move.clock.count()));
    }
    commands.run("UPDATE matches SET moves = ?, first_clock_ms = ?, second_clock_ms = ?, move_clocks = ? WHERE id = ?",
                 letters, clocks.first, clocks.second, move_clocks, id);
  }
  commands.run("DELETE FROM move_log WHERE id <= ?", last_row);
}

}  // namespace letterpile::server
