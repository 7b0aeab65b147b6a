#include "server/store/schema/schema.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <unistd.h>

#include <array>

#include "base/text.hpp"
#include "server/store/files/backup.hpp"
#include "server/store/schema/migration_functions.hpp"
#include "server/store/schema/schema_1.hpp"
#include "server/store/schema/schema_2.hpp"
#include "server/store/schema/schema_3.hpp"

namespace letterpile::server {
namespace {

constexpr std::array steps{schema_1, schema_2, schema_3};

int read_pragma(SQLite::Database& database, const std::string& name) {
  return database.execAndGet("PRAGMA " + name).getInt();
}

}  // namespace

Migrations current_migrations() { return steps; }

Result<void> check_version(SQLite::Database& database, const std::string& path, Migrations migrations) {
  const bool blank = database.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (!blank && read_pragma(database, "application_id") != application_id) {
    return fail("{} is not a Letterpile store; move it away, or choose another --data", printable(path));
  }
  const int version = read_pragma(database, "user_version");
  if (version < 0 || version > std::ssize(migrations)) {
    return fail("{} has schema version {}, and this program knows up to {}; use a newer Letterpile", printable(path),
                version, migrations.size());
  }
  return {};
}

void migrate(SQLite::Database& database, Migrations migrations) {
  const int version = read_pragma(database, "user_version");
  if (version == std::ssize(migrations)) return;
  if (version > 0 && !database.getFilename().empty()) {
    const std::string copy = fmt::format("{}.v{}", database.getFilename(), version);
    unlink(copy.c_str());
    write_backup(database, copy);
  }
  add_migration_functions(database);
  SQLite::Transaction transaction(database);
  for (const std::string_view step : migrations.subspan(static_cast<size_t>(version))) database.exec(std::string(step));
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, migrations.size()));
  transaction.commit();
}

}  // namespace letterpile::server
