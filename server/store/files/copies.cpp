#include "server/store/files/copies.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/store/files/opening.hpp"
#include "server/store/tables/correction_tables.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

namespace fs = std::filesystem;

constexpr std::array files_of_a_database{"-wal", "-shm", "-journal", ""};

bool is_gone(const std::string& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
}

/// By its header alone, so that a damaged copy counts.
bool is_a_store(std::ifstream& file) {
  constexpr size_t id_offset = 68;
  std::array<char, id_offset + 4> header{};
  if (!file.read(header.data(), header.size())) return false;
  std::uint32_t id = 0;
  for (size_t place = id_offset; place < header.size(); ++place)
    id = id << 8 | static_cast<std::uint8_t>(header[place]);
  return id == application_id;
}

/// Empty for a store in memory.
fs::path own_file(SQLite::Database& database) {
  std::error_code error;
  return database.getFilename() == store_path("") ? fs::path() : fs::canonical(database.getFilename(), error);
}

/// A file that has taken a backup's place is none. A backup that cannot be opened may still be one.
std::set<std::string> known_copies(SQLite::Database& database) {
  const fs::path own = own_file(database);
  std::set<std::string> copies;
  const auto consider = [&](const fs::path& given, bool written_here) {
    std::error_code error;
    if (is_gone(given) || (!fs::is_regular_file(fs::symlink_status(given, error)) && !error)) return;
    // Closing any descriptor of the store's own files would drop SQLite's locks on them.
    for (const char* ending : files_of_a_database) {
      if (fs::equivalent(given, own.string() + ending, error)) return;
    }
    const fs::path path = fs::canonical(given, error);
    std::ifstream file(given, std::ios::binary);
    if (file ? is_a_store(file) : written_here) copies.insert(error ? given : path);
  };
  for (const std::string& path : backup_paths(database)) consider(path, true);
  if (own.empty()) return copies;
  for (const fs::directory_entry& entry : fs::directory_iterator(own.parent_path())) consider(entry.path(), false);
  return copies;
}

/// Sets `holds_name` or `problem`, and says whether the copy holds anyone who is anonymous by now.
bool search_copy(v1::StoreCopy& copy, const Erasure& erasure, const std::set<PlayerId>& anonymous) try {
  const auto database = open_untouched(copy.path());
  // Each row has an id, or 0, and names with spaces between them.
  const char* query = database->execAndGet("PRAGMA user_version").getInt() == 1
                          ? "SELECT id, name FROM players UNION ALL SELECT 0, name FROM tournament_entries"
                          : R"sql(
    SELECT id, name || ' ' || old_names FROM players
    UNION ALL SELECT 0, unclaimed_name FROM tournament_entries WHERE player IS NULL)sql";
  bool erased_earlier = false;
  Query rows(*database, query);
  for (PlayerId id = 0; rows.next(id);) {
    std::istringstream names(rows.text());
    for (std::string name; names >> name && !is_anonymous_name(name);) {
      if (erasure.keys.contains(name_key(name)) || std::ranges::count(erasure.players, id) > 0)
        copy.set_holds_name(true);
      erased_earlier = erased_earlier || anonymous.contains(id);
    }
  }
  return erased_earlier;
} catch (const std::exception& error) {
  copy.set_problem(printable(error.what()));
  return false;
}

std::set<PlayerId> anonymous_players(SQLite::Database& database) {
  std::set<PlayerId> anonymous;
  Query rows(database, "SELECT id, name FROM players WHERE name GLOB ? || '*'", std::string(anonymous_prefix));
  for (PlayerId id = 0; rows.next(id);) {
    if (is_anonymous_name(rows.text())) anonymous.insert(id);
  }
  return anonymous;
}

}  // namespace

std::vector<std::string> backup_paths(SQLite::Database& database) {
  return Query(database, "SELECT path FROM backups ORDER BY path").all<std::string>();
}

std::vector<v1::StoreCopy> copies_with_traces(SQLite::Database& database, const Erasure& erasure) {
  const std::set<PlayerId> anonymous = anonymous_players(database);
  const std::string migration_prefix = own_file(database).string() + ".v";
  std::vector<v1::StoreCopy> copies;
  for (const std::string& path : known_copies(database)) {
    v1::StoreCopy copy;
    copy.set_path(path);
    copy.set_migration(path.starts_with(migration_prefix));
    if (struct stat status{}; stat(path.c_str(), &status) == 0) copy.set_written_at(static_cast<Date>(status.st_mtime));
    if (!search_copy(copy, erasure, anonymous) && !copy.holds_name() && copy.problem().empty()) continue;
    if (!decode_utf8(path)) {
      copy.set_path(printable(path));
      copy.set_problem("its path is not UTF-8 text, so delete it yourself");
    }
    copies.push_back(std::move(copy));
  }
  return copies;
}

bool is_vacant(const std::string& path) { return is_gone(path) && !is_gone(fs::path(path).parent_path()); }

Result<void> check_copies(SQLite::Database& database, const std::vector<std::string>& paths,
                          const std::set<std::string>& listed) {
  const std::set<std::string> known = known_copies(database);
  const std::set<PlayerId> anonymous = anonymous_players(database);
  for (const std::string& path : paths) {
    if (path.starts_with('/') && path.find('\0') == std::string::npos && is_gone(path)) continue;
    if (!known.contains(path)) {
      return fail("{} is not a copy of the store that this server knows; nothing was deleted", printable(path));
    }
    v1::StoreCopy copy;
    copy.set_path(path);
    if (listed.contains(path) || search_copy(copy, {}, anonymous)) continue;
    return fail("{} is not known to hold anyone who was erased; nothing was deleted", printable(path));
  }
  return {};
}

Result<void> delete_copy(const std::string& path) {
  if (is_gone(path)) return {};
  for (const char* ending : files_of_a_database) {
    std::error_code error;
    fs::remove(path + ending, error);
    if (error) return fail("cannot delete {}: {}", printable(path + ending), error.message());
  }
  return {};
}

void forget_missing_backups(SQLite::Database& database) {
  for (const std::string& path : backup_paths(database)) {
    if (!is_vacant(path)) continue;
    execute(database, "DELETE FROM backups WHERE path = ?", path);
    set_traces(database, true);
  }
}

}  // namespace letterpile::server
