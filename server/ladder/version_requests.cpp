// The questions about versions and their games, and who may see what of them.
#include <algorithm>

#include "proto/convert.hpp"
#include "server/ladder/game_log.hpp"
#include "server/ladder/standings.hpp"
#include "server/ladder/submissions.hpp"
#include "server/matches/views.hpp"
#include "server/model/damage.hpp"
#include "server/store/tables/ladder_tables.hpp"

namespace letterpile::server {
namespace {

bool may_see_inside(const Session& session, PlayerId author) {
  return session.host || (session.player != nullptr && session.player->account.id == author);
}

v1::VersionState state_view(const Version& version) {
  if (version.record.state == VersionRecord::State::rejected) return v1::VERSION_STATE_REJECTED;
  if (version.accepted()) return v1::VERSION_STATE_ACCEPTED;
  return version.building ? v1::VERSION_STATE_BUILDING : v1::VERSION_STATE_WAITING;
}

}  // namespace

Refusable<Player*> Submissions::require_player(const Request& request, const std::string& name) const {
  if (!name.empty()) return context_.players.require(name);
  if (request.session.player != nullptr) return request.session.player;
  return refuse(v1::ERROR_CODE_INVALID, "name an author, or say hello with a name");
}

Refusable<Player*> Submissions::require_owner(const Request& request, const std::string& name) const {
  auto player = require_player(request, name);
  if (!player || may_see_inside(request.session, (*player)->account.id)) return player;
  return refuse(v1::ERROR_CODE_FORBIDDEN, "only {} and the host may do that", (*player)->name());
}

Refusable<Version*> Submissions::require_version(const Player& owner, std::uint32_t number) const {
  const Author* author = programs_.find_author(owner.account.id);
  if (author == nullptr || number == 0 || number > author->versions.size()) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "{} has no version {}", owner.name(), number);
  }
  return &programs_.version(author->versions[number - 1]);
}

v1::Version Submissions::view(const Version& version) const {
  const VersionRecord& record = version.record;
  const Author& author = *programs_.find_author(record.author);
  v1::Version view;
  view.set_author(programs_.name_of(version));
  view.set_number(record.number);
  view.set_state(state_view(version));
  view.set_language(record.language);
  view.set_submitted_at(record.submitted.date);
  view.set_current(programs_.current(author) == record.id);
  view.set_frozen(programs_.frozen(author) == record.id);
  view.set_trouble(workers_.trouble_of(version));
  view.set_removed(version.removed());
  if (!version.accepted()) return view;
  *view.mutable_rating() = rating_view(version.strength);
  *view.mutable_games() = version.games;
  if (record.previous == 0) return view;
  view.set_previous(programs_.version(record.previous).record.number);
  *view.mutable_against_previous() = programs_.games_between(record.id, record.previous);
  return view;
}

v1::Versions Submissions::versions_of(const Author* author) const {
  v1::Versions list;
  const size_t count = author != nullptr ? author->versions.size() : 0;
  for (size_t back = 1; back <= std::min(count, versions_in_a_list); ++back) {
    *list.add_versions() = view(programs_.version(author->versions[count - back]));
  }
  return list;
}

