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

-- A deal that is stored as its seed also has a slope. The earlier ones had none.
ALTER TABLE dictionaries ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladder_deals ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladder_finals ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;
)sql";

}  // namespace letterpile::server
