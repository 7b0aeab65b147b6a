#include "server/store/checks/checks.hpp"

#include <SQLiteCpp/SQLiteCpp.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/model/damage.hpp"

namespace letterpile::server {
namespace {

bool is_text(std::string_view bytes) { return decode_utf8(bytes).has_value(); }

/// Far beyond anything that games can lead to, and well within what the arithmetic takes.
bool is_sane(const Rating& rating) {
  constexpr double huge = 1e15;
  const auto is_spread = [](double value) { return value > 1 / huge && value < huge; };
  return std::abs(rating.value) < huge && is_spread(rating.deviation) && is_spread(rating.volatility);
}

void check_accounts(const Saved& saved) {
  PlayerId previous = 0;
  for (const Account& account : saved.accounts) {
    const Intact intact("player", account.id);
    intact.require(account.id > previous && account.id <= saved.last_player, "the id is out of order");
    intact.require(!account.name.empty() && is_text(account.name), "the name is not text");
    intact.require(
        std::ranges::all_of(account.old_names, is_text) &&
            (!account.enrolment || (is_text(account.enrolment->full_name) && is_text(account.enrolment->id))),
        "another name is not text");
    intact.require(account.owner == 0 || saved.has_player(account.owner), "its author is missing");
    for (const RatingKind kind : rating_kinds) {
      const Career& career = account.career(kind);
      // A house bot's stored rating is never used.
      intact.require(is_house_name(account.name) || (is_sane(career.rating) && is_sane(career.proven)),
                     "the rating is out of range");
    }
    previous = account.id;
  }
}

void check_seats(const Saved& saved, const MatchRecord& match) {
  const Intact intact("match", match.id);
  intact.require(match.id != 0 && match.id <= saved.last_match, "its id is out of range");
  for (const Seat seat : both_seats) intact.require(saved.has_player(match.players[seat].id), "a player is missing");
}

using MatchesById = std::map<MatchId, const MatchRecord*>;

/// Takes the tournament's live matches out of `unclaimed`.
void check_tournament(const Saved& saved, const SavedTournament& tournament, MatchesById& unclaimed) {
  const TournamentRecord& record = tournament.record;
  const Intact intact("tournament", record.id);
  intact.require(record.id != 0 && record.id <= saved.tournaments.last, "its id is out of range");
  intact.require(record.stage >= TournamentStage::open && record.stage < TournamentStage::finished,
                 "its stage is unknown");
  intact.require(v1::TournamentFormat_IsValid(record.rules.format()) && record.rules.pairs() <= most_tournament_pairs &&
                     from_proto(record.rules.time_control()).has_value(),
                 "its rules are out of range");
  intact.require(record.rules.format() != v1::TOURNAMENT_FORMAT_GAUNTLET || !tournament.entries.empty(),
                 "its champion is missing");
  std::set<PlayerId> entered;
  for (const EntryRecord& entry : tournament.entries) {
    const auto& [player, name] = entry.who;
    intact.require(player != 0 ? saved.has_player(player) : !name.empty() && is_text(name), "a player is missing");
    intact.require(player == 0 || entered.insert(player).second, "a player is entered twice");
  }
  for (const PairingRecord& pairing : tournament.pairings) {
    intact.require(std::isfinite(pairing.score.margin), "a margin is out of range");
  }
  for (const PairRecord& pair : tournament.pairs) {
    if (pair.live_match == 0) continue;
    const auto live = unclaimed.extract(pair.live_match);
    intact.require(!live.empty() && live.mapped()->tournament == record.id, "a live match of it is missing");
    const auto& [first, second] = live.mapped()->players;
    const auto player = [&](size_t side) { return tournament.entries[pair.id.pairing.side(side)].who.player; };
    intact.require(std::set{first.id, second.id} == std::set{player(0), player(1)},
                   "a live match of it has other players");
  }
}

}  // namespace

void check_pages(SQLite::Database& database) {
  const std::string verdict = database.execAndGet("PRAGMA integrity_check(1)").getString();
  if (verdict != "ok") throw Damage("SQLite finds it damaged: " + verdict.substr(verdict.rfind('\n') + 1));
  SQLite::Statement broken(database, "PRAGMA foreign_key_check");
  if (!broken.executeStep()) return;
  throw Damage(fmt::format("a row of {} refers to one of {} that is missing", broken.getColumn(0).getString(),
                           broken.getColumn(2).getString()));
}

void check_match(const MatchRecord& record) {
  const Intact intact("match", record.id);
  intact.require(TimeControl::make(record.time_control.base, record.time_control.increment).has_value(),
                 "its time control is out of range");
  intact.require(record.opening_plies >= 0 && record.opening_plies <= std::ssize(record.moves),
                 "its opening is longer than its moves");
  for (const Seat seat : both_seats) {
    intact.require(record.clocks[seat] >= Millis(0) && record.clocks[seat] <= Millis(UINT32_MAX),
                   "a clock is out of range");
    intact.require(is_text(record.players[seat].name) && is_text(record.players[seat].key),
                   "a name or key is not text");
  }
  if (!record.outcome) return;
  intact.require(v1::EndReason_IsValid(record.outcome->reason) && is_text(record.outcome->detail) &&
                     v1::Annulment_IsValid(record.outcome->annulment),
                 "its result is unknown");
}

void check_saved(const Saved& saved) {
  check_accounts(saved);
  for (const MatchRecord& match : saved.recent) check_seats(saved, match);
  for (const InvitationRecord& invitation : saved.invitations) {
    Intact("invitation", invitation.id).require(saved.has_player(invitation.player), "its maker is missing");
  }
  MatchesById unclaimed;
  for (const MatchRecord& match : saved.live) {
    check_seats(saved, match);
    const Intact intact("match", match.id);
    intact.require(unclaimed.emplace(match.id, &match).second, "it is there twice");
    intact.require(match.players.first.id != match.players.second.id, "one player has both seats");
    intact.require(!match.outcome && std::ssize(match.moves) < match.deal->pile().size(), "it is both live and over");
  }
  for (const SavedTournament& tournament : saved.tournaments.unfinished) check_tournament(saved, tournament, unclaimed);
  for (const auto& [id, match] : unclaimed) {
    Intact("match", id).require(match->tournament == 0, "its tournament does not know of it");
  }
}

}  // namespace letterpile::server