Later<v1::Version> Submissions::show(Request request, v1::GetVersion query) {
  const auto version = require_owner(request, query.author()).and_then([&](const Player* owner) {
    return require_version(*owner, query.number());
  });
  if (!version) co_return refuse(version.error());
  const VersionId id = (*version)->record.id;
  while (query.wait() && builds_.contains(id) && (!query.until_trouble() || workers_.trouble_of(**version).empty())) {
    auto& waiting = builds_.at(id).waiting;
    waiting.remove_if([](const auto& one) { return one.first.abandoned(); });
    if (waiting.size() >= waits_for_a_build) {
      co_return refuse(v1::ERROR_CODE_LIMIT, "{} requests already wait for this version", waiting.size());
    }
    Later<> built = waiting.emplace_back(request, Later<>()).second;
    co_await std::move(built);
  }
  if (query.with_bundle() && (*version)->removed()) {
    co_return refuse(v1::ERROR_CODE_NOT_FOUND, "the host has removed the files of version {}", query.number());
  }
  v1::Version whole = view(**version);
  const std::string& failed_build = (*version)->failures.build_log;
  const std::string later_words = failed_build.empty() ? "" : "It no longer builds:\n" + failed_build;
  whole.set_hash((*version)->record.hash);
  co_await context_.jobs.saved(request);
  co_return co_await context_.jobs.read(request, [&](Archive& archive) {
    whole.set_log(read_build_log(archive, id) + later_words);
    if (query.with_bundle() &&
        !whole.mutable_bundle()->ParseFromString(read_bundle(archive, whole.hash()).value_or("?"))) {
      throw Damage(fmt::format("the bundle {} is damaged", whole.hash()));
    }
    return std::move(whole);
  });
}

Refusable<v1::Versions> Submissions::list(const Request& request, const v1::ListVersions& query) {
  return require_player(request, query.author()).map([&](const Player* owner) {
    return versions_of(programs_.find_author(owner->account.id));
  });
}

Later<v1::VersionGames> Submissions::list_games(Request request, v1::ListVersionGames query) {
  const auto version = require_player(request, query.author()).and_then([&](const Player* owner) {
    return require_version(*owner, query.number());
  });
  if (!version) co_return refuse(version.error());
  // The opponents are ids here, which only the I/O thread can turn into numbers.
  const auto fetch = [id = (*version)->record.id, offset = query.offset()](Archive& archive) {
    v1::VersionGames page;
    std::vector<HostedGameRecord> games = read_version_games(archive, id, offset, matches_in_a_page + 1);
    if (games.size() > matches_in_a_page) {
      games.pop_back();
      page.set_next_offset(offset + matches_in_a_page);
    }
    for (const HostedGameRecord& game : games) {
      for (const Summary& summary : archive.history({.before = game.match + 1, .limit = 1})) {
        v1::VersionGame& line = *page.add_games();
        *line.mutable_match() = summary_view(summary.record, summary.letters);
        line.set_seat(to_proto(game.seat));
        line.set_opponent_version(game.opponent);
        line.set_purpose(game.purpose);
        if (game.pair == 0) continue;
        line.mutable_pair()->set_first_match_id(game.pair);
        line.mutable_pair()->set_points(game.half_points / 2.0);
        line.mutable_pair()->set_margin(game.pair_margin);
      }
    }
    return page;
  };
  v1::VersionGames page = co_await context_.jobs.read(request, fetch);
  for (v1::VersionGame& line : *page.mutable_games()) {
    const Version* opponent = programs_.find_version(line.opponent_version());
    line.set_opponent_version(opponent != nullptr ? opponent->record.number : 0);
  }
  co_return page;
}

Later<v1::GameLog> Submissions::show_log(Request request, v1::GetGameLog query) {
  const MatchId id = query.match_id();
  const std::vector<HostedGameRecord> games =
      co_await context_.jobs.read(request, [&](Archive& archive) { return read_hosted_games(archive, id); });
  if (games.empty()) co_return refuse(v1::ERROR_CODE_NOT_FOUND, "no hosted program has finished a match {}", id);
  v1::GameLog log;
  bool sees_any = false;
  for (const HostedGameRecord& game : games) {
    const Version* version = programs_.find_version(game.version);
    if (version == nullptr) continue;
    game.seat == Seat::first ? log.set_first_version(version->record.number)
                             : log.set_second_version(version->record.number);
    if (!may_see_inside(request.session, version->record.author)) continue;
    sees_any = true;
    add_turns(log, game);
  }
  if (!sees_any)
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "only a program's author and the host may see what it wrote");
  co_return log;
}

}  // namespace letterpile::server
