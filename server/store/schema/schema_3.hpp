// The third step of the schema. It may use the SQL functions of migration_functions.hpp.
#pragma once

#include <string_view>

namespace letterpile::server {

inline constexpr std::string_view schema_3 = R"sql(
-- A draw is a game that nobody won.
ALTER TABLE tournament_draws RENAME TO tournament_rounds;
ALTER TABLE tournaments RENAME COLUMN draws_over TO rounds_over;

-- The ID or e-mail address that a class list gives a person.
ALTER TABLE players ADD COLUMN class_id TEXT NOT NULL DEFAULT '';

-- No encoding is guessed any more.
UPDATE word_lists SET options = options_with_encoding(options, file);

-- A deal that is stored as its seed also has a slope. The earlier ones had none.
ALTER TABLE dictionaries ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladder_deals ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ladder_finals ADD COLUMN slope INTEGER NOT NULL DEFAULT 0;

-- The token that claimed a name can sign out, and a player can have a code to keep, of which this is the SHA-256 in hex.
ALTER TABLE players ADD COLUMN token_ended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN kept_code_hash TEXT NOT NULL DEFAULT '';

CREATE TABLE invitations (
  id INTEGER PRIMARY KEY,      -- of the offer
  player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
  fingerprint INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  terms BLOB NOT NULL,         -- a Challenge
  seat INTEGER NOT NULL,       -- its maker's
  winnable INTEGER NOT NULL,
  earlier_spec BLOB,           -- a DealSpec, for the deal of an earlier match
  earlier_first INTEGER NOT NULL,
  pile TEXT NOT NULL,
  words TEXT NOT NULL,
  large INTEGER NOT NULL
) STRICT;

-- For a tournament's downtime, a Swiss that ends in the middle of a round, and the wins without a match.
ALTER TABLE tournaments ADD COLUMN seen_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN cut_short_by INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_pairings ADD COLUMN earlier_walkovers INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_pairings ADD COLUMN later_walkovers INTEGER NOT NULL DEFAULT 0;
)sql";

}  // namespace letterpile::server
