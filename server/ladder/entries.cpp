// What the host downloads: each person's version, and for those who have no accepted one, why not.
#include <map>

#include "server/ladder/submissions.hpp"
#include "server/ladder/turns.hpp"
#include "server/store/tables/ladder_tables.hpp"

namespace letterpile::server {
namespace {

/// What one person has, under any of their names.
struct Holding {
  VersionId entry = 0;
  bool kept_out = false;
};

std::map<PlayerId, Holding> holdings_of(Programs& programs, bool frozen) {
  std::map<PlayerId, Holding> holdings;
  for (const auto& [id, author] : programs.authors()) {
    Holding& holding = holdings[programs.person_of(id)];
    if (const VersionId entry = frozen ? programs.frozen(author) : programs.current(author)) holding.entry = entry;
    holding.kept_out = holding.kept_out || programs.is_kept_out(author);
  }
  return holdings;
}

/// For a person who has no entry. `last` is their last version in time, and `any` says whether they have one at all.
std::string problem_of(const Holding& holding, const Version* last, bool any) {
  if (last == nullptr) return any ? "nothing was handed in before the freeze" : "nothing was handed in";
  const std::string_view fate = last->waiting()     ? "still waits for its build"
                                : !last->accepted() ? "was rejected"
                                : holding.kept_out  ? "is kept out by the host"
                                                    : "was withdrawn";
  return fmt::format("version {} {}", last->record.number, fate);
}

}  // namespace

Later<v1::Versions> Submissions::list_entries(Request request, v1::ListEntries query) {
  if (query.frozen() && !programs_.is_frozen()) {
    co_return refuse(v1::ERROR_CODE_INVALID, "the entries are not frozen yet");
  }
  std::map<PlayerId, Holding> holdings = holdings_of(programs_, query.frozen());
  const auto has_files = [&](const ChoiceRecord& choice) {
    return choice.version != 0 && !programs_.version(choice.version).removed();
  };
  const auto is_in_time = [&](const ChoiceRecord& choice) {
    return has_files(choice) && (!query.frozen() || programs_.before_freeze(choice.made));
  };
  v1::Versions list;
  std::vector<std::pair<int, VersionId>> rejected;  // With their places among the entrants.
  for (const Player* person : context_.players.all()) {
    const auto& enrolment = person->account.enrolment;
    if (person->erased() || (!enrolment && !holdings.contains(person->account.id))) continue;
    const Holding& holding = holdings[person->account.id];
    const ChoiceRecord* last = programs_.last_choice(person->account.id, is_in_time);
    const VersionId id = holding.entry == 0 && query.everyone() && last != nullptr ? last->version : holding.entry;
    const Version* version = id != 0 ? &programs_.version(id) : nullptr;
    if (version != nullptr) *list.add_versions() = view(*version);
    if (!query.everyone()) continue;
    if (version != nullptr && !version->accepted() && !version->waiting())
      rejected.emplace_back(list.entrants_size(), id);
    v1::Entrant& entrant = *list.add_entrants();
    entrant.set_name(version != nullptr ? programs_.name_of(*version) : person->name());
    if (enrolment) entrant.set_full_name(enrolment->full_name);
    if (enrolment) entrant.set_id(enrolment->id);
    const bool any = programs_.last_choice(person->account.id, has_files) != nullptr;
    if (holding.entry == 0) entrant.set_problem(problem_of(holding, version, any));
  }
  if (rejected.empty()) co_return list;
  co_await context_.jobs.saved(request);
  co_return co_await context_.jobs.read(request, [&](Archive& archive) {
    for (const auto& [place, id] : rejected) {
      *list.mutable_entrants(place)->mutable_problem() += ": " + gist_of_build_log(read_build_log(archive, id));
    }
    return std::move(list);
  });
}

}  // namespace letterpile::server
