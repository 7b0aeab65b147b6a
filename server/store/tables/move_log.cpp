#include "server/store/tables/move_log.hpp"

#include <algorithm>
#include <map>

#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

constexpr int move_bytes = 10;
/// Rows are folded this many at a time, so that no commit waits long for it.
constexpr std::int64_t rows_per_fold = 16;

}  // namespace

MoveLog::MoveLog(SQLite::Database& database, std::int64_t kept_rows)
    : database_(database), kept_rows_(kept_rows), insert_(database, "INSERT INTO move_log (moves) VALUES (?)") {}

void MoveLog::append(std::span<const Batch> batches) {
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
  with(insert_, bytes).exec();
  const std::int64_t row = database_.getLastInsertRowid();
  if (row > kept_rows_ && row % std::min(rows_per_fold, kept_rows_) == 0) fold(row - kept_rows_);
}

void MoveLog::fold(std::int64_t last_row) {
  std::map<MatchId, std::vector<MoveRecord>> by_match;
  SQLite::Statement rows(database_, "SELECT moves FROM move_log WHERE id <= ? ORDER BY id");
  for (with(rows, last_row); rows.executeStep();) {
    const SQLite::Column blob = rows.getColumn(0);
    const auto* bytes = static_cast<const std::uint8_t*>(blob.getBlob());
    if (blob.getBytes() % move_bytes != 0) throw Damage("the log of moves holds a part of a move");
    for (int left = blob.getBytes(); left >= move_bytes; left -= move_bytes, bytes += move_bytes) {
      by_match[get32(bytes)].push_back({get32(bytes), bytes[4], bytes[5], Millis(get32(bytes + 6))});
    }
  }
  if (by_match.empty()) return;

  struct Folded {
    MatchId id;
    Blob moves;
    BySeat<std::int64_t> clocks;
    Blob move_clocks;
  };
  std::vector<Folded> folded;
  SQLite::Statement select(database_, R"sql(
    SELECT moves, first_clock_ms, second_clock_ms, move_clocks, base_ms FROM matches INDEXED BY live_matches
    WHERE id = ? AND reason IS NULL)sql");
  for (const auto& [id, moves] : by_match) {
    if (!with(select, id).executeStep()) continue;
    const std::string before = select.getColumn(0).getString();
    const std::string clocks = select.getColumn(3).getString();
    const bool timed = select.getColumn(4).getInt64() != 0;
    Folded match{id,
                 {before.begin(), before.end()},
                 {select.getColumn(1).getInt64(), select.getColumn(2).getInt64()},
                 {clocks.begin(), clocks.end()}};
    for (const MoveRecord& move : moves) {
      if (move.ply != match.moves.size()) throw Damage(fmt::format("the log of match {} has a gap", id));
      match.moves.push_back(move.letter);
      match.clocks[both_seats.at(move.ply % 2)] = move.clock.count();
      if (timed) put32(match.move_clocks, static_cast<std::uint32_t>(move.clock.count()));
    }
    folded.push_back(std::move(match));
  }
  select.reset();

  SQLite::Statement update(
      database_, "UPDATE matches SET moves = ?, first_clock_ms = ?, second_clock_ms = ?, move_clocks = ? WHERE id = ?");
  for (const Folded& match : folded)
    with(update, match.moves, match.clocks.first, match.clocks.second, match.move_clocks, match.id).exec();
  SQLite::Statement erase(database_, "DELETE FROM move_log WHERE id <= ?");
  with(erase, last_row).exec();
}

}  // namespace letterpile::server
