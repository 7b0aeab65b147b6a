#include "server/ladder/finals.hpp"

#include <algorithm>

#include "proto/convert.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {

Finals::Finals(Context& context, Programs& programs, Workers& workers, PairGames& pairs, SavedLadder& saved)
    : context_(context), programs_(programs), workers_(workers), pairs_(pairs) {
  for (FinalRecord& record : saved.finals) add(std::move(record));
  for (const auto& [number, id, score] : saved.final_pairs) finals_.at(number - 1).scoreboard.add(id.pairing, score);
  if (running() != nullptr) queue_pairs(saved.final_pairs);
}

Finals::Final& Finals::add(FinalRecord record) {
  Scoreboard scoreboard(round_robin(record.rules.pairs()));
  while (scoreboard.size() < record.versions.size()) scoreboard.add_entry();
  return finals_.emplace_back(Final{std::move(record), std::move(scoreboard)});
}

Finals::Final* Finals::running() { return finals_.empty() || finals_.back().over() ? nullptr : &finals_.back(); }

void Finals::queue_pairs(std::span<const FinalPairRecord> played) {
  const FinalRecord& record = finals_.back().record;
  const auto all = std::bitset<most_final_pairs>().set() >> (most_final_pairs - record.seeds.size());
  queue_.clear();
  for (EntryId later = 1; later < record.versions.size(); ++later) {
    for (EntryId earlier = 0; earlier < later; ++earlier) queue_.emplace_back(PairingId{earlier, later}, all);
  }
  for (const auto& [number, id, score] : played) {
    const auto [earlier, later] = id.pairing;
    if (number == record.number) queue_.at(later * (later - 1) / 2 + earlier).second.reset(id.number);
  }
  std::erase_if(queue_, [](const auto& entry) { return entry.second.none(); });
}

Refusable<v1::Final> Finals::start(const Request& /*request*/, const v1::StartFinal& order) {
  if (auto usable = check_key(order.key()); !usable) return refuse(usable.error());
  for (Final& earlier : finals_) {
    if (!order.key().empty() && earlier.record.key == order.key()) return view_of(earlier);
  }
  const std::uint32_t pairs = order.pairs() == 0 ? default_final_pairs : order.pairs();
  if (pairs > most_final_pairs) return refuse(v1::ERROR_CODE_INVALID, "a final has at most {} pairs", most_final_pairs);
  if (running() != nullptr) {
    return refuse(v1::ERROR_CODE_INVALID, "final {} is still being played; wait for it, or stop it", count());
  }
  if (!programs_.is_frozen()) return refuse(v1::ERROR_CODE_INVALID, "the entries are not frozen yet");
  for (const auto& [id, version] : programs_.versions()) {
    if (version.record.state == VersionRecord::State::waiting && programs_.before_freeze(version.record.submitted)) {
      return refuse(v1::ERROR_CODE_INVALID, "{} handed in version {} in time, and it still waits for its build",
                    programs_.name_of(version), version.record.number);
    }
  }
  FinalRecord record{.number = count() + 1, .key = order.key()};
  for (const auto& [id, author] : programs_.authors()) {
    if (const VersionId version = programs_.frozen(author)) record.versions.push_back(version);
  }
  if (record.versions.size() < 2) {
    return refuse(v1::ERROR_CODE_INVALID, "a final needs two frozen versions, not {}", record.versions.size());
  }
  const LadderOptions& options = *context_.options.ladder;
  while (record.seeds.size() < pairs) {
    const SeededDeal deal = SeededDeal::fresh(options.letters);
    record.seeds.push_back(deal.seed);
    record.slope = deal.slope;
  }
  record.rules.set_title(fmt::format("final {}", record.number));
  record.rules.set_format(v1::TOURNAMENT_FORMAT_ROUND_ROBIN);
  record.rules.set_pairs(pairs);
  *record.rules.mutable_deal() = contest_spec(options.letters);
  *record.rules.mutable_time_control() = to_proto(options.clock);
  record.rules.set_unrated(true);
  context_.outbox.changes().ladder.finals.push_back(record);
  log(LogLevel::info, "final_started", {{"final", record.number}, {"entries", record.versions.size()}});
  const v1::Final started = view_of(add(std::move(record)));
  queue_pairs({});
  workers_.dispatch();
  return started;
}

