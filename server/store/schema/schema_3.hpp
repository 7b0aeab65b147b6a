// The third step of the schema. It may use the SQL functions of migration_functions.hpp.
#pragma once

#include <string_view>

namespace letterpile::server {

inline constexpr std::string_view schema_3 = R"sql(
-- A draw is a game that nobody won.
ALTER TABLE tournament_draws RENAME TO tournament_rounds;
ALTER TABLE tournaments RENAME COLUMN draws_over TO rounds_over;
)sql";

}  // namespace letterpile::server
