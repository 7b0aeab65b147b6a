// The third step of the schema. It may use the SQL functions of migration_functions.hpp.
#pragma once

#include <string_view>

namespace letterpile::server {

inline constexpr std::string_view schema_3 = R"sql(
-- A draw is a game that nobody won.
ALTER TABLE tournament_draws RENAME TO tournament_rounds;
ALTER TABLE tournaments RENAME COLUMN draws_over TO rounds_over;

-- No encoding is guessed any more.
UPDATE word_lists SET options = options_with_encoding(options, file);
)sql";

}  // namespace letterpile::server
