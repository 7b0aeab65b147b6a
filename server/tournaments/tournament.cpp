#include "server/tournaments/tournament.hpp"

#include <algorithm>

#include "proto/name.hpp"
#include "server/tournaments/formats.hpp"
#include "server/tournaments/saved_games.hpp"

namespace letterpile::server {

void Tournament::check(const SavedTournament& saved) {
  check_saved_games(saved.record.id, saved, *schedule_for(saved));
}

Tournament::Tournament(SavedTournament saved, TournamentContext& context, std::shared_ptr<Schedule> schedule)
    : context_(context), record_(saved.record), schedule_(schedule ? std::move(schedule) : schedule_for(saved)) {
  check_saved_games(record_.id, saved, *schedule_);
  for (EntryRecord& entry : saved.entries) add(std::move(entry));
  for (const PairingRecord& pairing : saved.pairings) scoreboard_.add(pairing.id, pairing.score);
  for (const PairRecord& stored : saved.pairs) {
    Pair& pair = pairs_[stored.id] = {stored};
    if (pair.live_match == 0) continue;
    live_[pair.live_match] = pair.id;
    set_active(pair, true);
  }
}

void Tournament::add(EntryRecord entry) {
  const EntryId id = scoreboard_.add_entry();
  scoreboard_.set_disqualified(id, entry.disqualified);
  (entry.who.player != 0 ? by_player_[entry.who.player] : unclaimed_[name_key(entry.who.unclaimed_name)]) = id;
  entries_.push_back({.record = std::move(entry), .next_opponent = id});
}

EntryId Tournament::enter(std::string name, PlayerId player) {
  const EntryId id = scoreboard_.size();
  add({record_.id, id, {player, player == 0 ? std::move(name) : ""}});
  context_.changes().entries.push_back(entry(id));
  for (const EntryId opponent : opponents(id)) {
    if (entry(opponent).withdrawn) settle({opponent, id});
  }
  return id;
}

void Tournament::claim(const std::string& key, PlayerId player) {
  const auto unclaimed = unclaimed_.extract(key);
  if (!unclaimed) return;
  EntryRecord& record = entries_[by_player_[player] = unclaimed.mapped()].record;
  record.who = {player};
  context_.changes().entries.push_back(record);
}

void Tournament::leave_out(const PlayedGames& played) {
  // `find_work` numbers new pairs from the end of those settled or open, so every gap becomes an open pair.
  std::map<PairingId, std::uint32_t> next_number;
  for (const auto& [id, by_side] : played) {
    std::uint32_t& number = next_number[id.pairing];
    for (; number < id.number; ++number) pairs_[{id.pairing, number}] = {{record_.id, {id.pairing, number}}};
    ++number;
    const bool both = by_side[0] && by_side[1];
    scoreboard_.add(id.pairing, {.dropped = both ? 2U : 1U});
    if (both) continue;
    Pair& pair = pairs_[id] = {{record_.id, id, 1}};
    pair.reversed = by_side[pair.first_side()];
  }
}

void Tournament::arrive(EntryId entry, std::uint32_t at_once) {
  entries_[entry].at_once = at_once;
  if (!std::exchange(entries_[entry].record.came, true)) context_.changes().entries.push_back(entries_[entry].record);
}

void Tournament::wake(EntryId entry) {
  if (!std::exchange(entries_[entry].awake, true)) awake_.push_back(entry);
}

void Tournament::withdraw(EntryId entry) {
  if (std::exchange(entries_[entry].record.withdrawn, true)) return;
  context_.changes().entries.push_back(entries_[entry].record);
  for (const EntryId opponent : opponents(entry)) settle(PairingId::of(entry, opponent));
}

void Tournament::start(Date date) {
  if (started()) return;
  record_.started_at = record_.seen_at = date;
  save();
}

bool Tournament::depends_on_the_date() const {
  return !winding_up() &&
         (record_.rules.until() != 0 || (record_.rules.minutes() != 0 && started() && has_rounds_left()));
}

void Tournament::pulse(Date date) {
  if (!depends_on_the_date() || date < record_.seen_at + tournament_pulse_seconds) return;
  record_.seen_at = date;
  save();
}

void Tournament::excuse_downtime(std::uint32_t seconds, Date date) {
  if (record_.stage == TournamentStage::overdue) {
    // The date has claimed its forfeits. Whoever is missing from its last pairs now is not to blame.
    record_.stage = TournamentStage::stopping;
  } else if (depends_on_the_date()) {
    if (started()) record_.started_at += seconds;
    if (const std::uint64_t until = record_.rules.until()) {
      const std::uint64_t moved = std::max<std::uint64_t>(until + seconds, date + comeback_seconds);
      record_.rules.set_until(static_cast<Date>(std::min<std::uint64_t>(moved, UINT32_MAX)));
    }
    record_.seen_at = date;
  } else {
    return;
  }
  save();
}

void Tournament::advance_to(TournamentStage stage) {
  if (winding_up() || stage <= record_.stage) return;
  record_.stage = stage;
  save();
  if (!winding_up()) return;
  for (EntryId later = 0; later < scoreboard_.size(); ++later) {
    for (const EntryId earlier : opponents(later)) {
      if (earlier < later) settle({earlier, later});
    }
  }
}

void Tournament::stop(std::uint32_t games_planned) {
  // One that was stopped before, and reopened for a replay, keeps its first plan.
  if (!winding_up() && record_.games_planned == 0) record_.games_planned = games_planned;
  advance_to(TournamentStage::stopping);
}

void Tournament::finish(v1::Tournament summary, v1::Tournament standings, std::vector<EntryId> ranking) {
  assert(over() && pairs_.empty());
  record_.stage = TournamentStage::finished;
  record_.summary = std::move(summary);
  if (record_.rules.format() == v1::TOURNAMENT_FORMAT_GAUNTLET) record_.champion = entry(0).who;
  TournamentRecord& saved = context_.changes().tournaments.emplace_back(record_);
  saved.standings = std::move(standings);
  saved.ranking = std::move(ranking);
}

void Tournament::scheduled(const RoundRecord& record) {
  context_.changes().rounds.push_back(record);
  wake(record.id.earlier);
  scoreboard_.schedule_changed();
}

void Tournament::end_rounds() {
  record_.rounds_over = true;
  record_.stage = std::max(record_.stage, TournamentStage::closed);
  save();
}

void Tournament::forfeit(PairingId pairing, std::array<bool, 2> absent) {
  for (auto open = pairs_.lower_bound({pairing}); open != pairs_.end() && open->first.pairing == pairing; ++open) {
    if (open->second.live_match != 0) return;
  }
  const std::uint32_t count = clear_pairs(pairing, [](const Pair& pair) { return pair.id.is_replay(); });
  PairingScore games;
  if (absent[0] && absent[1]) {
    games.both_lost = count;
  } else {
    games.wins[absent[0] ? 1 : 0] = games.walkovers[absent[0] ? 1 : 0] = games.forfeits[absent[0] ? 0 : 1] = count;
  }
  add_score(pairing, games);
}

std::optional<EntryId> Tournament::meeting(EntryId entry) const {
  const auto opponent = scoreboard_.games_left(entry) > 0 ? schedule_->last_opponent(entry) : std::nullopt;
  return opponent && meeting_games_left(PairingId::of(entry, *opponent)) > 0 ? opponent : std::nullopt;
}

std::uint32_t Tournament::meeting_games_left(PairingId pairing) const {
  const auto replays =
      std::distance(pairs_.lower_bound({pairing, PairId::first_replay}), pairs_.upper_bound({pairing, UINT32_MAX}));
  return scoreboard_.games_left(pairing) - record_.games_in_a_replay() * static_cast<std::uint32_t>(replays);
}

void Tournament::reopen() {
  if (record_.stage != TournamentStage::finished) return;
  record_.stage = TournamentStage::closed;
  record_.rules.clear_until();
  end_rounds();
}

PairingScore Tournament::score_of(std::span<const MatchRecord> games, size_t first_side) const {
  const PairingScore score = score_games(games, first_side);
  return record_.rules.pairs_decide() ? decide_pair(score) : score;
}

bool Tournament::annul(std::span<const MatchRecord> games, v1::Annulment annulment) {
  const MatchRecord& match = games.front();
  const auto count = static_cast<std::uint32_t>(games.size());
  const EntryId first = *find(match.players.first.id);
  const PairingId pairing = PairingId::of(first, *find(match.players.second.id));
  const size_t first_side = first == pairing.earlier ? 0 : 1;
  const PairingScore counted =
      match.outcome->annulment == v1::ANNULMENT_VOID ? PairingScore{.dropped = count} : score_of(games, first_side);
  if (!scoreboard_.holds(pairing, counted)) return false;
  reopen();
  for (const MatchRecord& game : games) context_.changes().annulments.emplace_back(game.id, annulment);
  context_.changes().pairings.push_back({record_.id, pairing, scoreboard_.take_back(pairing, counted)});
  if (annulment == v1::ANNULMENT_VOID) {
    add_score(pairing, {.dropped = count});
    return true;
  }
  // A pair's number decides its seats.
  Pair replay{{record_.id, {pairing, PairId::first_replay}, count, match.id, 0, match.deal}};
  while (replay.first_side() != first_side || pairs_.contains(replay.id)) ++replay.id.number;
  context_.changes().pairs.push_back(pairs_[replay.id] = replay);
  wake(first);
  return true;
}

void Tournament::set_disqualified(EntryId entry, bool disqualified) {
  if (std::exchange(entries_[entry].record.disqualified, disqualified) == disqualified) return;
  reopen();
  context_.changes().entries.push_back(entries_[entry].record);
  scoreboard_.set_disqualified(entry, disqualified);
  if (disqualified && !over_for(entry)) withdraw(entry);
  if (!disqualified && !started() && !winding_up() && !scoreboard_.has_dropped_games()) reinstate(entry);
}

void Tournament::reinstate(EntryId entry) {
  entries_[entry].record.withdrawn = false;
  context_.changes().entries.push_back(entries_[entry].record);
  for (const EntryId opponent : opponents(entry)) {
    const PairingId pairing = PairingId::of(entry, opponent);
    const PairingScore forfeited = scoreboard_.score(pairing);
    context_.changes().pairings.push_back({record_.id, pairing, scoreboard_.take_back(pairing, forfeited)});
    if (entries_[opponent].record.withdrawn) settle(pairing);
  }
  wake(entry);
}

std::vector<EntryId> Tournament::opponents(EntryId entry) const {
  std::vector<EntryId> found(schedule_->opponent_count(entry, scoreboard_.size()));
  for (EntryId index = 0; index < found.size(); ++index) found[index] = schedule_->opponent(entry, index);
  return found;
}

bool Tournament::schedule_is_final() const {
  return winding_up() || (record_.stage == TournamentStage::closed && !has_rounds_left());
}

bool Tournament::is_free(EntryId entry) const {
  return entries_[entry].active < entries_[entry].at_once && !entries_[entry].record.withdrawn &&
         scoreboard_.games_left(entry) > 0 && context_.can_begin(entry);
}

Tournament::Pair* Tournament::next() {
  if (winding_up()) {
    // A restart leaves a pair that was between its games idle.
    const auto is_idle = [](const auto& open) { return !open.second.active; };
    for (auto idle = pairs_.begin(); (idle = std::ranges::find_if(pairs_, is_idle)) != pairs_.end();) {
      settle(idle->first.pairing);
    }
    return nullptr;
  }
  while ((started() || !record_.rules.wait_for_start()) && active_ < record_.rules.max_matches() && !awake_.empty()) {
    const EntryId id = awake_.front();
    awake_.pop_front();
    entries_[id].awake = false;
    if (Pair* pair = is_free(id) ? take(id, [this](EntryId opponent) { return is_free(opponent); }) : nullptr) {
      wake(id);
      return pair;
    }
  }
  return nullptr;
}

Tournament::Pair* Tournament::take(EntryId seeker, const std::function<bool(EntryId)>& suits) {
  // Each player goes round its opponents, so that the pairings of a long tournament advance together.
  const EntryId count = schedule_->opponent_count(seeker, scoreboard_.size());
  for (EntryId step = 0; step < count; ++step) {
    const EntryId index = (entries_[seeker].next_opponent + step) % count;
    const EntryId opponent = schedule_->opponent(seeker, index);
    Pair* pair = suits(opponent) ? find_work(PairingId::of(seeker, opponent)) : nullptr;
    if (pair == nullptr) continue;
    entries_[seeker].next_opponent = index + 1;
    set_active(*pair, true);
    return pair;
  }
  return nullptr;
}

void Tournament::played(Pair& pair, std::span<const MatchRecord> games) {
  add_score(pair.id.pairing, score_of(games, 0));
  remove(pairs_.find(pair.id));
}

Tournament::Pair* Tournament::find_work(PairingId pairing) {
  std::uint32_t unscheduled = scoreboard_.games_left(pairing);
  for (auto open = pairs_.lower_bound({pairing}); open != pairs_.end() && open->first.pairing == pairing; ++open) {
    if (!open->second.active) return &open->second;
    unscheduled -= open->second.games_left;
  }
  if (unscheduled == 0) return nullptr;
  const PairId id{pairing, schedule_->pairs(pairing) - unscheduled / 2};
  Pair& pair = pairs_[id] = {{record_.id, id}};
  context_.changes().pairs.push_back(pair);
  return &pair;
}

void Tournament::set_active(Pair& pair, bool active) {
  if (std::exchange(pair.active, active) == active) return;
  active ? ++active_ : --active_;
  for (const EntryId id : {pair.id.pairing.earlier, pair.id.pairing.later}) {
    active ? ++entries_[id].active : --entries_[id].active;
    if (!active) wake(id);
  }
}

void Tournament::put_back(Pair& pair) { set_active(pair, false); }

void Tournament::began(Pair& pair, MatchId match) {
  pair.live_match = match;
  pair.countdowns = 0;
  if (pair.deal_match == 0) pair.deal_match = match;
  live_[match] = pair.id;
  context_.changes().pairs.push_back(pair);
}

Tournament::Pair* Tournament::ended(const MatchRecord& match) {
  const auto found = pairs_.find(live_.at(match.id));
  live_.erase(match.id);
  Pair& pair = found->second;
  const PairingId pairing = pair.id.pairing;
  const Outcome& outcome = *match.outcome;
  const bool aborted = outcome.reason == v1::END_REASON_ABORTED;
  pair.live_match = 0;
  if (!aborted) {
    add_score(pairing, score_game(pair.first_side(), outcome.reason, outcome.winner, outcome.scores));
    --pair.games_left;
  }
  if (pair.games_left == 0) {
    remove(found);
    return nullptr;
  }
  const bool withdrawn = entry(pairing.earlier).withdrawn || entry(pairing.later).withdrawn;
  context_.changes().pairs.push_back(pair);
  if (!withdrawn && can_begin(pairing) && !(aborted && winding_up())) return &pair;
  put_back(pair);
  if (withdrawn || winding_up()) settle(pairing);
  return nullptr;
}

std::uint32_t Tournament::clear_pairs(PairingId pairing, const std::function<bool(const Pair&)>& kept) {
  std::uint32_t count = scoreboard_.games_left(pairing);
  for (auto open = pairs_.lower_bound({pairing}); open != pairs_.end() && open->first.pairing == pairing;) {
    if (kept(open->second)) {
      count -= open++->second.games_left;
    } else {
      open = remove(open);
    }
  }
  return count;
}

void Tournament::settle(PairingId pairing) {
  const std::uint32_t left_of_meeting = meeting_games_left(pairing);
  const bool both_stay = !entry(pairing.earlier).withdrawn && !entry(pairing.later).withdrawn;
  const std::uint32_t count = clear_pairs(pairing, [both_stay](const Pair& pair) {
    return pair.live_match != 0 || (both_stay && pair.active && pair.games_left == 1);
  });
  if (count == 0) return;

  // The games go to the player with the better claim.
  enum Claim { withdrawn, never_came, came, blameless };
  const auto claim_of = [this](EntryId id) {
    if (entry(id).withdrawn) return withdrawn;
    if (record_.stage != TournamentStage::overdue || context_.present(id)) return blameless;
    return entry(id).came ? came : never_came;
  };
  const Claim earlier = claim_of(pairing.earlier);
  const Claim later = claim_of(pairing.later);
  PairingScore games;
  if (earlier == later) {
    (earlier == blameless ? games.dropped : games.both_lost) = count;
  } else {
    games.wins[earlier > later ? 0 : 1] = games.walkovers[earlier > later ? 0 : 1] =
        games.forfeits[earlier > later ? 1 : 0] = count;
  }
  add_score(pairing, games);
  // Only the last round of a Swiss has games left, beside the replays.
  if (games.dropped > 0 && schedule_->byes(pairing.earlier) && meeting_games_left(pairing) < left_of_meeting) {
    record_.cut_short_by = std::max(record_.cut_short_by, scoreboard_.score(pairing).dropped);
    schedule_->cut_short(record_.cut_short_by);
    scoreboard_.schedule_changed();
    save();
  }
}

void Tournament::add_score(PairingId pairing, const PairingScore& games) {
  context_.changes().pairings.push_back({record_.id, pairing, scoreboard_.add(pairing, games)});
}

Tournament::Pairs::iterator Tournament::remove(Pairs::iterator pair) {
  set_active(pair->second, false);
  context_.changes().pairs.push_back({record_.id, pair->first, 0});
  return pairs_.erase(pair);
}

std::optional<EntryId> Tournament::find(PlayerId player) const {
  const auto found = by_player_.find(player);
  return found == by_player_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<EntryId> Tournament::find_unclaimed(const std::string& key) const {
  const auto found = unclaimed_.find(key);
  return found == unclaimed_.end() ? std::nullopt : std::optional(found->second);
}

Tournament::Pair* Tournament::find(const PairId& id) {
  const auto found = pairs_.find(id);
  return found == pairs_.end() ? nullptr : &found->second;
}

bool Tournament::can_begin(PairingId pairing) const {
  return context_.can_begin(pairing.earlier) && context_.can_begin(pairing.later);
}

bool Tournament::will_play(PairingId pairing, const PackedDeal& deal) const {
  for (auto open = pairs_.lower_bound({pairing}); open != pairs_.end() && open->first.pairing == pairing; ++open) {
    if (open->second.deal && *open->second.deal == deal) return true;
  }
  return false;
}

bool Tournament::over_for(EntryId entry) const {
  return scoreboard_.games_left(entry) == 0 && (schedule_is_final() || entries_[entry].record.withdrawn);
}

bool Tournament::over() const { return schedule_is_final() && scoreboard_.games_played() == scoreboard_.games_total(); }

}  // namespace letterpile::server
