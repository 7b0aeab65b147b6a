#include "server/store/files/rotation.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/chrono.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <filesystem>
#include <ranges>

#include "base/file.hpp"
#include "base/text.hpp"
#include "server/store/files/backup.hpp"
#include "server/store/files/copies.hpp"

namespace letterpile::server {
namespace {

constexpr const char* dated_name = "letterpile-[0-9]*T[0-9]*Z.db";

bool on_one_disk(const std::string& one, const std::string& another) {
  struct stat first{};
  struct stat second{};
  return stat(one.c_str(), &first) == 0 && stat(another.c_str(), &second) == 0 && first.st_dev == second.st_dev;
}

void remove_drafts_of(const std::filesystem::path& backup) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(backup.parent_path(), ignored)) {
    if (entry.path().string().starts_with(backup.string() + ".draft-")) std::filesystem::remove(entry, ignored);
  }
}

}  // namespace

Result<std::string> next_dated_backup(SQLite::Database& database, const std::string& folder, std::time_t date,
                                      std::uint64_t spare_bytes) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return fail("cannot make the folder {}: {}", printable(folder), last_error().message);
  }
  std::error_code error;
  const std::filesystem::path place = std::filesystem::canonical(folder, error);
  if (!std::filesystem::is_directory(place, error)) return fail("{} is not a folder", printable(folder));
  const StoreSpace store = measure_store(database.getFilename());
  if (on_one_disk(database.getFilename(), place) && store.free_bytes < store.bytes + spare_bytes) {
    return fail(
        "a backup in {} would leave the store's disk with less than {} MB; free some space, or use another disk",
        printable(folder), spare_bytes >> 20);
  }
  return (place / fmt::format("letterpile-{:%FT%H%M%S}Z.db", fmt::gmtime(date))).string();
}

Rotation rotate_backups(SQLite::Database& database, const std::string& newest, std::uint32_t keep) {
  const std::filesystem::path folder = std::filesystem::path(newest).parent_path();
  const std::vector<std::string> known = backup_paths(database);
  Rotation rotation;
  std::uint32_t kept = 1;
  for (const std::string& backup : known | std::views::reverse) {
    const std::filesystem::path path = backup;
    if (backup == newest || path.parent_path() != folder || fnmatch(dated_name, path.filename().c_str(), 0) != 0)
      continue;
    remove_drafts_of(path);
    if (!is_vacant(backup) && kept++ < keep) continue;
    if (Result<void> deleted = delete_copy(backup)) {
      rotation.gone.push_back(backup);
    } else {
      rotation.outcome = std::move(deleted);
    }
  }
  return rotation;
}

}  // namespace letterpile::server
