// The server's SQLite file: opening it safely, and committing to it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "server/model/records.hpp"
#include "server/model/start_error.hpp"
#include "server/store/archive.hpp"
#include "server/store/schema/schema.hpp"

namespace letterpile::server {

struct StoreOptions {
  /// Made if it is missing. Empty for a store in memory, which ends with the process.
  std::string directory;
  /// How many commits' moves wait in the log before they are folded into their matches.
  std::int64_t log_rows = 20'000;
  Migrations migrations = current_migrations();
};

/// For one thread at a time. It holds the directory against other servers for as long as it lives.
class Store {
 public:
  static constexpr std::string_view file_name = "letterpile.db";

  static Started<std::unique_ptr<Store>> open(const StoreOptions& options);
  /// A temporary copy of a database, which may be in use, once SQLite has found all of its pages and references whole.
  static Started<std::unique_ptr<Store>> open_checked_copy(const std::string& path);
  virtual ~Store() = default;

  /// What it gives has passed `check_saved`.
  virtual Started<Saved> load() = 0;
  /// Saves the batches in one transaction, synced to disk. After an error none of them is saved, and the same call
  /// may be tried again.
  virtual Result<void> commit(std::span<const Batch> batches) = 0;

  /// Runs `change` in a transaction of its own, for what the service does not hold in memory. It uses up the reserve,
  /// until `wipe_traces` succeeds.
  virtual Result<void> change(const std::function<void(SQLite::Database&)>& change) = 0;
  /// If the host has removed something, rewrites the file and empties its write-ahead log, so that no byte of it is
  /// left. That takes about as long as a backup, and fails while anything reads the store. `load` tries it too.
  virtual Result<void> wipe_traces() = 0;

  /// For a store on disk, a reader for another thread. In memory it shares this connection, and so this thread.
  virtual Archive& archive() = 0;
  /// The same for one more thread.
  virtual Archive& second_archive() = 0;
};

}  // namespace letterpile::server
