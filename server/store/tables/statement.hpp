// Running statements with their values, and reading the rows that they give.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "proto/convert.hpp"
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
  } else if constexpr (std::is_base_of_v<google::protobuf::Message, Value>) {
    bind_value(statement, place, bytes_blob(value.SerializeAsString()));
  } else if constexpr (requires { !value, *value; } && !std::is_array_v<Value>) {
    value ? bind_value(statement, place, *value) : statement.bind(place);
  } else {
    statement.bind(place, value);
  }
}

/// NULL is 0 or empty, except to an optional. A seat is stored as the protocol's.
template <typename Value>
void read_value(const SQLite::Column& column, Value& value) {
  if constexpr (std::is_same_v<Value, std::optional<Seat>>) {
    value = from_proto(static_cast<v1::Seat>(column.getInt()));
  } else if constexpr (std::is_same_v<Value, Seat>) {
    value = column.getInt() == v1::SEAT_FIRST ? Seat::first : Seat::second;
  } else if constexpr (requires { value.has_value(); }) {
    column.isNull() ? value.reset() : read_value(column, value.emplace());
  } else if constexpr (std::is_same_v<Value, std::vector<std::uint32_t>>) {
    value = numbers_in(column.getString());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = column.getString();
  } else if constexpr (std::is_same_v<Value, double>) {
    value = column.getDouble();
  } else {
    value = static_cast<Value>(column.getInt64());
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

/// Runs commands that come again and again, and prepares each only once.
class Commands {
 public:
  explicit Commands(SQLite::Database& to) : database(to) {}

  SQLite::Database& database;

  /// As `execute`. A command is known by its address, so it must be a literal.
  template <typename... Values>
  int run(const char* command, const Values&... values) {
    return with(prepared_.try_emplace(command, database, command).first->second, values...).exec();
  }

 private:
  std::unordered_map<const char*, SQLite::Statement> prepared_;
};

/// The rows of a query. Each is read from left to right.
class Query {
 public:
  template <typename... Values>
  Query(SQLite::Database& database, const std::string& query, const Values&... values) : statement_(database, query) {
    with(statement_, values...);
  }

  /// Moves on to the next row, if there is one, and reads its first columns.
  template <typename... Fields>
  bool next(Fields&... fields) {
    column_ = 0;
    if (!statement_.executeStep()) return false;
    read(fields...);
    return true;
  }

  /// Reads further columns of the row.
  template <typename... Fields>
  void read(Fields&... fields) {
    (read_value(statement_.getColumn(column_++), fields), ...);
  }

  std::string text() { return statement_.getColumn(column_++).getString(); }

  /// The first column of every row.
  template <typename Value>
  std::vector<Value> all() {
    std::vector<Value> values;
    for (Value value{}; next(value);) values.push_back(value);
    return values;
  }

 private:
  SQLite::Statement statement_;
  int column_ = 0;
};

/// From the row's next column, which may be NULL.
inline std::shared_ptr<const v1::DealSpec> read_spec(Query& row, const Intact& intact) {
  std::optional<std::string> bytes;
  row.read(bytes);
  auto spec = bytes ? std::make_shared<v1::DealSpec>() : nullptr;
  intact.require(!bytes || spec->ParseFromString(*bytes), "its spec does not parse");
  return spec;
}

/// The highest id that `table` has ever held. See `counters` in the schema.
inline std::uint32_t last_id(SQLite::Database& database, const std::string& table) {
  Query row(database, "SELECT max(last, coalesce((SELECT max(id) FROM " + table + "), 0)) FROM counters WHERE name = ?",
            table);
  std::int64_t last = 0;
  if (!row.next(last)) throw Damage("the counter of its " + table + " is missing");
  if (last < 0 || last >= UINT32_MAX) throw Damage("an id of its " + table + " is out of range");
  return static_cast<std::uint32_t>(last);
}

}  // namespace letterpile::server
