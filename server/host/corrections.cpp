#include "server/host/corrections.hpp"

#include <algorithm>

#include "proto/name.hpp"
#include "server/accounts/admission.hpp"
#include "server/log/log.hpp"
#include "server/parts.hpp"
#include "server/store/files/copies.hpp"
#include "server/store/store.hpp"
#include "server/store/tables/correction_tables.hpp"

namespace letterpile::server {
namespace {

Result<void> wipe_store(Store& store) {
  return store.change(forget_missing_backups)
      .and_then([&] { return store.wipe_traces(); })
      .map_error([](const Error& error) {
        return Error{fmt::format(
            "it is removed, but the store's files still hold traces of it: {}. Ask again once that is mended; the "
            "server also tries at its next start.",
            error.message)};
      });
}

}  // namespace

void Corrections::maintain(Caller caller, std::function<Result<void>(Store&)> job,
                           std::function<Handled(const Request&)> next) {
  const auto done = [this, caller, next = std::move(next)](const Result<void>& result) {
    parts_.director.resume_corrections();
    // A copy that was made before the change was saved holds what has gone.
    parts_.downloads.drop();
    if (!result) log(LogLevel::error, "correction_failed", {{"error", result.error().message}});
    parts_.jobs.resume(caller, [&](const Request& again) {
      return result ? next(again) : refuse(v1::ERROR_CODE_INTERNAL, result.error());
    });
  };
  parts_.director.pause_corrections();
  parts_.context.outbox.when_told([this, job = std::move(job), done] { parts_.context.edge.maintain(job, done); });
}

Handled Corrections::erase(const Request& request, const v1::ErasePlayer& order) {
  const std::string& name = order.name();
  if (const auto usable = check_player_name(name); !usable && parts_.context.players.find(name) == nullptr) {
    return refuse(v1::ERROR_CODE_BAD_NAME, usable.error());
  }
  if (is_house_name(name) || name_key(name).ends_with(anchor_suffix)) {
    return refuse(v1::ERROR_CODE_INVALID, "{} is a name of the server's own bots", name);
  }
  parts_.context.outbox.when_told([this, caller = request.caller, order] {
    parts_.jobs.resume(caller, [&](const Request& saved) {
      return parts_.jobs.read(
          saved,
          [key = name_key(order.name())](Archive& archive) { return has_unclaimed_entry(archive.database(), key); },
          [this, order](const Request& again, bool entered) { return erase_known(again, order, entered); });
    });
  });
  return {};
}

Handled Corrections::erase_known(const Request& request, const v1::ErasePlayer& order, bool entered) {
  Players& players = parts_.context.players;
  Player* named = players.find(order.name());
  // The entries of a name that nobody has claimed need an anonymous player too.
  if (named == nullptr && entered && !order.dry_run()) named = &players.claim(order.name(), Digest(), false);
  const std::vector<Player*> accounts = named != nullptr ? accounts_of(*named) : std::vector<Player*>();
  if (std::ranges::count(accounts, request.session.player) > 0) {
    return refuse(v1::ERROR_CODE_INVALID, "this connection has that name; say hello as the host without a name");
  }

  Erasure erasure{.keys = {name_key(order.name())}};
  v1::Erasure view;
  if (named == nullptr && entered) view.add_names(order.name());
  for (const Player* player : accounts) {
    erasure.players.push_back(player->account.id);
    view.add_names(player->name());
    view.mutable_names()->Add(player->account.old_names.begin(), player->account.old_names.end());
    if (const Author* author = parts_.ladder.programs.find_author(player->account.id)) {
      view.set_versions(view.versions() + static_cast<std::uint32_t>(author->versions.size()));
    }
  }
  for (const std::string& name : view.names()) erasure.keys.insert(name_key(name));
  if (order.dry_run()) return reply_with_copies(request, std::move(erasure), std::move(view));

  if (!accounts.empty()) {
    erase_accounts(accounts, erasure);
    view.set_anonymous_name(erasure.anonymous_name);
    log(LogLevel::info, "person_erased", {{"accounts", accounts.size()}, {"versions", view.versions()}});
  }
  maintain(request.caller, wipe_store,
           [this, erasure, view](const Request& again) { return reply_with_copies(again, erasure, view); });
  return {};
}

std::vector<Player*> Corrections::accounts_of(Player& any) const {
  Players& players = parts_.context.players;
  Programs& programs = parts_.ladder.programs;
  const Author* behind = programs.author_behind(any.account.id);
  Player& person = *players.find(owner_of(players, behind != nullptr ? *players.find(behind->id) : any).account.id);
  std::vector<Player*> accounts = further_bots(players, person);
  accounts.insert(accounts.begin(), &person);
  for (const Player* player : std::vector(accounts)) {
    if (const Author* author = programs.find_author(player->account.id))
      accounts.push_back(players.find(author->player));
  }
  return accounts;
}

void Corrections::erase_accounts(const std::vector<Player*>& accounts, Erasure& erasure) {
  Players& players = parts_.context.players;
  const auto enrolment = accounts.front()->account.enrolment;
  // First, so that no tournament starts the person's next game when a live one is called off.
  for (const Player* player : accounts) parts_.director.withdraw_everywhere(*player);
  for (Player* player : accounts) retire(*player);
  // The host may have entered a name before the person was given it.
  for (const std::string& key : erasure.keys) {
    if (!parts_.director.awaits(key)) continue;
    Player& entrant = players.claim(key, Digest(), false);
    parts_.director.withdraw_everywhere(entrant);
    retire(entrant);
  }
  if (enrolment && !enrolment->full_name.empty() && players.find(enrolment->full_name) == nullptr) {
    erasure.keys.insert(name_key(enrolment->full_name));
  }
  const auto spare = [&](const std::string& other) {
    const auto is_in_it = [&](const std::string& key) { return other.find(key) != std::string::npos; };
    if (std::ranges::any_of(erasure.keys, is_in_it)) erasure.spared_keys.insert(other);
  };
  for (const Player* other : players.all()) spare(other->key);
  for (const Player* other : players.enrolled()) spare(name_key(other->account.enrolment->full_name));
  parts_.downloads.drop();
  erasure.anonymous_name = accounts.front()->name();
  parts_.director.redact(erasure);
  parts_.context.outbox.changes().corrections.erasures.push_back(erasure);
}

void Corrections::retire(Player& player) {
  parts_.sessions.dismiss_all(player, {v1::ERROR_CODE_NOT_ADMITTED, "the host has erased this account"});
  parts_.lobby.player_banned(player);
  parts_.context.players.anonymise(player);
  while (!player.matches.empty()) parts_.referee.abort(player.matches.back().match, "the host called it off");
  if (const Author* author = parts_.ladder.programs.find_author(player.account.id))
    parts_.ladder.erase_programs(*author);
}

Handled Corrections::reply_with_copies(const Request& request, Erasure erasure, v1::Erasure view) {
  return parts_.jobs.read(
      request,
      [erasure = std::move(erasure)](Archive& archive) { return copies_with_traces(archive.database(), erasure); },
      [this, view = std::move(view)](const Request& again, const std::vector<v1::StoreCopy>& copies) {
        v1::ServerMessage reply;
        (*reply.mutable_erasure() = view).mutable_copies()->Add(copies.begin(), copies.end());
        parts_.context.outbox.reply(again.caller, std::move(reply));
        return Handled();
      });
}

Handled Corrections::delete_copies(const Request& request, const v1::DeleteCopies& order) {
  const auto remove = [paths = std::vector(order.paths().begin(), order.paths().end())](Archive& archive) -> Handled {
    if (auto known = check_copies(archive.database(), paths); !known)
      return refuse(v1::ERROR_CODE_INVALID, known.error());
    for (const std::string& path : paths) {
      if (auto deleted = delete_copy(path); !deleted) return refuse(v1::ERROR_CODE_INTERNAL, deleted.error());
    }
    return {};
  };
  return parts_.jobs.read(request, remove, [this, count = order.paths_size()](const Request& again, Handled deleted) {
    if (!deleted) return deleted;
    log(LogLevel::info, "copies_deleted", {{"count", count}});
    maintain(again.caller, wipe_store, [this](const Request& last) {
      parts_.context.outbox.reply_ok(last.caller);
      return Handled();
    });
    return Handled();
  });
}

Handled Corrections::remove_matches(const Request& request, const v1::RemoveMatches& order) {
  const Date before = order.ended_before();
  if (before == 0) return refuse(v1::ERROR_CODE_INVALID, "say before which time the matches must have ended");
  const auto answer = [this](const Request& again, const OldMatches& old) {
    v1::ServerMessage reply;
    reply.mutable_removed_matches()->set_matches(old.removable);
    reply.mutable_removed_matches()->set_kept_for_tournaments(old.kept_for_tournaments);
    parts_.context.outbox.reply(again.caller, std::move(reply));
    return Handled();
  };
  if (order.dry_run()) {
    return parts_.jobs.read(
        request, [before](Archive& archive) { return count_old_matches(archive.database(), before); }, answer);
  }
  const auto old = std::make_shared<OldMatches>();
  const auto remove = [before, old](Store& store) {
    return store
        .change([&](SQLite::Database& database) {
          *old = count_old_matches(database, before);
          delete_old_matches(database, before);
        })
        .and_then([&] {
          log(LogLevel::info, "matches_removed", {{"count", old->removable}});
          return wipe_store(store);
        });
  };
  maintain(request.caller, remove, [answer, old](const Request& again) { return answer(again, *old); });
  return {};
}

Handled Corrections::start_season(const Request& request, const v1::StartSeason& order) {
  if (auto usable = check_key(order.key()); !usable) return usable;
  Context& context = parts_.context;
  auto season = order.key().empty() ? seasons_.end() : std::ranges::find(seasons_, order.key(), &SeasonRecord::key);
  if (season == seasons_.end()) {
    for (Player* player : context.players.all()) {
      Account account = player->account;
      for (const RatingKind kind : rating_kinds) {
        Career& career = account.career(kind);
        career = career.fixed() ? Career{career.rating, career.proven} : Career();
      }
      if (account != player->account) context.players.update(*player, std::move(account));
    }
    season =
        seasons_.insert(season, {static_cast<std::uint32_t>(seasons_.size() + 2), order.key(), context.edge.date()});
    context.outbox.changes().corrections.seasons.push_back(*season);
    log(LogLevel::info, "season_started", {{"season", season->number}});
  }
  v1::ServerMessage reply;
  reply.mutable_season()->set_number(season->number);
  reply.mutable_season()->set_started_at(season->started_at);
  context.outbox.reply(request.caller, std::move(reply));
  return {};
}

}  // namespace letterpile::server
