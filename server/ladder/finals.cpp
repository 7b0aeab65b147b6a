#include "server/ladder/finals.hpp"

#include <algorithm>

#include "proto/convert.hpp"

namespace letterpile::server {

Finals::Finals(Context& context, Programs& programs, LadderDeals& deals, Workers& workers, PairGames& pairs,
               Director& director, SavedLadder& saved)
    : context_(context),
      programs_(programs),
      deals_(deals),
      workers_(workers),
      pairs_(pairs),
      director_(director),
      finals_(saved.finals.begin(), saved.finals.end()) {}

void Finals::claim(std::vector<Claim>& claims) {
  for (const FinalRecord& final : finals_) {
    const Running* running = director_.find_playing(final.tournament);
    for (EntryId entry = 0; running != nullptr && entry < running->size(); ++entry) {
      if (running->tournament.scoreboard().games_left(entry) == 0) continue;
      claims.push_back({programs_.person_of(programs_.version(final.versions[entry])), advance_for_a_final,
                        [this, &final, entry](Worker& worker) { return take_pair(final, entry, worker); }});
    }
  }
}

bool Finals::take_pair(const FinalRecord& final, EntryId entry, Worker& worker) {
  const auto can_play = [&](const Version& version) {
    return workers_.can_take(worker, version) && !workers_.is_broken(version);
  };
  const Version& seeker = programs_.version(final.versions[entry]);
  if (!can_play(seeker)) return false;
  Running& running = *director_.find_playing(final.tournament);
  const Tournament::Pair* pair = running.tournament.take(entry, [&](EntryId opponent) {
    const Version& version = programs_.version(final.versions[opponent]);
    return can_play(version) && workers_.may_oppose(version, programs_.person_of(seeker));
  });
  if (pair == nullptr) return false;
  const auto done = [this, &final, id = pair->id](std::span<const MatchRecord> games) {
    take_result(final, id, games);
  };
  const auto wanted = [this, &final, id = pair->id] { return find_active(final, id) != nullptr; };
  workers_.assign(worker, pairs_.task(order_of(final, running, *pair), done, wanted));
  return true;
}

PairOrder Finals::order_of(const FinalRecord& final, const Running& running, const Tournament::Pair& pair) {
  const std::uint32_t earlier_rounds = std::max(running.tournament.schedule().round(), 1U) - 1;
  return {{final.versions[pair.id.pairing.earlier], final.versions[pair.id.pairing.later]},
          pair.deal ? LadderDeal(pair.deal) : final.deal(earlier_rounds * final.rules.pairs() + pair.id.number),
          from_proto(final.rules.time_control()).value(),
          final.tournament};
}

Tournament::Pair* Finals::find_active(const FinalRecord& final, const PairId& id) {
  Running* running = director_.find_playing(final.tournament);
  Tournament::Pair* pair = running != nullptr ? running->tournament.find(id) : nullptr;
  return pair != nullptr && pair->active ? pair : nullptr;
}

void Finals::take_result(const FinalRecord& final, const PairId& id, std::span<const MatchRecord> games) {
  Tournament::Pair* pair = find_active(final, id);
  if (pair == nullptr) return;
  Running& running = *director_.find_playing(final.tournament);
  games.empty() ? running.tournament.put_back(*pair) : running.tournament.played(*pair, games);
  running.advance();
}

void Finals::forfeit_pair(const FinalRecord& final, const Running& running, const Tournament::Pair& pair) {
  const PairOrder order = order_of(final, running, pair);
  deals_.make(order.deal, [this, &final, order, id = pair.id](const SharedDeal& deal) {
    if (find_active(final, id) == nullptr) return;
    const auto is_broken = [&](size_t side) { return workers_.is_broken(programs_.version(order.versions.at(side))); };
    const std::array broken{is_broken(0), is_broken(1)};
    take_result(final, id, broken[0] || broken[1] ? pairs_.forfeit(order, deal, broken) : std::vector<MatchRecord>());
  });
}

void Finals::keep_up() {
  int forfeits = 0;
  for (const FinalRecord& final : finals_) {
    // Any step may finish it.
    const auto running = [&] { return director_.find_playing(final.tournament); };
    for (EntryId entry = 0; entry < final.versions.size() && running() != nullptr; ++entry) {
      const Version& version = programs_.version(final.versions[entry]);
      if (running()->tournament.over_for(entry)) continue;
      if (programs_.is_kept_out(*programs_.find_author(version.record.author))) {
        running()->tournament.withdraw(entry);
        running()->advance();
      }
      for (; forfeits < forfeits_at_once && running() != nullptr && workers_.is_broken(version); ++forfeits) {
        const Tournament::Pair* pair = running()->tournament.take(entry, [](EntryId /*opponent*/) { return true; });
        if (pair == nullptr) break;
        forfeit_pair(final, *running(), *pair);
      }
    }
  }
}

std::vector<VersionId> Finals::still_playing(const FinalRecord& final, const Running& running) {
  std::vector<VersionId> versions;
  for (EntryId entry = 0; entry < running.size(); ++entry) {
    if (!running.tournament.over_for(entry)) versions.push_back(final.versions[entry]);
  }
  return versions;
}

std::vector<std::string> Finals::warnings_for(const std::vector<VersionId>& versions) {
  if (workers_.slots() == 0) return {"no worker is connected, so the final cannot be played"};
  std::set<std::string> languages;
  for (const VersionId id : versions) languages.insert(programs_.version(id).record.language);
  const auto is_offered = [&](const std::string& one, const std::string& another) {
    return std::ranges::any_of(workers_.all(), [&](const auto& entry) {
      return entry.second.offer.slots() > 0 && entry.second.has_language(one) && entry.second.has_language(another);
    });
  };
  std::vector<std::string> sentences;
  for (const std::string& one : languages) {
    if (!is_offered(one, one)) {
      sentences.push_back(fmt::format("no worker has the language {}, so its games in the final wait", one));
      continue;
    }
    for (const std::string& another : languages) {
      if (another <= one || !is_offered(another, another) || is_offered(one, another)) continue;
      sentences.push_back(
          fmt::format("no one worker has both {} and {}, so the final's games between them wait", one, another));
    }
  }
  return sentences;
}

std::vector<std::string> Finals::warnings() {
  std::vector<std::string> sentences;
  for (const FinalRecord& final : finals_) {
    if (const Running* running = director_.find_playing(final.tournament)) {
      std::ranges::move(warnings_for(still_playing(final, *running)), std::back_inserter(sentences));
    }
  }
  return sentences;
}

}  // namespace letterpile::server
