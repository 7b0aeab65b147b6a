// The SQL functions with which the schema's steps read names and rewrite stored messages.
#pragma once

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// Each of these gives NULL if its first argument is NULL, and fails if a message does not parse.
///
/// - `name_key(name)`, as in proto/name.hpp
/// - `spec_in_rules(rules)`: the DealSpec of a TournamentRules, without its seed
/// - `rules_without_names(rules)`, and `without_names(tournament)` for a Tournament
/// - `place_in_standings(tournament, name)`: the name's line, from 0
/// - `rules_of_final(rules, number)`: a TournamentRules with that final_number
/// - `number_at(blob, place)`: one of a row of four-byte numbers, from 0
///
/// `options_with_encoding(options, file)` gives a word list's WordListOptions the encoding that schema 2 guessed.
void add_migration_functions(SQLite::Database& database);

}  // namespace letterpile::server
