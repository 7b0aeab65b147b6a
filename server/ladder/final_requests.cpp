// Starting, stopping and showing a final.
#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/ladder/finals.hpp"
#include "server/log/log.hpp"
#include "server/store/tables/ladder_tables.hpp"
#include "server/tournaments/formats.hpp"

namespace letterpile::server {
namespace {

v1::GetFinal query_for(std::uint32_t number) {
  v1::GetFinal query;
  query.set_number(number);
  return query;
}

}  // namespace

std::uint32_t usual_final_rounds(std::uint32_t entries) {
  return std::min(std::max<std::uint32_t>((entries - 1) / 6, std::bit_width(entries) + 1), most_swiss_rounds);
}

Refusable<const FinalRecord*> Finals::require_final(std::uint32_t number) const {
  if (finals_.empty()) return refuse(v1::ERROR_CODE_NOT_FOUND, "no final has been started");
  if (number > finals_.size()) return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no final {}", number);
  return number == 0 ? &finals_.back() : &finals_[number - 1];
}

Refusable<std::vector<VersionId>> Finals::entries_for(const v1::StartFinal& order) {
  if (!programs_.is_frozen() && !order.dry_run())
    return refuse(v1::ERROR_CODE_INVALID, "the entries are not frozen yet");
  std::vector<VersionId> entries;
  for (const auto& [id, author] : programs_.authors()) {
    const VersionId entry = programs_.is_frozen() ? programs_.frozen_or_waiting(author) : programs_.current(author);
    if (entry == 0) continue;
    if (const Version& version = programs_.version(entry); version.waiting() && !order.dry_run()) {
      const std::string trouble = workers_.trouble_of(version);
      return refuse(
          v1::ERROR_CODE_INVALID, "{0} handed in version {1} in time, and it {2}; to start without {0}, withdraw them",
          programs_.name_of(version), version.record.number, trouble.empty() ? "still waits for its build" : trouble);
    }
    entries.push_back(entry);
  }
  if (entries.size() >= 2) return entries;
  return refuse(v1::ERROR_CODE_INVALID, "a final needs two frozen versions, not {}", entries.size());
}

Refusable<v1::TournamentRules> Finals::rules_for(const v1::StartFinal& order, size_t entries) const {
  const bool swiss = order.format() == v1::TOURNAMENT_FORMAT_SWISS;
  if (!swiss && order.format() != v1::TOURNAMENT_FORMAT_UNSPECIFIED &&
      order.format() != v1::TOURNAMENT_FORMAT_ROUND_ROBIN) {
    return refuse(v1::ERROR_CODE_INVALID, "a final is a round robin or a Swiss");
  }
  if (order.pairs() > most_final_pairs) {
    return refuse(v1::ERROR_CODE_INVALID, "a final has at most {} pairs", most_final_pairs);
  }
  const auto count = static_cast<std::uint32_t>(entries);
  const LadderOptions& options = *context_.options.ladder;
  v1::TournamentRules rules;
  rules.set_final_number(static_cast<std::uint32_t>(finals_.size() + 1));
  rules.set_title(fmt::format("final {}", rules.final_number()));
  rules.set_format(order.format());
  rules.set_pairs(order.pairs() == 0 ? default_final_pairs : order.pairs());
  rules.set_rounds(swiss && order.rounds() == 0 ? usual_final_rounds(count) : order.rounds());
  rules.set_pairs_decide(true);
  rules.set_unrated(true);
  *rules.mutable_deal() = contest_spec(options.letters);
  *rules.mutable_time_control() = to_proto(options.clock);
  return complete_format(rules).and_then([&] { return Director::check_size(rules, entries); }).map([&] {
    // Nobody meets an opponent twice, and of an odd number each sits out once.
    rules.set_rounds(std::min(rules.rounds(), count - 1 + count % 2));
    return rules;
  });
}

Later<v1::Final> Finals::start(const Request& request, const v1::StartFinal& order) {
  if (auto usable = check_key(order.key()); !usable) return refuse(usable.error());
  if (const auto same = std::ranges::find(finals_, order.key(), &FinalRecord::key);
      !order.key().empty() && same != finals_.end()) {
    return show(request, query_for(same->number));
  }
  for (const FinalRecord& earlier : finals_) {
    if (!order.dry_run() && director_.find_playing(earlier.tournament) != nullptr) {
      return refuse(v1::ERROR_CODE_INVALID, "final {} is still being played; wait for it, or stop it", earlier.number);
    }
  }
  const auto entries = entries_for(order);
  const auto rules = entries.and_then([&](const auto& versions) { return rules_for(order, versions.size()); });
  if (!rules) return refuse(rules.error());

  const auto count = static_cast<std::uint32_t>(entries->size());
  if (order.dry_run()) {
    v1::Final view;
    v1::Tournament& table = *view.mutable_tournament();
    *table.mutable_rules() = *rules;
    table.set_player_count(count);
    table.set_games_total(static_cast<std::uint32_t>(games_planned(*rules, count)));
    std::vector<std::pair<VersionId, std::uint32_t>> games;
    games.reserve(count);
    for (const VersionId id : *entries) games.emplace_back(id, 2 * table.games_total() / count);
    estimate(games, view);
    for (std::string& warning : warnings_for(*entries)) view.add_warnings(std::move(warning));
    return view;
  }

  FinalRecord& final = finals_.emplace_back(
      FinalRecord{.number = rules->final_number(), .key = order.key(), .rules = *rules, .versions = *entries});
  while (final.seeds.size() < final.deal_count()) {
    const SeededDeal deal = SeededDeal::fresh(context_.options.ladder->letters);
    final.seeds.push_back(deal.seed);
    final.slope = deal.slope;
  }
  std::vector<std::string> players;
  for (const VersionId id : final.versions) {
    workers_.try_afresh(programs_.version(id));
    players.push_back(programs_.player_of(programs_.version(id)).name());
  }
  final.tournament = director_.open_final(*rules, std::move(players));
  context_.outbox.changes().ladder.finals.push_back(final);
  log(LogLevel::info, "final_started", {{"final", final.number}, {"entries", count}});
  workers_.dispatch();
  return show(request, query_for(final.number));
}

Later<v1::Final> Finals::stop(const Request& request, const v1::StopFinal& /*order*/) {
  for (const FinalRecord& final : finals_) {
    if (Running* running = director_.find_playing(final.tournament)) {
      running->stop();
      running->advance();
    }
  }
  workers_.dispatch();
  return show(request, {});
}

void Finals::estimate(const std::vector<std::pair<VersionId, std::uint32_t>>& games, v1::Final& view) {
  const v1::TournamentRules& rules = view.tournament().rules();
  // For a version that has not been timed: its whole clock, twice.
  const Millis longest(2 * rules.time_control().base_ms() +
                       rules.deal().letters() * rules.time_control().increment_ms());
  Millis total{0};
  for (const auto& [id, count] : games) {
    const Millis time = programs_.version(id).pair_time;
    total += (time != Millis(0) ? time : longest) * count / 2;
  }
  const auto seconds = static_cast<std::uint32_t>(std::chrono::ceil<std::chrono::seconds>(total).count());
  view.set_slot_seconds_left(seconds);
  if (const std::uint32_t slots = workers_.slots(); slots > 0) view.set_seconds_left((seconds + slots - 1) / slots);
}

Later<v1::Final> Finals::show(Request request, v1::GetFinal query) {
  const auto found = require_final(query.number());
  if (!found) co_return refuse(found.error());
  const FinalRecord& final = **found;
  v1::Final view;
  view.set_number(final.number);
  v1::Tournament& table = *view.mutable_tournament();
  table = co_await director_.show_standings(request, final.tournament);

  std::map<std::string, VersionId> by_player;
  for (const VersionId id : final.versions) by_player[programs_.player_of(programs_.version(id)).name()] = id;
  std::vector<std::pair<VersionId, std::uint32_t>> games_left;
  for (v1::TournamentStanding& line : *table.mutable_standings()) {
    // A player who is being renamed just now keeps the name that the store has.
    const auto entry = by_player.find(line.player().name());
    view.add_versions(entry != by_player.end() ? programs_.version(entry->second).record.number : 0);
    if (entry == by_player.end()) continue;
    const Version& version = programs_.version(entry->second);
    line.mutable_player()->set_name(programs_.name_of(version));
    games_left.emplace_back(entry->second, line.games_left());
    if (line.forfeits() > 0 && workers_.is_broken(version)) {
      view.add_warnings(fmt::format("the program of {} no longer builds, and forfeits; the log of its build says why",
                                    line.player().name()));
    }
  }
  if (const Running* running = director_.find_playing(final.tournament)) {
    estimate(games_left, view);
    for (std::string& warning : warnings_for(still_playing(final, *running))) view.add_warnings(std::move(warning));
  }
  co_return view;
}

Later<v1::Final> Finals::replay_forfeits(Request request, v1::ReplayForfeits order) {
  const auto found = require_final(order.number());
  if (!found) co_return refuse(found.error());
  const FinalRecord& final = **found;
  const auto author = context_.players.require(order.author());
  if (!author) co_return refuse(author.error());
  const auto entry = std::ranges::find(final.versions, (*author)->account.id,
                                       [this](VersionId id) { return programs_.version(id).record.author; });
  if (entry == final.versions.end()) {
    co_return refuse(v1::ERROR_CODE_NOT_FOUND, "{} does not play in final {}", (*author)->name(), final.number);
  }
  const VersionId version = *entry;
  const TournamentId tournament = final.tournament;
  workers_.try_afresh(programs_.version(version));
  co_await context_.jobs.saved(request);
  const std::vector<HostedGameRecord> forfeited = co_await context_.jobs.read(request, [&](Archive& archive) {
    return read_lost_pairs(archive, tournament, version, std::string(no_longer_builds));
  });
  if (forfeited.empty()) {
    co_return refuse(v1::ERROR_CODE_NOT_FOUND, "{} has no forfeit for a failed build left in final {}",
                     (*author)->name(), final.number);
  }
  const v1::Tournament table = co_await director_.show_standings(request, tournament);
  v1::AnnulMatch annulment;
  for (const HostedGameRecord& game : forfeited) {
    // Against someone who is out by now, the pair only stops counting.
    const std::string& opponent = programs_.player_of(programs_.version(game.opponent)).name();
    annulment.set_replay(std::ranges::none_of(table.standings(), [&](const v1::TournamentStanding& line) {
      return line.player().name() == opponent && (line.withdrawn() || line.disqualified());
    }));
    annulment.set_match_id(game.match);
    co_await director_.annul(request, annulment);
  }
  const v1::GetFinal query = query_for(final.number);
  co_return co_await show(request, query);
}

}  // namespace letterpile::server
