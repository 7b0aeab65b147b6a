#include "server/host/corrections.hpp"

#include <algorithm>

#include "proto/name.hpp"
#include "server/accounts/admission.hpp"
#include "server/log/log.hpp"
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

Later<v1::Ok> Corrections::rewrite_store(Request request, std::function<void(SQLite::Database&)> change) {
  const auto rewrite = [&](Store& store) {
    return (change ? store.change(change) : Result<void>()).and_then([&] { return wipe_store(store); });
  };
  director_.pause_corrections();
  co_await context_.jobs.saved(request);
  const Result<void> rewritten = co_await context_.jobs.maintain(request, rewrite);
  director_.resume_corrections();
  // One that was made before the change was saved holds what has gone.
  backups_.drop_download();
  if (rewritten) co_return v1::Ok();
  log(LogLevel::error, "correction_failed", {{"error", rewritten.error().message}});
  co_return refuse(v1::ERROR_CODE_INTERNAL, rewritten.error());
}

Later<v1::Erasure> Corrections::erase(Request request, v1::ErasePlayer order) {
  Players& players = context_.players;
  const std::string& name = order.name();
  if (const auto usable = check_player_name(name); !usable && players.find(name) == nullptr) {
    co_return refuse(v1::ERROR_CODE_BAD_NAME, usable.error());
  }
  if (is_house_name(name) || name_key(name).ends_with(anchor_suffix)) {
    co_return refuse(v1::ERROR_CODE_INVALID, "{} is a name of the server's own bots", name);
  }
  co_await context_.jobs.saved(request);
  const bool entered = co_await context_.jobs.read(
      request, [&](Archive& archive) { return has_unclaimed_entry(archive.database(), name_key(name)); });

  Player* named = players.find(name);
  // The entries of a name that nobody has claimed need an anonymous player too.
  if (named == nullptr && entered && !order.dry_run()) named = &players.claim(name, Digest(), false);
  const std::vector<Player*> accounts = named != nullptr ? accounts_of(*named) : std::vector<Player*>();
  if (!request.session.dismissed && std::ranges::count(accounts, request.session.player) > 0) {
    co_return refuse(v1::ERROR_CODE_INVALID, "this connection has that name; say hello as the host without a name");
  }
  Erasure erasure{.keys = {name_key(name)}};
  v1::Erasure view;
  if (named == nullptr && entered) view.add_names(name);
  for (const Player* player : accounts) {
    erasure.players.push_back(player->account.id);
    view.add_names(player->name());
    view.mutable_names()->Add(player->account.old_names.begin(), player->account.old_names.end());
    if (const Author* author = ladder_.programs.find_author(player->account.id)) {
      view.set_versions(view.versions() + static_cast<std::uint32_t>(author->versions.size()));
    }
  }
  for (const std::string& each : view.names()) erasure.keys.insert(name_key(each));

  if (!order.dry_run() && !accounts.empty()) {
    erase_accounts(accounts, erasure);
    view.set_anonymous_name(erasure.anonymous_name);
    log(LogLevel::info, "person_erased", {{"accounts", accounts.size()}, {"versions", view.versions()}});
  }
  if (!order.dry_run()) co_await rewrite_store(request);

  const auto search = [&](Archive& archive) { return copies_with_traces(archive.database(), erasure); };
  const std::vector<v1::StoreCopy> copies = co_await context_.jobs.read(request, search, Queue::slow);
  for (const v1::StoreCopy& copy : copies) {
    *view.add_copies() = copy;
    if (!order.dry_run()) listed_copies_.insert(copy.path());
  }
  co_return view;
}

std::vector<Player*> Corrections::accounts_of(Player& any) const {
  Players& players = context_.players;
  const Author* behind = ladder_.programs.author_behind(any.account.id);
  Player& person = *players.find(owner_of(players, behind != nullptr ? *players.find(behind->id) : any).account.id);
  std::vector<Player*> accounts = further_bots(players, person);
  accounts.insert(accounts.begin(), &person);
  for (const Player* player : std::vector(accounts)) {
    if (const Author* author = ladder_.programs.find_author(player->account.id))
      accounts.push_back(players.find(author->player));
  }
  return accounts;
}

