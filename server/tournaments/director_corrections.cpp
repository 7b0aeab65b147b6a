// Annulling a tournament's game and disqualifying its player, also after it has finished.
#include <algorithm>

#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/tournaments/director.hpp"
#include "server/tournaments/tournament_views.hpp"

namespace letterpile::server {
namespace {

/// What a correction needs from the store.
struct Subject {
  TournamentId id = 0;
  std::optional<MatchRecord> match;
  std::vector<MatchRecord> beside;  ///< For a match of a final: those before and after it.
  std::optional<SavedTournament> finished;
  bool exists = false;
};

Subject read_subject(Archive& archive, TournamentId id, MatchId match) {
  Subject subject{id, match != 0 ? archive.match(match) : std::nullopt};
  if (subject.match) subject.id = subject.match->tournament;
  for (const MatchId other : {match - 1, match + 1}) {
    if (!subject.match || subject.match->origin.purpose != v1::MATCH_PURPOSE_FINAL) break;
    if (auto found = archive.match(other)) subject.beside.push_back(std::move(*found));
  }
  subject.exists = archive.has_tournament(subject.id);
  subject.finished = archive.finished_tournament(subject.id);
  if (subject.finished) Tournament::check(*subject.finished);
  return subject;
}

/// A final's pair is saved as two matches in a row, in the first of which the earlier entry moves first.
std::vector<MatchRecord> games_of(const Subject& subject, const Tournament& tournament) {
  if (!subject.match) return {};
  const MatchRecord& match = *subject.match;
  const bool is_first = tournament.find(match.players.first.id) < tournament.find(match.players.second.id);
  const auto twin = std::ranges::find(subject.beside, is_first ? match.id + 1 : match.id - 1, &MatchRecord::id);
  if (twin == subject.beside.end()) return {match};
  return is_first ? std::vector{match, *twin} : std::vector{*twin, match};
}

Handled check_replay(const Running& running, const MatchRecord& match) {
  const Tournament& tournament = running.tournament;
  if (tournament.winding_up() && !running.finished()) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "tournament {} is playing its last games; ask again when it has finished",
                  match.tournament);
  }
  for (const Seat seat : both_seats) {
    const EntryRecord& entry = tournament.entry(*tournament.find(match.players[seat].id));
    if (entry.withdrawn || entry.disqualified) {
      return refuse(v1::ERROR_CODE_FORBIDDEN, "{} is out of the tournament, so match {} cannot be played again",
                    match.players[seat].name, match.id);
    }
  }
  return {};
}

Handled annul_games(Running& running, std::span<const MatchRecord> games, v1::Annulment wanted) {
  const MatchRecord& match = games.front();
  const Outcome& outcome = *match.outcome;
  if (outcome.annulment == wanted) return {};
  if (outcome.reason == v1::END_REASON_ABORTED) {
    return refuse(v1::ERROR_CODE_INVALID, "match {} was called off, so it does not count anyway", match.id);
  }
  if (outcome.annulment == v1::ANNULMENT_REPLAYED) {
    return refuse(v1::ERROR_CODE_INVALID, "another game takes the place of match {}; annul that one once it is played",
                  match.id);
  }
  Tournament& tournament = running.tournament;
  const bool entered = tournament.find(match.players.first.id) && tournament.find(match.players.second.id);
  if (entered && wanted == v1::ANNULMENT_REPLAYED) {
    if (auto possible = check_replay(running, match); !possible) return possible;
  }
  if (!entered || games.size() != tournament.record().games_in_a_replay() || !tournament.annul(games, wanted)) {
    return refuse(v1::ERROR_CODE_INVALID, "the standings of tournament {} do not hold match {}", match.tournament,
                  match.id);
  }
  log(LogLevel::info, wanted == v1::ANNULMENT_VOID ? "match_annulled" : "match_to_be_replayed", {{"match", match.id}});
  for (const Seat seat : both_seats) tell_replay(running, *running.context.players.find(match.players[seat].id));
  return {};
}

}  // namespace

Later<v1::Tournament> Director::annul(const Request& request, const v1::AnnulMatch& order) {
  const MatchId id = order.match_id();
  if (const auto live = referee_.matches().find(id); live != referee_.matches().end() && live->second.match.live()) {
    return refuse(v1::ERROR_CODE_INVALID, "match {} is still being played; abort it instead", id);
  }
  if (id == 0) return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no match 0");
  const v1::Annulment wanted = order.replay() ? v1::ANNULMENT_REPLAYED : v1::ANNULMENT_VOID;
  return correct(request, 0, id, [wanted](Running& running, std::span<const MatchRecord> games) {
    return annul_games(running, games, wanted);
  });
}

Later<v1::Tournament> Director::disqualify(const Request& request, const v1::Disqualify& order) {
  if (const auto name = check_name(order.name()); !name) return refuse(v1::ERROR_CODE_BAD_NAME, name.error());
  return correct(request, order.tournament_id(), 0,
                 [order](Running& running, std::span<const MatchRecord> /*games*/) -> Handled {
                   const auto entry = running.find(order.name());
                   if (!entry) return not_entered(order.name(), order.tournament_id());
                   running.tournament.set_disqualified(*entry, !order.undo());
                   log(LogLevel::info, order.undo() ? "player_requalified" : "player_disqualified",
                       {{"tournament", order.tournament_id()}, {"name", order.name()}});
                   return {};
                 });
}

bool Director::awaits(const std::string& key) const {
  return std::ranges::any_of(running_, [&](const auto& entry) {
    return !entry.second.finished() && entry.second.tournament.find_unclaimed(key).has_value();
  });
}

void Director::redact(const Erasure& erasure) {
  for (auto& [id, running] : running_) running.tournament.redact(erasure);
  for (auto& [id, record] : finished_) erasure.redact(record);
}

Later<v1::Tournament> Director::correct(Request request, TournamentId id, MatchId match, Correction correction) {
  Subject subject;
  std::uint64_t revision = 0;
  do {
    revision = revision_;
    co_await context_.jobs.saved(request);
    subject = co_await context_.jobs.read(request, [&](Archive& archive) { return read_subject(archive, id, match); });
    if (pauses_ > 0) co_return refuse(v1::ERROR_CODE_LIMIT, "the store is being cleared; ask again in a moment");
    if (match != 0 && !subject.match)
      co_return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no finished match {}", match);
    if (match != 0 && subject.id == 0) {
      co_return refuse(v1::ERROR_CODE_INVALID, "match {} was not in a tournament, so it is in no standings", match);
    }
    if (!subject.exists) co_return not_found(subject.id);
  } while (revision != revision_ || (!running_.contains(subject.id) && !subject.finished));

  const bool in_memory = running_.contains(subject.id);
  Running& running = in_memory ? *find(subject.id) : load(std::move(*subject.finished));
  const bool was_finished = running.finished();
  const Handled handled = correction(running, games_of(subject, running.tournament));
  const bool untouched = running.finished();
  if (handled && !untouched) {
    ++revision_;
    if (was_finished) call_house_bots(running);
    advance(running);
  }
  auto reply = handled.map([&] { return tournament_view(running); });
  if (untouched && !in_memory) running_.erase(subject.id);
  co_return reply;
}

}  // namespace letterpile::server
