// A consistent copy of a store that is in use, and the room that there is for one.
#pragma once

#include <cstdint>
#include <fstream>
#include <memory>
#include <string>

#include "base/result.hpp"
#include "server/model/surroundings.hpp"

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// Afterwards `path` is a whole copy on disk, which only its owner can read. Otherwise this throws and leaves nothing
/// behind. It never replaces a file.
void write_backup(SQLite::Database& database, const std::string& path);

/// A copy beside the store that has no name, and so is gone once this is destroyed or the process ends. For one thread
/// at a time.
class NamelessBackup {
 public:
  static Result<std::shared_ptr<NamelessBackup>> write(SQLite::Database& database);

  std::uint64_t size() const { return size_; }
  /// Fewer bytes only at the end.
  Result<std::string> read(std::uint64_t offset, size_t most);

 private:
  std::ifstream file_;
  std::uint64_t size_ = 0;
};

/// Of the store at `path`, with its write-ahead log. It opens no file, and so is quick enough for the I/O thread.
StoreSpace measure_store(const std::string& path);

}  // namespace letterpile::server