void Corrections::erase_accounts(std::vector<Player*> accounts, Erasure& erasure) {
  Players& players = context_.players;
  const auto enrolment = accounts.front()->account.enrolment;
  for (Player* player : accounts) players.anonymise(*player);
  // The host may have entered a name before the person was given it.
  for (const std::string& key : erasure.keys) {
    if (director_.awaits(key)) players.anonymise(*accounts.emplace_back(&players.claim(key, Digest(), false)));
  }
  players.remove(accounts);

  if (enrolment && !enrolment->full_name.empty() && players.find(enrolment->full_name) == nullptr) {
    erasure.keys.insert(name_key(enrolment->full_name));
  }
  const auto spare = [&](const std::string& other) {
    const auto is_in_it = [&](const std::string& key) { return other.find(key) != std::string::npos; };
    if (std::ranges::any_of(erasure.keys, is_in_it)) erasure.spared_keys.insert(other);
  };
  for (const Player* other : players.all()) spare(other->key);
  for (const Player* other : players.enrolled()) spare(name_key(other->account.enrolment->full_name));
  backups_.drop_download();
  erasure.anonymous_name = accounts.front()->name();
  director_.redact(erasure);
  context_.outbox.changes().corrections.erasures.push_back(erasure);
}

Later<v1::Ok> Corrections::delete_copies(Request request, v1::DeleteCopies order) {
  const std::vector<std::string> paths(order.paths().begin(), order.paths().end());
  const std::set<std::string> listed = listed_copies_;
  const auto remove = [&](Archive& archive) -> Refusable<v1::Ok> {
    if (auto fit = check_copies(archive.database(), paths, listed); !fit)
      return refuse(v1::ERROR_CODE_INVALID, fit.error());
    for (const std::string& path : paths) {
      if (auto deleted = delete_copy(path); !deleted) return refuse(v1::ERROR_CODE_INTERNAL, deleted.error());
    }
    return v1::Ok();
  };
  co_await context_.jobs.read(request, remove, Queue::slow);
  for (const std::string& path : paths) listed_copies_.erase(path);
  log(LogLevel::info, "copies_deleted", {{"count", paths.size()}});
  co_return co_await rewrite_store(request);
}

Later<v1::RemovedMatches> Corrections::remove_matches(Request request, v1::RemoveMatches order) {
  const Date before = order.ended_before();
  if (before == 0) co_return refuse(v1::ERROR_CODE_INVALID, "say before which time the matches must have ended");
  OldMatches old;
  const auto count = [&](Archive& archive) { return count_old_matches(archive.database(), before); };
  const std::function<void(SQLite::Database&)> remove = [&](SQLite::Database& database) {
    old = count_old_matches(database, before);
    delete_old_matches(database, before);
  };
  if (order.dry_run()) {
    old = co_await context_.jobs.read(request, count, Queue::slow);
  } else {
    co_await rewrite_store(request, remove);
    log(LogLevel::info, "matches_removed", {{"count", old.removable}});
  }
  v1::RemovedMatches removed;
  removed.set_matches(old.removable);
  removed.set_kept_for_tournaments(old.kept_for_tournaments);
  co_return removed;
}

Later<v1::RemovedVersions> Corrections::remove_versions(Request request, v1::RemoveVersions order) {
  if (order.submitted_before() == 0) {
    co_return refuse(v1::ERROR_CODE_INVALID, "say before which time the versions must have been handed in");
  }
  const std::vector<VersionId> unneeded = ladder_.unneeded_versions(order.submitted_before());
  v1::RemovedVersions removed;
  removed.set_versions(static_cast<std::uint32_t>(unneeded.size()));
  if (order.dry_run()) co_return removed;
  for (const VersionId id : unneeded) ladder_.programs.remove_files(ladder_.programs.version(id));
  log(LogLevel::info, "versions_removed", {{"count", unneeded.size()}});
  co_await rewrite_store(request);
  co_return removed;
}

Refusable<v1::Season> Corrections::start_season(const Request& /*request*/, const v1::StartSeason& order) {
  if (auto usable = check_key(order.key()); !usable) return refuse(usable.error());
  auto season = order.key().empty() ? seasons_.end() : std::ranges::find(seasons_, order.key(), &SeasonRecord::key);
  if (season == seasons_.end()) {
    for (Player* player : context_.players.all()) {
      Account account = player->account;
      for (const RatingKind kind : rating_kinds) {
        Career& career = account.career(kind);
        career = career.fixed() ? Career{career.rating, career.proven} : Career();
      }
      if (account != player->account) context_.players.update(*player, std::move(account));
    }
    season =
        seasons_.insert(season, {static_cast<std::uint32_t>(seasons_.size() + 2), order.key(), context_.edge.date()});
    context_.outbox.changes().corrections.seasons.push_back(*season);
    log(LogLevel::info, "season_started", {{"season", season->number}});
  }
  v1::Season view;
  view.set_number(season->number);
  view.set_started_at(season->started_at);
  return view;
}

}  // namespace letterpile::server
