#include "server/store/tables/invitation_tables.hpp"

#include "game/record.hpp"
#include "proto/convert.hpp"
#include "proto/dictionary_text.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

InvitationRecord read_invitation(SQLite::Statement& row) {
  InvitationRecord record{.id = row.getColumn("id").getUInt(),
                          .player = row.getColumn("player").getUInt(),
                          .fingerprint = static_cast<std::uint64_t>(row.getColumn("fingerprint").getInt64()),
                          .expires_at = row.getColumn("expires_at").getUInt(),
                          .seat = row.getColumn("seat").getInt() == v1::SEAT_FIRST ? Seat::first : Seat::second,
                          .winnable = row.getColumn("winnable").getInt() != 0,
                          .earlier_first = row.getColumn("earlier_first").getUInt()};
  const Intact intact("invitation", record.id);
  const v1::Challenge& terms = record.terms;
  intact.require(record.terms.ParseFromString(row.getColumn("terms").getString()) &&
                     from_proto(terms.time_control()).has_value() && from_proto(terms.deal().spec()).has_value() &&
                     (!terms.rated() || terms.deal().has_spec()),
                 "its terms make no sense");
  if (const SQLite::Column column = row.getColumn("earlier_spec"); !column.isNull()) {
    const auto spec = std::make_shared<v1::DealSpec>();
    intact.require(spec->ParseFromString(column.getString()), "its spec does not parse");
    record.earlier_spec = spec;
  }
  const std::string text = row.getColumn("words").getString();
  const auto pile = Pile::parse(row.getColumn("pile").getString());
  const auto words = parse_canonical_text(text).and_then(Dictionary::make);
  intact.require(pile && words, "its deal does not parse");
  const auto opening = parse_moves(*pile, terms.opening());
  intact.require(opening && std::ssize(*opening) < pile->size(), "its opening does not fit its pile");
  const std::string hash = row.getColumn("large").getInt() != 0 ? sha256(text) : "";
  record.deal = std::make_shared<const PackedDeal>(*pile, *words, hash, text);
  return record;
}

}  // namespace

void save_invitations(SQLite::Database& database, const std::vector<InvitationRecord>& changes) {
  for (const InvitationRecord& record : changes) {
    if (!record.deal) {
      execute(database, "DELETE FROM invitations WHERE id = ?", record.id);
      continue;
    }
    const auto earlier_spec = record.earlier_spec ? std::optional(message_blob(*record.earlier_spec)) : std::nullopt;
    execute(database, "REPLACE INTO invitations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", record.id, record.player,
            record.fingerprint, record.expires_at, message_blob(record.terms), to_proto(record.seat), record.winnable,
            earlier_spec, record.earlier_first, record.deal->pile().text(), record.deal->text(), !record.deal->small());
  }
}

std::vector<InvitationRecord> load_invitations(SQLite::Database& database) {
  std::vector<InvitationRecord> records;
  SQLite::Statement rows(database, "SELECT * FROM invitations ORDER BY expires_at, id");
  while (rows.executeStep()) records.push_back(read_invitation(rows));
  return records;
}

}  // namespace letterpile::server
