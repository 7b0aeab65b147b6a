#include "server/check.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "server/model/damage.hpp"
#include "server/store/files/opening.hpp"
#include "server/store/store.hpp"
#include "server/tournaments/tournament.hpp"

namespace letterpile::server {
namespace {

class NobodyPresent final : public TournamentContext {
 public:
  TournamentChanges& changes() override { return changes_; }
  bool present(EntryId /*entry*/) const override { return false; }
  bool can_begin(EntryId /*entry*/) const override { return false; }

 private:
  TournamentChanges changes_;
};

Result<CheckedStore> read_everything(const std::string& path, const CheckProgress& progress) {
  const auto store = Store::open_checked_copy(path);
  if (!store) return fail(store.error());
  auto saved = (*store)->load();
  if (!saved) return fail(saved.error());

  Archive& archive = (*store)->archive();
  constexpr size_t matches_between_reports = 1000;
  const size_t matches = archive.ids("matches").size();
  archive.check_ended_matches([&](size_t done) {
    if (progress && done % matches_between_reports == 0) progress(done, matches);
  });

  const std::vector<TournamentId> tournaments = archive.ids("tournaments");
  std::vector<SavedTournament>& unfinished = saved->tournaments.unfinished;
  for (const TournamentId id : tournaments) {
    const auto is_this = [id](const SavedTournament& tournament) { return tournament.record.id == id; };
    Intact("tournament", id)
        .require(archive.standings(id).has_value() == std::ranges::none_of(unfinished, is_this),
                 "its standings do not fit its stage");
  }
  NobodyPresent nobody;
  for (SavedTournament& tournament : unfinished) const Tournament resumed(std::move(tournament), nobody);
  return CheckedStore{path, saved->accounts.size(), matches, tournaments.size()};
}

}  // namespace

Result<CheckedStore> check_store(const std::string& place, const CheckProgress& progress) {
  std::error_code unreadable;
  const bool is_directory = std::filesystem::is_directory(place, unreadable);
  const std::string path = is_directory ? store_path(place) : place;
  try {
    if (is_directory) {
      if (auto whole = check_directory(place, current_migrations()); !whole) return fail(whole.error());
    }
    if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) {
      return fail("there is no store at {}; name a data directory with --data, or a backup", printable(path));
    }
    return read_everything(path, progress);
  } catch (const std::exception& error) {
    return fail(store_error("read", path, error));
  }
}

}  // namespace letterpile::server
