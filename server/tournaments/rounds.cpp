#include "server/tournaments/rounds.hpp"

#include <algorithm>

#include "server/tournaments/timed.hpp"

namespace letterpile::server {
namespace {

using Entries = std::vector<EntryId>;

/// The players who have not withdrawn.
struct Field {
  Entries all;
  Entries there;
  bool house_only = false;  ///< Only house bots play, and nobody else can enter.
  bool quorum = false;      ///< Two are there, and not house bots that could wait for someone else.
};

Field call_roll(Running& running, Time now) {
  const Tournament& tournament = running.tournament;
  const auto is_house = [&](EntryId entry) {
    const Player* player = running.attendees[entry].player;
    return player != nullptr && player->house;
  };
  Field field;
  for (EntryId entry = 0; entry < running.size(); ++entry) {
    if (tournament.entry(entry).withdrawn) continue;
    field.all.push_back(entry);
    std::optional<Time>& away_since = running.waits[entry].away_since;
    if (running.available(entry)) {
      field.there.push_back(entry);
      away_since.reset();
    } else if (!away_since && tournament.entry(entry).came) {
      away_since = now;
    }
  }
  field.house_only = tournament.record().stage != TournamentStage::open && std::ranges::all_of(field.all, is_house);
  field.quorum = field.there.size() >= 2 && (field.house_only || !std::ranges::all_of(field.there, is_house));
  return field;
}

bool is_overdue(const Running& running, std::optional<Time> since, Time now) {
  return since && now >= *since + Millis(running.rules().absence_ms());
}

void forfeit_the_absent(Running& running, const Field& field, Time now) {
  for (const EntryId entry : field.all) {
    if (!is_overdue(running, running.waits[entry].away_since, now)) continue;
    const auto opponent = running.tournament.meeting(entry);
    if (!opponent) continue;
    // An opponent who is away too wins nothing by having left a moment later.
    const std::optional<Time> since = running.waits[*opponent].away_since;
    if (since && !is_overdue(running, since, now)) continue;
    const PairingId pairing = PairingId::of(entry, *opponent);
    running.tournament.forfeit(pairing, {since || entry == pairing.earlier, since || entry == pairing.later});
  }
}

void pair_the_free(Running& running, const Field& field, Time now) {
  Tournament& tournament = running.tournament;
  std::vector<TimedPlayer> free;
  for (const EntryId entry : field.all) {
    std::optional<Time>& since = running.waits[entry].free_since;
    if (!running.can_begin(entry) || tournament.is_busy(entry) || tournament.meeting(entry)) {
      since.reset();
      continue;
    }
    since = since.value_or(now);
    free.push_back({entry, tournament.scoreboard().points(entry), now - *since,
                    field.there.size() > 2 ? tournament.draws()->of(entry).last_opponent : std::nullopt,
                    running.attendees[entry].player->house && !field.house_only});
  }
  const std::vector<PairingId> pairings = pair_timed(std::move(free));
  if (pairings.empty()) return;
  for (const PairingId pairing : pairings) {
    for (const size_t side : {0U, 1U}) running.waits[pairing.side(side)].free_since.reset();
  }
  tournament.draw(pairings);
}

bool two_have_not_met(const Draws& draws, const Entries& entries) {
  for (auto one = entries.begin(); one != entries.end(); ++one) {
    if (std::any_of(entries.begin(), one, [&](EntryId other) { return draws.pairs({other, *one}) == 0; })) return true;
  }
  return false;
}

/// Whether to draw the next round now. It may end the tournament instead.
bool round_is_due(Running& running, const Field& field, Time now) {
  Tournament& tournament = running.tournament;
  const Draws& draws = *tournament.draws();
  if (running.drawing ||
      std::ranges::any_of(field.all, [&](EntryId id) { return tournament.meeting(id).has_value(); })) {
    return false;
  }
  running.round_due = running.round_due.value_or(now);
  const bool waited = is_overdue(running, running.round_due, now);
  const bool open = tournament.record().stage == TournamentStage::open;
  if (!two_have_not_met(draws, field.all) && (!open || draws.round() > 0)) {
    if (waited || !open) tournament.end_draws();
    return false;
  }
  if (!field.quorum) {
    running.deserted = true;
    running.round_due = now;
    return false;
  }
  const auto is_awaited = [&](EntryId entry) {
    const std::optional<Time> since = running.waits[entry].away_since;
    return since && (running.deserted || (draws.round() > 0 && !is_overdue(running, since, now)));
  };
  if (!waited && std::ranges::any_of(field.all, is_awaited)) return false;
  if (two_have_not_met(draws, field.there)) return true;
  if (waited) tournament.end_draws();
  return false;
}

bool starts_by_itself(const Running& running, const Field& field, Time now) {
  if (running.rules().wait_for_start()) return false;
  const bool closed = running.tournament.record().stage != TournamentStage::open;
  if (closed && field.all.size() < 2) return true;  // And so ends.
  if (running.rules().format() == v1::TOURNAMENT_FORMAT_TIMED) return field.quorum;
  return field.quorum &&
         ((closed && field.there.size() == field.all.size()) || is_overdue(running, running.last_arrival, now));
}

}  // namespace

std::optional<std::vector<SwissPlayer>> keep_rounds(Running& running) {
  Tournament& tournament = running.tournament;
  if (tournament.draws() == nullptr || tournament.winding_up()) return std::nullopt;
  const Time now = running.context.edge.now();
  const Date date = running.context.edge.date();
  const Field field = call_roll(running, now);
  forfeit_the_absent(running, field, now);
  if (!tournament.started() && starts_by_itself(running, field, now)) tournament.start(date);
  if (!tournament.started() || tournament.record().rounds_over) return std::nullopt;

  if (running.rules().format() == v1::TOURNAMENT_FORMAT_TIMED) {
    const bool too_few = field.all.size() < 2 && tournament.record().stage != TournamentStage::open;
    too_few || date >= running.ends_at() ? tournament.end_draws() : pair_the_free(running, field, now);
    return std::nullopt;
  }
  if (!round_is_due(running, field, now)) return std::nullopt;
  running.drawing = true;
  std::vector<SwissPlayer> players;
  for (const EntryId entry : field.there) {
    const Draws::Player& drawn = tournament.draws()->of(entry);
    players.push_back({entry, tournament.scoreboard().points(entry), drawn.byes, drawn.opponents});
  }
  return players;
}

void take_round(Running& running, const std::vector<PairingId>& round) {
  Tournament& tournament = running.tournament;
  running.drawing = false;
  const auto has_withdrawn = [&](PairingId pairing) {
    return tournament.entry(pairing.earlier).withdrawn || tournament.entry(pairing.later).withdrawn;
  };
  // Then the round is drawn again, if it is still due.
  if (tournament.winding_up() || tournament.record().rounds_over || std::ranges::any_of(round, has_withdrawn)) return;
  running.round_due.reset();
  running.deserted = false;
  tournament.draw(round);
  if (tournament.draws()->round() >= running.rules().rounds()) tournament.end_draws();
}

}  // namespace letterpile::server
