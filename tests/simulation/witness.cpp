#include "tests/simulation/witness.hpp"

#include <algorithm>
#include <cmath>

#include "proto/convert.hpp"

namespace letterpile::simulation {
namespace {

/// The rules once more, on plain strings.
void check_rules(const server::MatchRecord& record) {
  const Deal deal = record.deal->unpack();
  std::string pile = deal.pile().text();
  BySeat<std::string> hands;
  Seat seat = Seat::first;
  for (const char letter : spell_moves(deal.pile(), record.moves)) {
    require(pile.find(letter) < 2, "match {} holds an illegal move", record.id);
    pile.erase(pile.find(letter), 1);
    hands[seat] += letter;
    seat = other(seat);
  }
  BySeat<Score> scores;
  for (const Word& word : deal.dictionary().words()) {
    for (const Seat maker : both_seats) {
      if (word.letters.find_first_not_of(hands[maker]) == std::string::npos) scores[maker] += word.score;
    }
  }
  const server::Outcome& outcome = *record.outcome;
  require(outcome.scores == scores, "match {} has the wrong scores", record.id);
  require(pile.empty() == (outcome.reason == v1::END_REASON_FINISHED), "match {} has the wrong reason", record.id);
  if (pile.empty()) {
    const auto ahead = scores.first > scores.second ? Seat::first : Seat::second;
    require(scores.first == scores.second ? !outcome.winner : outcome.winner == ahead, "match {} has the wrong winner",
            record.id);
  } else {
    require(outcome.winner.has_value() != (outcome.reason == v1::END_REASON_ABORTED), "match {} has the wrong winner",
            record.id);
  }
}

}  // namespace

void Witness::received(ConnectionId connection, const v1::ClientMessage& message, Time now) {
  if (!message.has_move()) return;
  moves_asked_[{connection, message.id()}] = message.move();
  if (const auto known = matches_.find(message.move().match_id()); known != matches_.end()) {
    known->second.arrived_at[message.move().ply()] = now;
  }
}

void Witness::told(ConnectionId connection, const v1::ServerMessage& message, Time now) {
  if (message.welcome().has_you()) names_.insert(message.welcome().you().name());
  if (message.has_match()) saw_snapshot(connection, message.match(), now);
  if (message.error().has_match()) saw_snapshot(connection, message.error().match(), now);
  if (message.has_moved()) saw_move(connection, message.moved(), now);
  if (message.has_match_ended()) note_outcome(message.match_ended().match_id(), message.match_ended().outcome(), now);
  if (message.offer_closed().match_id() != 0) matches_[message.offer_closed().match_id()];
  if (const auto asked = moves_asked_.find({connection, message.id()});
      message.has_ok() && asked != moves_asked_.end()) {
    note_move(asked->second.match_id(), asked->second.ply(), asked->second.letter().at(0));
  }
}

void Witness::saw_snapshot(ConnectionId connection, const v1::Match& match, Time now) {
  Known& known = matches_[match.match_id()];
  known.increment = Millis(match.time_control().increment_ms());
  for (size_t ply = 0; ply < match.moves().size(); ++ply) note_move(match.match_id(), ply, match.moves()[ply]);
  require(known.moves.size() == match.moves().size(), "a snapshot of match {} lacks a move that was told",
          match.match_id());
  require(match.has_outcome() || !known.outcome, "match {} is live again", match.match_id());
  next_ply_[{connection, match.match_id()}] = match.moves().size();
  if (match.has_outcome()) note_outcome(match.match_id(), match.outcome(), now);
}

void Witness::saw_move(ConnectionId connection, const v1::Moved& moved, Time now) {
  const MatchId id = moved.match_id();
  const size_t ply = moved.ply();
  const auto next = next_ply_.find({connection, id});
  require(next != next_ply_.end() && next->second++ == ply, "ply {} of match {} was told twice or out of order", ply,
          id);
  note_move(id, ply, moved.letter().at(0));
  Known& known = matches_[id];
  require(!known.outcome, "match {} moved after its end", id);
  known.told_at.try_emplace(ply + 1, now);
  known.clocks[ply + 2] = Millis(moved.clock_ms());
  if (moved.clock_ms() == 0 || !known.clocks.contains(ply) || !known.told_at.contains(ply)) return;
  const Millis charged = known.clocks[ply] + known.increment - Millis(moved.clock_ms());
  const Millis taken = std::max(known.arrived_at.at(ply) - known.told_at[ply] - limits_.move_allowance, Millis(0));
  require(charged <= taken, "ply {} of match {} was charged {} ms for {} ms", ply, id, charged.count(), taken.count());
}

void Witness::note_move(MatchId id, size_t ply, char letter) {
  const char known = matches_[id].moves.try_emplace(ply, letter).first->second;
  require(known == letter, "ply {} of match {} was told as both {} and {}", ply, id, known, letter);
}

void Witness::note_outcome(MatchId id, const v1::Outcome& outcome, Time now) {
  Known& known = matches_[id];
  if (known.outcome) {
    require(known.outcome->SerializeAsString() == outcome.SerializeAsString(), "match {} has two results", id);
    return;
  }
  known.outcome = outcome;
  // The loser's turn is the last one, unless a move was made that nobody was there to hear of.
  const size_t ply = known.moves.size();
  const bool was_to_move = from_proto(outcome.winner()) != both_seats.at(ply % 2);
  if (outcome.reason() != v1::END_REASON_TIMEOUT || !was_to_move || !known.clocks.contains(ply) ||
      !known.told_at.contains(ply))
    return;
  const Millis had = now - known.told_at[ply];
  require(had >= known.clocks[ply] + limits_.move_allowance, "ply {} of match {} was flagged after {} ms of {}", ply,
          id, had.count(), known.clocks[ply].count());
}

void Witness::check_stored(const server::MatchRecord& record) const {
  const auto known = matches_.find(record.id);
  if (known == matches_.end()) return;
  const std::string moves = spell_moves(record.deal->pile(), record.moves);
  for (const auto& [ply, letter] : known->second.moves) {
    require(ply < moves.size() && moves[ply] == letter, "ply {} of match {} is lost", ply, record.id);
  }
  const auto& told = known->second.outcome;
  const auto& stored = record.outcome;
  require(
      !told || (stored && stored->reason == told->reason() && to_proto(stored->winner) == told->winner() &&
                stored->rating_changes == BySeat<int>{told->first().rating_change(), told->second().rating_change()}),
      "the result of match {} is lost", record.id);
}

void Witness::restarted(const server::Saved& saved, server::Archive& archive) {
  for (const std::string& name : names_) {
    require(std::ranges::count(saved.accounts, name, &server::Account::name) == 1, "the name {} is lost", name);
  }
  for (auto& [id, known] : matches_) {
    const auto live = std::ranges::find(saved.live, id, &server::MatchRecord::id);
    const auto record = live != saved.live.end() ? *live : archive.match(id);
    require(record.has_value(), "match {} is lost", id);
    check_stored(*record);
    known.told_at.clear();
  }
}

std::map<v1::EndReason, int> Witness::finish(const server::Saved& saved, server::Archive& archive) {
  restarted(saved, archive);
  std::map<v1::EndReason, int> reasons;
  std::set<std::pair<server::PlayerId, std::string>> keys;
  std::map<server::PlayerId, std::uint32_t> rated_matches;
  std::map<server::PlayerId, int> rating_changes;
  for (MatchId id = 1; id <= saved.last_match; ++id) {
    const auto record = archive.match(id);
    require(record.has_value(), "match {} has no result", id);
    check_rules(*record);
    ++reasons[record->outcome->reason];
    for (const Seat seat : both_seats) {
      const server::Participant& player = record->players[seat];
      require(player.key.empty() || keys.emplace(player.id, player.key).second, "the key {} led to two matches",
              player.key);
      if (record->rated && record->outcome->reason != v1::END_REASON_ABORTED) ++rated_matches[player.id];
      rating_changes[player.id] += record->outcome->rating_changes[seat];
    }
  }
  for (const server::Account& account : saved.accounts) {
    const server::Career& fair = account.fair;
    require(fair.wins + fair.draws + fair.losses == rated_matches[account.id] &&
                fair.rounded() == 1500 + rating_changes[account.id],
            "the rating of {} did not change once for each rated match", account.name);
  }
  return reasons;
}

}  // namespace letterpile::simulation
