#include "server/store/files/backup.hpp"

#include <SQLiteCpp/SQLiteCpp.h>

#include <algorithm>
#include <filesystem>

#include "base/private_file.hpp"
#include "base/secret.hpp"

namespace letterpile::server {
namespace {

/// Empty for a store in memory.
std::string file_of(SQLite::Database& database) {
  return database.execAndGet("SELECT file FROM pragma_database_list WHERE name = 'main'").getString();
}

}  // namespace

void write_backup(SQLite::Database& database, const std::string& path) {
  const auto written = create_private_file(path, [&](const std::string& draft) -> Result<void> {
    try {
      // SQLite's stepped backup would start again at every write.
      SQLite::Statement vacuum(database, "VACUUM INTO ?");
      vacuum.bind(1, draft);
      vacuum.exec();
      return {};
    } catch (const SQLite::Exception& error) {
      return fail("{}", error.what());
    }
  });
  if (!written) throw std::runtime_error(written.error().message);
}

Result<std::shared_ptr<NamelessBackup>> NamelessBackup::write(SQLite::Database& database) {
  try {
    const std::string store = file_of(database);
    const std::string path =
        store.empty() ? (std::filesystem::temp_directory_path() / make_token()).string() : store + ".download";
    std::filesystem::remove(path);  // A crash may have left one.
    write_backup(database, path);
    auto copy = std::make_shared<NamelessBackup>();
    copy->size_ = std::filesystem::file_size(path);
    copy->file_.open(path, std::ios::binary);
    std::filesystem::remove(path);
    return copy;
  } catch (const std::exception& error) {
    return fail("{}", error.what());
  }
}

Result<std::string> NamelessBackup::read(std::uint64_t offset, size_t most) {
  if (offset >= size_) return "";
  std::string bytes(std::min<std::uint64_t>(most, size_ - offset), '\0');
  file_.seekg(static_cast<std::streamoff>(offset));
  if (!file_.read(bytes.data(), std::ssize(bytes))) return fail("the server cannot read its copy of the store");
  return bytes;
}

StoreSpace measure_store(const std::string& path) {
  StoreSpace space;
  std::error_code unknown;
  for (const std::string& file : {path, path + "-wal"}) {
    if (const std::uintmax_t bytes = std::filesystem::file_size(file, unknown); !unknown) space.bytes += bytes;
  }
  if (const std::uintmax_t free = std::filesystem::space(path, unknown).available; !unknown) space.free_bytes = free;
  return space;
}

}  // namespace letterpile::server
