// Runs the tournaments. The other director_ files answer their requests.
#include "server/tournaments/director.hpp"

#include <bit>

#include "game/record.hpp"
#include "proto/convert.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"
#include "server/tournaments/tournament_views.hpp"

namespace letterpile::server {
namespace {

/// The dealer may find no fair deal from one seed and yet find one from the next.
constexpr std::uint64_t tries_for_a_deal = 4;
constexpr Millis pause_after_failed_deal{10'000};
/// With `same_deals`, a pair's deal cannot depend on what has failed before, so all of its seeds are tried at once.
constexpr std::uint64_t rounds_for_a_shared_deal = 16;
constexpr int pair_bits = 24;
constexpr int round_shift = 44;

/// Added to the seed. The first pairing counts up from it, as `letterpile deal --count` does.
std::uint64_t deal_number(const PairId& id, std::uint64_t failed_deals) {
  const std::uint64_t later = id.pairing.later;
  const std::uint64_t pairing = later * (later - 1) / 2 + id.pairing.earlier;
  return (failed_deals << round_shift) + (pairing << pair_bits) + id.number;
}

/// Refuses a deal on which hardly a game of random moves has a score, since its games would all end 0-0.
Result<SharedDeal> require_scoring(const Dealt& dealt) {
  const SharedDeal& deal = dealt.deal;
  constexpr int games = 200;
  constexpr int enough = 10;
  Random random(0);
  int scored = 0;
  for (int game = 0; game < games && scored < enough; ++game) {
    Position position = position_after(deal->pile(), {});
    while (!position.over()) {
      const LetterSet offer = position.offer();
      position =
          position.after(random.chance(50) ? std::countr_zero(offer) : static_cast<int>(std::bit_width(offer)) - 1);
    }
    if (deal->score(position.hand(Seat::first)) != 0 || deal->score(position.hand(Seat::second)) != 0) ++scored;
  }
  if (scored == enough) return deal;
  return fail("nobody could score: the words need too many letters for a hand of {}; use a list with more short words",
              (deal->pile().size() + 1) / 2);
}

}  // namespace

Director::Director(Context& context, Dealing& dealing, Referee& referee, Sessions& sessions, SavedTournaments saved,
                   DirectorOptions options)
    : context_(context), dealing_(dealing), referee_(referee), options_(std::move(options)), last_(saved.last) {
  for (TournamentRecord& record : saved.finished) finished_.emplace(TournamentId{record.id}, std::move(record));
  for (SavedTournament& tournament : saved.unfinished) {
    for (PairRecord& pair : tournament.pairs) {
      if (pair.live_match != 0) pair.deal = referee.matches().at(pair.live_match).match.record().deal;
    }
    load(std::move(tournament)).restarted = true;
  }
  referee.on_end([this](const MatchRecord& match) { match_ended(match); });
  referee.seal_when([this](const MatchRecord& match) { return is_sealed(match); });
  const auto take_entries = [this](const Player& player) {
    for (auto& [id, running] : running_) {
      if (find_playing(id) == nullptr || running.tournament.find(player.account.id)) continue;
      running.tournament.claim(player.key, player.account.id);
    }
  };
  context.players.on_claim(take_entries);
  context.players.on_removal([this](const Player& player) { withdraw_everywhere(player); });
  context.players.on_rename(
      [take_entries](const Player& player, const std::string& /*old_name*/) { take_entries(player); });
  sessions.on_arrival([this](Player& player) {
    for (auto& [id, running] : running_) {
      tell_replay(running, player);
      if (!player.house) continue;
      call_house_bot(running, player);
      advance(running);
    }
  });
}

Running& Director::load(SavedTournament&& saved) {
  const TournamentId id = saved.record.id;
  const auto advancing = [this, id] {
    if (Running* still = find(id)) advance(*still);
  };
  return running_.try_emplace(id, context_, referee_, std::move(saved), advancing).first->second;
}

Running* Director::find(TournamentId id) {
  const auto found = running_.find(id);
  return found == running_.end() ? nullptr : &found->second;
}

Running* Director::find_playing(TournamentId id) {
  Running* running = find(id);
  return running != nullptr && running->tournament.record().stage != TournamentStage::finished ? running : nullptr;
}

void Director::attend(Running& running, EntryId entry, Player& player, std::uint32_t at_once, bool countdown) const {
  Tournament& tournament = running.tournament;
  running.attendees[entry] = {.player = &player,
                              .connection = player.playing->connection,
                              .at_once = at_once,
                              .countdown = countdown,
                              .released = tournament.over_for(entry)};
  if (!tournament.entry(entry).came) running.last_arrival = context_.edge.now();
  tournament.arrive(entry, at_once);
  if (!options_.await_all) {
    tournament.wake(entry);
    return;
  }
  const EntryId size = tournament.scoreboard().size();
  for (EntryId other = 0; other < size; ++other) {
    if (!running.present(other)) return;
  }
  for (EntryId other = 0; other < size; ++other) tournament.wake(other);
}

void Director::call_house_bots(Running& running) {
  for (Player* bot : context_.players.online(true)) call_house_bot(running, *bot);
}

void Director::call_house_bot(Running& running, Player& player) const {
  if (const auto entry = running.tournament.find(player.account.id))
    attend(running, *entry, player, house_matches_at_once);
}

void Director::advance(Running& running) {
  Tournament& tournament = running.tournament;
  if (running.finished()) return;
  running.just_loaded = false;
  if (std::exchange(running.restarted, false)) {
    const Date date = context_.edge.date();
    const Date seen_at = tournament.record().seen_at;
    tournament.excuse_downtime(seen_at == 0 ? 0 : date - std::min(seen_at, date), date);
  }
  keep_countdowns(running);
  tournament.schedule().keep_up(running);
  while (Tournament::Pair* pair = running.paused_until ? nullptr : tournament.next()) {
    tournament.start(context_.edge.date());
    pair->deal ? call_players(running, *pair) : deal(running, pair->id);
  }
  if (tournament.over()) {
    finish(running);
    return;
  }
  std::vector<ConnectionId> released;
  for (EntryId entry = 0; entry < running.attendees.size(); ++entry) {
    Attendee& attendee = running.attendees[entry];
    if (!running.present(entry)) continue;
    const bool over = tournament.over_for(entry);
    if (!std::exchange(attendee.released, over) && over) released.push_back(attendee.connection);
  }
  if (!released.empty()) context_.outbox.send(released, tournament_view(running));
  tell_next_games(running);
}

void Director::call_players(Running& running, Tournament::Pair& pair) {
  const Millis time = running.rules().has_ready_ms() ? Millis(running.rules().ready_ms()) : default_ready_time;
  const auto is_ready = [&](size_t side) { return !running.attendees[pair.id.pairing.side(side)].countdown; };
  if (time == Millis(0) || (is_ready(0) && is_ready(1)) || ++pair.countdowns > most_countdowns) {
    begin(running, pair);
  } else {
    running.countdowns[pair.id] = {context_.edge.now() + time, {is_ready(0), is_ready(1)}};
  }
}

void Director::keep_countdowns(Running& running) {
  for (auto next = running.countdowns.begin(); next != running.countdowns.end();) {
    const auto [id, countdown] = *next;
    Tournament::Pair* pair = running.tournament.find(id);
    const bool possible = pair != nullptr && running.tournament.can_begin(id.pairing);
    if (possible && context_.edge.now() < countdown.ends && !(countdown.ready[0] && countdown.ready[1])) {
      ++next;
      continue;
    }
    next = running.countdowns.erase(next);
    if (pair != nullptr) possible ? begin(running, *pair) : running.tournament.put_back(*pair);
  }
}

std::function<Result<SharedDeal>()> Director::deal_job(const v1::TournamentRules& rules, std::uint64_t number,
                                                       std::uint64_t rounds) const {
  const std::uint64_t seed = rules.deal().has_seed() ? rules.deal().seed() + number : context_.deal_seed();
  std::vector<std::function<Result<SharedDeal>()>> tries;
  for (std::uint64_t attempt = 0; attempt < rounds * tries_for_a_deal; ++attempt) {
    const std::uint64_t tried = seed + (attempt % tries_for_a_deal << 60) + (attempt / tries_for_a_deal << round_shift);
    if (const auto& own = options_.deals) {
      const auto pair = static_cast<std::uint32_t>(number % (1U << pair_bits));
      tries.emplace_back([own, tried, pair] { return own(tried, pair).and_then(pack_deal); });
    } else if (auto order = dealing_.check(rules.deal())) {
      order->spec.seed.reset();
      tries.emplace_back([job = dealing_.job(*order, tried)] { return job().and_then(require_scoring); });
    } else {
      return [why = order.error().message] { return Result<SharedDeal>(fail("{}", why)); };
    }
  }
  return [tries = std::move(tries)] {
    Result<SharedDeal> deal = tries.front()();
    for (size_t attempt = 1; !deal && attempt < tries.size(); ++attempt) deal = tries[attempt]();
    return deal;
  };
}

void Director::deal(Running& running, const PairId& id) {
  const TournamentRecord& record = running.tournament.record();
  const auto order = dealing_.check(record.rules.deal());
  context_.jobs.compute_unpaid(
      order ? order->queue() : Queue::quick,
      record.rules.same_deals() ? deal_job(record.rules, id.number, rounds_for_a_shared_deal)
                                : deal_job(record.rules, deal_number(id, running.failed_deals)),
      [this, tournament = record.id, id](Result<SharedDeal> deal) { dealt(tournament, id, std::move(deal)); });
}

void Director::dealt(TournamentId tournament, const PairId& id, Result<SharedDeal> deal) {
  Running* running = find(tournament);
  Tournament::Pair* pair = running != nullptr ? running->tournament.find(id) : nullptr;
  if (pair == nullptr) return;
  if (deal) {
    pair->deal = std::move(*deal);
  } else {
    log(LogLevel::error, "tournament_deal_failed", {{"tournament", tournament}, {"why", deal.error().message}});
    ++running->failed_deals;
    running->paused_until = context_.edge.now() + pause_after_failed_deal;
  }
  pair->deal && running->tournament.can_begin(id.pairing) ? call_players(*running, *pair)
                                                          : running->tournament.put_back(*pair);
  advance(*running);
}

void Director::begin(Running& running, Tournament::Pair& pair) {
  const TournamentRecord& record = running.tournament.record();
  const auto player = [&](size_t side) { return running.attendees[pair.id.pairing.side(side)].player; };
  std::shared_ptr<v1::DealSpec> spec = options_.deals ? nullptr : std::make_shared<v1::DealSpec>(record.rules.deal());
  if (spec) spec->clear_seed();
  MoveTimes times;
  if (record.rules.has_move_allowance_ms()) times.allowance_ms = record.rules.move_allowance_ms();
  if (record.rules.has_first_move_ms()) times.first_move_ms = record.rules.first_move_ms();
  referee_.begin({.players = {player(pair.first_side()), player(1 - pair.first_side())},
                  .deal = pair.deal,
                  .time_control = from_proto(record.rules.time_control()).value(),
                  .rated = !record.rules.unrated() && !pair.id.is_replay(),
                  .tournament = record.id,
                  .origin = {.purpose = v1::MATCH_PURPOSE_TOURNAMENT, .spec = std::move(spec)},
                  .times = times},
                 [&](MatchId match) {
                   running.tournament.began(pair, match);
                   if (options_.began) options_.began(match, pair.id);
                 });
}

void Director::match_ended(const MatchRecord& match) {
  if (Running* running = find(match.tournament)) {
    // A person who has walked away from an open page must not keep one opponent after another waiting.
    if (const Outcome& outcome = *match.outcome;
        running->tournament.schedule().forfeits_absence() && outcome.reason == v1::END_REASON_FORFEITED) {
      Attendee& loser = running->attendees[*running->tournament.find(match.players[other(*outcome.winner)].id)];
      loser.idle = loser.countdown;
    }
    if (Tournament::Pair* pair = running->tournament.ended(match)) call_players(*running, *pair);
    advance(*running);
  }
  if (running_.empty()) return;
  for (const Seat seat : both_seats) {
    // A player who was at the server's limit has room again.
    const Player& player = *context_.players.find(match.players[seat].id);
    if (player.matches.size() + 1 != context_.limits().matches_per_player) continue;
    for (auto& [id, running] : running_) {
      if (const auto entry = running.tournament.find(player.account.id)) {
        running.tournament.wake(*entry);
        advance(running);
      }
    }
  }
}

v1::Tournament Director::dismiss(Running& running, std::vector<EntryId>* ranking) {
  v1::Tournament standings = tournament_view(running, ranking);
  standings.set_state(v1::TOURNAMENT_STATE_FINISHED);
  standings.set_unstarted(false);
  for (v1::TournamentStanding& line : *standings.mutable_standings()) line.set_present(false);
  std::vector<ConnectionId> audience;
  for (EntryId entry = 0; entry < running.size(); ++entry) {
    if (running.present(entry)) audience.push_back(running.attendees[entry].connection);
    running.attendees[entry] = {};
  }
  context_.outbox.changes();  // So that the event waits for the batch that will hold the end.
  context_.outbox.send(audience, standings);
  return standings;
}

void Director::finish(Running& running) {
  std::vector<EntryId> ranking;
  const v1::Tournament standings = without_names(dismiss(running, &ranking));
  v1::Tournament brief = standings;
  brief.clear_standings();
  running.tournament.finish(std::move(brief), standings, std::move(ranking));
  context_.outbox.when_told([this, id = standings.tournament_id(), times = ++running.times_finished] {
    // The host may have deleted or corrected it meanwhile.
    const Running* still = find(id);
    if (still == nullptr || !still->finished() || still->times_finished != times) return;
    const TournamentRecord& record = finished_[id] = running_.extract(id).mapped().tournament.record();
    log(LogLevel::info, "tournament_finished", {{"tournament", id}, {"games", record.summary.games_played()}});
    if (finished_.size() > tournaments_in_a_list) finished_.erase(finished_.begin());
  });
}

bool Director::is_sealed(const MatchRecord& match) {
  const Running* running = find(match.tournament);
  if (running == nullptr) return false;
  const Tournament& tournament = running->tournament;
  if (tournament.record().rules.same_deals()) return tournament.record().stage != TournamentStage::finished;
  const auto entry = [&](Seat seat) { return tournament.find(match.players[seat].id); };
  // Only a damaged row names a tournament that its players are not in.
  if (!entry(Seat::first) || !entry(Seat::second)) return false;
  return tournament.will_play(PairingId::of(*entry(Seat::first), *entry(Seat::second)), *match.deal);
}

void Director::withdraw_everywhere(const Player& player) {
  for (auto& [id, running] : running_) {
    const auto entry = running.tournament.find(player.account.id);
    if (!entry || find_playing(id) == nullptr) continue;
    running.tournament.withdraw(*entry);
    advance(running);
  }
}

bool Director::uses_list(const std::string& name) const {
  return std::ranges::any_of(
      running_, [&](const auto& entry) { return entry.second.tournament.record().rules.deal().dictionary() == name; });
}

void Director::tick() {
  const Date date = context_.edge.date();
  const std::int64_t offset = date - context_.edge.now() / std::chrono::seconds(1);
  const std::int64_t leap = offset - std::exchange(date_offset_, offset).value_or(offset);
  for (auto& [id, running] : running_) {
    if (running.restarted) advance(running);
    if (leap > longest_date_leap_seconds) running.tournament.excuse_downtime(static_cast<std::uint32_t>(leap), date);
    running.tournament.pulse(date);
    const TournamentRecord& record = running.tournament.record();
    const Date until = record.rules.until();
    if (until != 0 && record.stage <= TournamentStage::closed && date >= until) {
      running.tournament.advance_to(TournamentStage::overdue);
      advance(running);
    }
    if (running.paused_until && *running.paused_until <= context_.edge.now()) {
      running.paused_until.reset();
      advance(running);
    }
    if (running.just_loaded || running.tournament.schedule().forfeits_absence() || !running.countdowns.empty())
      advance(running);
  }
}

}  // namespace letterpile::server