Refusable<v1::Final> Finals::stop(const Request& /*request*/, const v1::StopFinal& /*order*/) {
  if (finals_.empty()) return refuse(v1::ERROR_CODE_NOT_FOUND, "no final has been started");
  if (Final* final = running()) {
    final->record.stopped = true;
    final->view.reset();
    queue_.clear();
    context_.outbox.changes().ladder.finals.push_back(final->record);
  }
  return view_of(finals_.back());
}

Refusable<v1::Final> Finals::show(const Request& /*request*/, const v1::GetFinal& query) {
  if (finals_.empty()) return refuse(v1::ERROR_CODE_NOT_FOUND, "no final has been started");
  if (query.number() > count()) return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no final {}", query.number());
  return view_of(query.number() == 0 ? finals_.back() : finals_[query.number() - 1]);
}

std::optional<Task> Finals::next_pair(const Worker& worker) {
  Final* final = running();
  if (final == nullptr) return std::nullopt;
  const FinalRecord& record = final->record;
  std::vector<bool> playable;
  playable.reserve(record.versions.size());
  for (const VersionId id : record.versions) playable.push_back(pairs_.can_play(worker, id));
  const auto found = std::ranges::find_if(
      queue_, [&](const auto& entry) { return playable[entry.first.earlier] && playable[entry.first.later]; });
  if (found == queue_.end()) return std::nullopt;
  auto [pairing, left] = *found;
  queue_.erase(found);
  PairId id{pairing, 0};
  while (!left.test(id.number)) ++id.number;
  if (left.reset(id.number).any()) queue_.emplace_back(pairing, left);

  const PairOrder order{{record.versions[pairing.earlier], record.versions[pairing.later]},
                        record.deal(id.number),
                        from_proto(record.rules.time_control()).value(),
                        v1::MATCH_PURPOSE_FINAL};
  const auto done = [this, final, id](const std::optional<PairingScore>& score) {
    if (final->record.stopped) return;
    if (!score) {
      queue_.emplace_front(id.pairing, std::bitset<most_final_pairs>().set(id.number));
      return;
    }
    add_result(*final, id, *score);
  };
  return pairs_.task(order, done, [final] { return !final->record.stopped; });
}

void Finals::add_result(Final& final, const PairId& id, const PairingScore& score) {
  final.scoreboard.add(id.pairing, score);
  final.view.reset();
  context_.outbox.changes().ladder.final_pairs.push_back({final.record.number, id, score});
  if (final.over()) log(LogLevel::info, "final_finished", {{"final", final.record.number}});
}

void Finals::forfeit_removed() {
  Final* final = running();
  if (final == nullptr) return;
  const auto removed = [&](EntryId entry) {
    return context_.players.find(programs_.version(final->record.versions[entry]).record.author)->account.banned;
  };
  for (auto& [pairing, left] : queue_) {
    if (!removed(pairing.earlier) && !removed(pairing.later)) continue;
    const size_t loser = removed(pairing.earlier) ? 0 : 1;
    PairingScore score;
    score.wins.at(1 - loser) = score.forfeits.at(loser) = 2;
    for (std::uint32_t number = 0; number < left.size(); ++number) {
      if (left.test(number)) add_result(*final, {pairing, number}, score);
    }
    left.reset();
  }
  std::erase_if(queue_, [](const auto& entry) { return entry.second.none(); });
}

void Finals::forget_views() {
  for (Final& final : finals_) final.view.reset();
}

const v1::Final& Finals::view_of(Final& final) {
  if (!final.view) {
    v1::Final& view = final.view.emplace();
    view.set_number(final.record.number);
    v1::Tournament& table = *view.mutable_tournament();
    *table.mutable_rules() = final.record.rules;
    table.set_state(final.over() ? v1::TOURNAMENT_STATE_FINISHED : v1::TOURNAMENT_STATE_CLOSED);
    table.set_player_count(final.scoreboard.size());
    table.set_games_played(final.scoreboard.games_played());
    table.set_games_total(final.over() ? table.games_played() : final.scoreboard.games_total());
    for (const EntryId entry : final.scoreboard.add_standings(table)) {
      const Version& version = programs_.version(final.record.versions[entry]);
      v1::TournamentStanding& line = *table.mutable_standings(view.versions_size());
      line.mutable_player()->set_name(programs_.name_of(version));
      line.mutable_player()->set_bot(true);
      line.set_present(!final.over());
      if (final.over()) line.clear_games_left();
      view.add_versions(version.record.number);
    }
  }
  return *final.view;
}

}  // namespace letterpile::server
