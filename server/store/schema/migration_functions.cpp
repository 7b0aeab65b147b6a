#include "server/store/schema/migration_functions.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include "game/encoding.hpp"
#include "letterpile/v1/console.pb.h"
#include "proto/name.hpp"
#include "server/model/tournament_records.hpp"
#include "server/store/tables/blobs.hpp"

namespace letterpile::server {
namespace {

std::string bytes_of(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, bytes + sqlite3_value_bytes(value)};
}

void give(sqlite3_context* call, const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  sqlite3_result_blob64(call, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
}

/// An SQL function whose first argument is a `Message`.
template <typename Message, void (*Body)(sqlite3_context*, Message&, sqlite3_value**)>
void on_message(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  Message message;
  if (!message.ParseFromString(bytes_of(arguments[0])))
    return sqlite3_result_error(call, "a tournament is damaged", -1);
  Body(call, message, arguments);
}

void give_name_key(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  sqlite3_result_text(call, name_key(bytes_of(arguments[0])).c_str(), -1, SQLITE_TRANSIENT);
}

void give_spec(sqlite3_context* call, v1::TournamentRules& rules, sqlite3_value** /*arguments*/) {
  rules.mutable_deal()->clear_seed();
  give(call, rules.deal());
}

void give_nameless_rules(sqlite3_context* call, v1::TournamentRules& rules, sqlite3_value** /*arguments*/) {
  rules.clear_champion();
  give(call, rules);
}

void give_nameless_view(sqlite3_context* call, v1::Tournament& view, sqlite3_value** /*arguments*/) {
  give(call, without_names(std::move(view)));
}

void give_place(sqlite3_context* call, v1::Tournament& view, sqlite3_value** arguments) {
  const std::string key = name_key(bytes_of(arguments[1]));
  for (int place = 0; place < view.standings_size(); ++place) {
    if (name_key(view.standings(place).player().name()) == key) return sqlite3_result_int(call, place);
  }
  sqlite3_result_error(call, "a tournament is damaged: its standings lack one of its players", -1);
}

/// Without a mark, UTF-16 shows in its zero bytes: they keep to one side, and stand beside the spaces and line ends.
bool is_utf16(std::string_view sample, size_t low_side) {
  int zeros_ahead = 0;
  int gaps_ahead = 0;
  for (size_t at = 0; at + 1 < sample.size(); at += 2) {
    const char low = sample[at + low_side];
    const bool high_zero = sample[at + 1 - low_side] == 0;
    zeros_ahead += (high_zero ? 1 : 0) - (low == 0 ? 2 : 0);
    if (low == '\n' || low == '\r' || low == ' ') gaps_ahead += high_zero ? 1 : -1;
  }
  return zeros_ahead > 0 && gaps_ahead > 0;
}

/// Schema 2 stored only files that it could read, so none is refused here. Windows-1252 also reads all of Latin-1.
std::string guessed_encoding(std::string_view file) {
  constexpr size_t sample_bytes = 4096;
  if (const auto marked = marked_encoding(file)) return *marked;
  if (is_utf16(file.substr(0, sample_bytes), 0)) return "UTF-16LE";
  if (is_utf16(file.substr(0, sample_bytes), 1)) return "UTF-16BE";
  return decode_text(file, "", "UTF-8") ? "UTF-8" : "Windows-1252";
}

void give_options_with_encoding(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  v1::WordListOptions options;
  // A list with damaged options is passed over at the start, and does not keep the store from opening.
  if (!options.ParseFromString(bytes_of(arguments[0]))) return sqlite3_result_value(call, arguments[0]);
  if (options.encoding().empty()) options.set_encoding(guessed_encoding(bytes_of(arguments[1])));
  give(call, options);
}

void give_final_rules(sqlite3_context* call, v1::TournamentRules& rules, sqlite3_value** arguments) {
  rules.set_final_number(static_cast<std::uint32_t>(sqlite3_value_int(arguments[1])));
  give(call, rules);
}

void give_number_at(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const std::vector<std::uint32_t> numbers = numbers_in(bytes_of(arguments[0]));
  const auto place = static_cast<size_t>(sqlite3_value_int(arguments[1]));
  if (place < numbers.size()) sqlite3_result_int64(call, numbers[place]);
}

}  // namespace

void add_migration_functions(SQLite::Database& database) {
  const auto add = [&](const char* name, int arguments, void (*function)(sqlite3_context*, int, sqlite3_value**)) {
    database.createFunction(name, arguments, true, nullptr, function);
  };
  add("name_key", 1, give_name_key);
  add("spec_in_rules", 1, on_message<v1::TournamentRules, give_spec>);
  add("rules_without_names", 1, on_message<v1::TournamentRules, give_nameless_rules>);
  add("without_names", 1, on_message<v1::Tournament, give_nameless_view>);
  add("place_in_standings", 2, on_message<v1::Tournament, give_place>);
  add("options_with_encoding", 2, give_options_with_encoding);
  add("rules_of_final", 2, on_message<v1::TournamentRules, give_final_rules>);
  add("number_at", 2, give_number_at);
}

}  // namespace letterpile::server
