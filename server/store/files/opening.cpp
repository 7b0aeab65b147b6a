#include "server/store/files/opening.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <filesystem>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "server/model/damage.hpp"
#include "server/store/store.hpp"

namespace letterpile::server {
namespace {

constexpr std::string_view restore_advice =
    "restore a backup into a new, empty directory as letterpile.db, and serve with that --data";

/// Zero for a missing file.
std::uintmax_t size_on_disk(const std::string& path) {
  return std::filesystem::exists(path) ? std::filesystem::file_size(path) : 0;
}

std::string uri_of(const std::string& path) {
  std::string uri = "file://";
  const std::string absolute = std::filesystem::absolute(path);
  for (const char byte : absolute) {
    const bool plain = ascii::is_letter_or_digit(byte) || byte == '/';
    uri += plain ? std::string(1, byte) : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  return uri;
}

std::unique_ptr<SQLite::Database> open_and_read(const std::string& name, int mode) {
  constexpr int wait_ms = 1000;
  auto database = std::make_unique<SQLite::Database>(name, mode, wait_ms);
  database->exec("SELECT count(*) FROM sqlite_schema");
  return database;
}

tl::unexpected<Error> lost_data(const std::string& path, std::string_view cause, std::string_view way_on) {
  return fail(
      "{} holds less than this server has saved: {}. Nothing has been changed. Put the right files back; or {}; or, to "
      "go on without what is lost, {}.",
      printable(path), cause, restore_advice, way_on);
}

bool means_damage(const std::exception& thrown) {
  const auto* error = dynamic_cast<const SQLite::Exception*>(&thrown);
  if (error == nullptr) return dynamic_cast<const Damage*>(&thrown) != nullptr;
  // Our statements are right, so the last three mean that the tables are not.
  const int code = error->getErrorCode() & 0xff;
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT ||
         code == SQLITE_MISMATCH;
}

}  // namespace

std::string store_path(const std::string& directory) {
  return directory.empty() ? ":memory:" : fmt::format("{}/{}", directory, Store::file_name);
}

std::unique_ptr<SQLite::Database> open_untouched(const std::string& path) {
  // Even a reader would make a write-ahead log, unless it is told that the file stands alone.
  if (!std::filesystem::exists(path + "-wal") && !std::filesystem::exists(path + "-journal")) {
    return open_and_read(uri_of(path) + "?immutable=1", SQLite::OPEN_READONLY | SQLite::OPEN_URI);
  }
  try {
    // Read-only, because a read-write connection would fold a crashed file's write-ahead log into it.
    return open_and_read(path, SQLite::OPEN_READONLY);
  } catch (const SQLite::Exception& error) {
    // A crash while a new or restored file was being switched to that log leaves a journal, which takes a writer.
    if (error.getExtendedErrorCode() != SQLITE_READONLY_ROLLBACK) throw;
    return open_and_read(path, SQLite::OPEN_READWRITE);
  }
}

Progress read_progress(SQLite::Database& database) {
  if (!database.tableExists("counters")) return {};
  SQLite::Statement row(database,
                        "SELECT (SELECT last FROM counters WHERE name = 'commits'), (SELECT max(id) FROM move_log)");
  row.executeStep();
  return {row.getColumn(0).getInt64(), row.getColumn(1).getInt64()};
}

Result<void> check_directory(const std::string& directory, Migrations migrations) {
  const std::string path = store_path(directory);
  // The mark is read first, since a running server moves both on.
  const Progress saved = Mark::read(directory).value_or(Progress());
  const std::string delete_mark = "delete " + printable(Mark::path_in(directory));
  // SQLite deletes the log of an empty file as soon as it looks.
  if (size_on_disk(path) == 0) {
    if (size_on_disk(path + "-wal") > 0) {
      return lost_data(path, "it is empty or missing, and its write-ahead log is not", "start in a new directory");
    }
    if (saved > Progress()) return lost_data(path, "it is empty or missing", delete_mark);
    return {};
  }
  const auto database = open_untouched(path);
  if (auto usable = check_version(*database, path, migrations); !usable) return usable;
  if (read_progress(*database) >= saved) return {};
  return lost_data(path, "its write-ahead log (-wal) is damaged or missing, or an older copy has taken its place",
                   delete_mark);
}

StartError store_error(std::string_view verb, const std::string& path, const std::exception& thrown) {
  const std::string sentence = fmt::format("cannot {} {}: {}", verb, printable(path), printable(thrown.what()));
  if (!means_damage(thrown)) return Error{sentence};
  return {Error{fmt::format("{}; {}", sentence, restore_advice)}, true};
}

}  // namespace letterpile::server
