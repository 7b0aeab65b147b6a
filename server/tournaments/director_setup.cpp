// Creating, changing and deleting a tournament.
#include <algorithm>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"
#include "server/store/tables/ladder_tables.hpp"
#include "server/tournaments/director.hpp"
#include "server/tournaments/formats.hpp"
#include "server/tournaments/tournament_views.hpp"

namespace letterpile::server {

Refusable<v1::TournamentRules> Director::check_rules(v1::TournamentRules rules) const {
  rules.DiscardUnknownFields();
  rules.clear_final_number();
  rules.clear_pairs_decide();
  if (clip(rules.title(), longest_title) != rules.title()) {
    return refuse(v1::ERROR_CODE_INVALID, "a title is one line of at most {} printable characters", longest_title);
  }
  if (auto fits = complete_format(rules); !fits) return refuse(fits.error());
  if (rules.until() != 0 && rules.until() <= context_.edge.date()) {
    return refuse(v1::ERROR_CODE_INVALID, "the tournament's last date has passed already, by the server's clock");
  }
  if (Millis(rules.move_allowance_ms()) > longest_move_allowance) {
    return refuse(v1::ERROR_CODE_INVALID, "a move's allowance is at most {} s", format_seconds(longest_move_allowance));
  }
  if (rules.has_first_move_ms() && (rules.first_move_ms() == 0 || Millis(rules.first_move_ms()) > longest_first_move)) {
    return refuse(v1::ERROR_CODE_INVALID, "a first move's time is from 0.001 to {} s",
                  format_seconds(longest_first_move));
  }
  const auto control = rules.has_time_control() ? from_proto(rules.time_control()) : context_.options.time_control;
  if (!control) return refuse(v1::ERROR_CODE_INVALID, control.error());
  const auto order = dealing_.check(rules.deal());
  if (!order) return refuse(order.error());

  *rules.mutable_time_control() = to_proto(*control);
  if (!rules.has_move_allowance_ms()) rules.set_move_allowance_ms(to_ms(context_.limits().move_allowance));
  if (!rules.has_first_move_ms()) rules.set_first_move_ms(to_ms(context_.limits().first_move_time));
  if (!order->impartial() || options_.deals || rules.same_deals()) rules.set_unrated(true);
  // Like a seed of the host's, it is stored and never shown.
  if (rules.same_deals() && !rules.deal().has_seed()) rules.mutable_deal()->set_seed(context_.deal_seed());
  return rules;
}

Handled Director::check_size(const v1::TournamentRules& rules, size_t players) {
  if (players > most_tournament_players) {
    return refuse(v1::ERROR_CODE_LIMIT, "a tournament has at most {} players", most_tournament_players);
  }
  if (2 * schedule_for({{.rules = rules}})->pairs_in_all(static_cast<EntryId>(players)) > most_tournament_games) {
    return refuse(v1::ERROR_CODE_LIMIT, "{} players would have more than {} games to play", players,
                  most_tournament_games);
  }
  return {};
}

Refusable<std::vector<std::string>> Director::check_players(const v1::TournamentRules& rules, const Names& listed,
                                                            const Names& house_bots) const {
  std::vector<std::string> names;
  std::set<std::string> keys;
  const auto add = [&](const std::string& given, bool may_repeat) -> Handled {
    const auto name = check_name(given);
    if (!name) return refuse(v1::ERROR_CODE_BAD_NAME, name.error());
    const Player* player = context_.players.find(*name);
    if (player == nullptr && is_house_name(*name)) return refuse(context_.players.require(*name).error());
    if (player != nullptr && player->account.banned) return refuse(v1::ERROR_CODE_INVALID, "{} is banned", *name);
    if (auto admitted = check_admitted(context_, *name); !admitted) return refuse(admitted.error());
    if (!keys.insert(player != nullptr ? player->key : name_key(*name)).second) {
      return may_repeat ? Handled() : refuse(v1::ERROR_CODE_INVALID, "{} is listed twice", *name);
    }
    names.push_back(player != nullptr ? player->name() : *name);
    return check_size(rules, names.size());
  };
  const bool has_champion = !rules.champion().empty();
  if (const auto added = has_champion ? add(rules.champion(), false) : Handled(); !added) return refuse(added.error());
  for (const std::string& name : listed) {
    const bool is_champion = has_champion && name_key(name) == name_key(rules.champion());
    if (const auto added = add(name, is_champion); !added) return refuse(added.error());
  }
  for (const std::string& name : house_bots) {
    if (!is_house_name(name)) return refuse(v1::ERROR_CODE_INVALID, "{} is not a house bot", quote(name));
    if (const auto added = add(name, true); !added) return refuse(added.error());
  }
  if (!listed.empty() && names.size() < 2) {
    return refuse(v1::ERROR_CODE_INVALID, "a list of players needs at least two names");
  }
  return names;
}

Later<SharedDeal> Director::try_deal(const Request& request, const v1::TournamentRules& rules) {
  // The dealer's refusal may advise a random deal, so that is tried too, and where it fails its refusal is the one to
  // give.
  v1::TournamentRules advised = rules;
  if (rules.deal().kind() != v1::DEAL_KIND_CONTEST) advised.mutable_deal()->set_kind(v1::DEAL_KIND_RANDOM);
  return context_.jobs.compute(request, Queue::slow, Millis(0), [job = deal_job(rules), advice = deal_job(advised)] {
    return job().map_error([&](const Error& error) {
      const Result<SharedDeal> instead = advice();
      return Refusal{v1::ERROR_CODE_BAD_DEAL, instead ? error.message : instead.error().message};
    });
  });
}

TournamentId Director::created_by(const std::string& key) const {
  if (key.empty()) return 0;
  for (const auto& [id, running] : running_) {
    if (running.tournament.record().key == key) return id;
  }
  for (const auto& [id, record] : finished_) {
    if (record.key == key) return id;
  }
  return 0;
}

Later<v1::Tournament> Director::create(Request request, v1::CreateTournament order) {
  if (auto usable = check_key(order.key()); !usable) co_return refuse(usable.error());
  const auto rules = check_rules(order.rules());
  if (rules && created_by(order.key()) == 0) co_await try_deal(request, *rules);
  if (const TournamentId id = created_by(order.key())) co_return co_await show_standings(request, id);
  if (!rules) co_return refuse(rules.error());
  auto names = check_players(*rules, order.players(), order.house_bots());
  if (!names) co_return refuse(names.error());
  const TournamentStage stage = order.players().empty() ? TournamentStage::open : TournamentStage::closed;
  Running& running = open({.id = ++last_, .key = order.key(), .rules = *rules, .stage = stage}, std::move(*names));
  log(LogLevel::info, "tournament_created", {{"tournament", last_}, {"title", running.rules().title()}});
  const v1::Tournament created = tournament_view(running);
  advance(running);
  co_return created;
}

TournamentId Director::open_final(const v1::TournamentRules& rules, std::vector<std::string> players) {
  advance(open({.id = ++last_, .rules = rules, .stage = TournamentStage::closed, .started_at = context_.edge.date()},
               std::move(players)));
  return last_;
}

Running& Director::open(TournamentRecord record, std::vector<std::string> names) {
  if (record.rules.title().empty()) record.rules.set_title(fmt::format("Tournament {}", record.id));
  record.seen_at = context_.edge.date();
  record.rules.clear_champion();  // It is entry 0.
  context_.outbox.changes().tournaments.tournaments.push_back(record);

  Running& running = load({std::move(record)});
  for (std::string& name : names) {
    const Player* player = context_.players.find(name);
    running.enter(std::move(name), player != nullptr ? player->account.id : 0);
  }
  running.tournament.leave_out(options_.played);
  call_house_bots(running);
  return running;
}

Refusable<Running*> Director::require_unstarted(TournamentId id) {
  Running* running = find(id);
  if (running != nullptr && running->unstarted()) return running;
  if (running == nullptr && !finished_.contains(id)) return not_found(id);
  return refuse(v1::ERROR_CODE_FORBIDDEN, "tournament {} has started, so its rules and players can no longer change",
                id);
}

Later<v1::Tournament> Director::edit(Request request, v1::EditTournament order) {
  const auto running = require_unstarted(order.tournament_id());
  if (!running) co_return refuse(running.error());
  v1::TournamentRules asked = order.rules();
  const v1::TournamentRules& before = (*running)->rules();
  if (before.deal().has_seed() && !asked.deal().has_seed() && (asked.same_deals() || !before.same_deals())) {
    asked.mutable_deal()->set_seed(before.deal().seed());
  }
  const auto rules = check_rules(std::move(asked));
  if (!rules) co_return refuse(rules.error());
  co_await try_deal(request, *rules);
  co_return replace(order, *rules);
}

Refusable<v1::Tournament> Director::replace(const v1::EditTournament& order, const v1::TournamentRules& rules) {
  const TournamentId id = order.tournament_id();
  if (const auto unstarted = require_unstarted(id); !unstarted) return refuse(unstarted.error());
  auto names = check_players(rules, order.players(), order.house_bots());
  if (!names) return refuse(names.error());
  Running& before = *find(id);
  const auto name_of = [&](EntryId entry) {
    return entrant_view(context_.players, before.tournament.entry(entry).who).name();
  };
  const bool opens = order.open_entries() && before.tournament.record().stage == TournamentStage::closed;
  for (EntryId entry = 0; entry < before.size() && order.players().empty(); ++entry) {
    if (opens && !before.tournament.entry(entry).came) continue;
    const std::string name = name_of(entry);
    if (is_house_name(name) || (!rules.champion().empty() && name_key(name) == name_key(names->front()))) continue;
    names->push_back(name);
  }
  if (auto fits = check_size(rules, names->size()); !fits) return refuse(fits.error());

  const auto kept = running_.extract(id);  // `before` stays good.
  TournamentRecord record = before.tournament.record();
  record.rules = rules;
  record.rounds_over = false;
  if (opens) record.stage = TournamentStage::open;
  if (!order.players().empty()) record.stage = TournamentStage::closed;
  std::set<EntryId> staying;
  for (const std::string& name : *names) staying.insert(before.find(name).value_or(before.size()));
  std::vector<ConnectionId> struck_off;
  for (EntryId entry = 0; entry < before.size(); ++entry) {
    if (staying.contains(entry) || !before.present(entry)) continue;
    before.tournament.withdraw(entry);
    struck_off.push_back(before.attendees[entry].connection);
  }
  before.changes().remove(id);
  context_.outbox.send(struck_off, tournament_view(before));

  Running& running = open(std::move(record), std::move(*names));
  for (const EntryId entry : staying) {
    if (entry == before.size()) continue;
    const EntryId now = *running.find(name_of(entry));
    const Attendee& attendee = before.attendees[entry];
    if (before.tournament.entry(entry).withdrawn) running.tournament.withdraw(now);
    running.tournament.set_disqualified(now, before.tournament.entry(entry).disqualified);
    if (before.tournament.entry(entry).came) running.tournament.arrive(now, attendee.at_once);
    if (before.present(entry)) attend(running, now, *attendee.player, attendee.at_once, attendee.countdown);
  }
  log(LogLevel::info, "tournament_edited", {{"tournament", id}});
  v1::Tournament edited = tournament_view(running);
  advance(running);
  return edited;
}

Later<v1::Ok> Director::remove(Request request, v1::DeleteTournament order) {
  const TournamentId id = order.tournament_id();
  if (id == 0 || id > last_) co_return not_found(id);
  co_await context_.jobs.saved(request);
  const bool is_final = co_await context_.jobs.read(request, [&](Archive& archive) { return has_final(archive, id); });
  if (is_final)
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "tournament {} is a final of the ladder, and those stay", id);
  ++revision_;
  finished_.erase(id);
  if (auto gone = running_.extract(id)) {
    Running& running = gone.mapped();
    for (const auto& [match, pair] : running.tournament.live())
      referee_.abort(match, "the host deleted its tournament");
    dismiss(running);
  }
  context_.outbox.changes().tournaments.remove(id);
  log(LogLevel::info, "tournament_deleted", {{"tournament", id}});
  co_return v1::Ok();
}

}  // namespace letterpile::server
