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

-- A submission is a choice from the start, and counts once its version is accepted.
ALTER TABLE ladder_choices ADD COLUMN by_host INTEGER NOT NULL DEFAULT 0;
INSERT OR IGNORE INTO ladder_choices SELECT ordinal, date, author, id, 0 FROM ladder_versions;
-- About how long a version holds a slot in a pair of games, or 0.
ALTER TABLE ladder_versions ADD COLUMN pair_ms INTEGER NOT NULL DEFAULT 0;

-- Pairs decide, and ratings rest on their margins. Earlier games were on deals with no slope, and count for no rating.
ALTER TABLE ladder_meetings ADD COLUMN margins BLOB NOT NULL DEFAULT x'';  -- the lower version's, four bytes a pair
ALTER TABLE ladder_games ADD COLUMN pair INTEGER NOT NULL DEFAULT 0;  -- its first match; half_points are then the pair's
ALTER TABLE ladder_games ADD COLUMN pair_margin INTEGER NOT NULL DEFAULT 0;
DROP INDEX games_of_version;
CREATE INDEX games_of_version ON ladder_games (version, half_points, pair_margin, match DESC);

-- A final is a tournament. One that had ended comes out with no game left, and the server then finishes it.
ALTER TABLE tournaments ADD COLUMN games_planned INTEGER NOT NULL DEFAULT 0;  -- set when the host ends it early
ALTER TABLE ladder_finals ADD COLUMN tournament INTEGER NOT NULL DEFAULT 0;
UPDATE ladder_finals SET rules = rules_of_final(rules, number), tournament = number + (
  SELECT max(last, coalesce((SELECT max(id) FROM tournaments), 0)) FROM counters WHERE name = 'tournaments');
CREATE TEMP TABLE places AS
WITH RECURSIVE upto (place) AS (VALUES (0) UNION ALL SELECT place + 1 FROM upto WHERE place < 499) SELECT * FROM upto;
CREATE TEMP VIEW finals AS
SELECT *, length(versions) / 4 AS entries, length(seeds) / 8 AS deals FROM ladder_finals;
INSERT INTO tournaments (id, key, rules, stage, summary, started_at, games_planned)
SELECT tournament, '', rules, iif(stopped, 3, 2), x'', 1, stopped * entries * (entries - 1) * deals FROM finals;
INSERT INTO tournament_entries (tournament, id, player, came, withdrawn)
SELECT tournament, place, player, 0, 0
FROM finals JOIN places ON place < entries JOIN ladder_versions v ON v.id = number_at(versions, place);
INSERT INTO tournament_pairings
SELECT tournament, a.place, b.place, total(earlier_wins), total(later_wins), total(earlier_forfeits),
  total(later_forfeits), total(draws), 0, stopped * 2 * (deals - count(deal)), total(completed), total(margin)
FROM finals JOIN places a JOIN places b ON a.place < b.place AND b.place < entries
LEFT JOIN ladder_final_pairs ON final = number AND earlier = a.place AND later = b.place
GROUP BY 1, 2, 3 HAVING stopped OR count(deal) > 0;
-- The pairs that were passed over by later ones are still to be played.
INSERT INTO tournament_pairs (tournament, earlier, later, number, games_left)
SELECT tournament, earlier, later, place, 2
FROM (SELECT final, earlier, later, max(deal) AS last_deal FROM ladder_final_pairs GROUP BY 1, 2, 3) p
JOIN finals ON number = final AND NOT stopped JOIN places ON place < last_deal
WHERE (final, earlier, later, place) NOT IN (SELECT final, earlier, later, deal FROM ladder_final_pairs);
-- Its matches are known by their deals. Those of a few letters keep their words, and so stay outside the tournament.
WITH dealt AS MATERIALIZED (
  SELECT hash, tournament AS id FROM finals JOIN places ON place < deals
  JOIN dictionaries ON seed = number_at(seeds, 2 * place) | (number_at(seeds, 2 * place + 1) << 32))
UPDATE matches SET tournament = dealt.id FROM dealt WHERE purpose = 9 AND dictionary = hash;
DROP VIEW finals;
DROP TABLE places;
DROP TABLE ladder_final_pairs;
ALTER TABLE ladder_finals DROP COLUMN stopped;

-- The token that claimed a name can sign out, and a player can have a code to keep, of which this is the SHA-256 in hex.
ALTER TABLE players ADD COLUMN token_ended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN kept_code_hash TEXT NOT NULL DEFAULT '';

-- Each match that is removed is looked for in these columns.
CREATE INDEX pairs_by_deal_match ON tournament_pairs (deal_match) WHERE deal_match IS NOT NULL;
CREATE INDEX pairs_by_live_match ON tournament_pairs (live_match) WHERE live_match IS NOT NULL;
-- The same for each bundle.
CREATE INDEX versions_by_hash ON ladder_versions (hash);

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
