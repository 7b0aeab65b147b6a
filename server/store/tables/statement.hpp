// Running a prepared statement with its values.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <optional>
#include <string>

#include "server/model/damage.hpp"
#include "server/store/tables/blobs.hpp"

namespace letterpile::server {

template <typename Value>
void bind_value(SQLite::Statement& statement, int place, const Value& value) {
  if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    statement.bind(place, static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<Value, Blob>) {
    // A null pointer would bind NULL, not an empty blob.
    statement.bind(place, value.empty() ? "" : static_cast<const void*>(value.data()), static_cast<int>(value.size()));
  } else if constexpr (std::is_same_v<Value, std::optional<std::string>> ||
                       std::is_same_v<Value, std::optional<Blob>> || std::is_same_v<Value, std::optional<int>> ||
                       std::is_same_v<Value, std::optional<std::uint32_t>>) {
    value ? bind_value(statement, place, *value) : statement.bind(place);
  } else {
    statement.bind(place, value);
  }
}

/// Makes `statement` ready to step, with `values` for its parameters in order.
template <typename... Values>
SQLite::Statement& with(SQLite::Statement& statement, const Values&... values) {
  statement.tryReset();  // Its code only repeats the error of the last run, which was thrown then.
  [[maybe_unused]] int place = 0;
  (bind_value(statement, ++place, values), ...);
  return statement;
}

/// Runs a command once, and gives the number of rows that it changed.
template <typename... Values>
int execute(SQLite::Database& database, const char* command, const Values&... values) {
  SQLite::Statement statement(database, command);
  return with(statement, values...).exec();
}

/// The highest id that `table` has ever held. See `counters` in the schema.
inline std::uint32_t last_id(SQLite::Database& database, const std::string& table) {
  SQLite::Statement row(
      database, "SELECT max(last, coalesce((SELECT max(id) FROM " + table + "), 0)) FROM counters WHERE name = ?");
  if (!with(row, table).executeStep()) throw Damage("the counter of its " + table + " is missing");
  const std::int64_t last = row.getColumn(0).getInt64();
  if (last < 0 || last >= UINT32_MAX) throw Damage("an id of its " + table + " is out of range");
  return row.getColumn(0).getUInt();
}

}  // namespace letterpile::server
