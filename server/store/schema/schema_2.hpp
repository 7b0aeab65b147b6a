// The second step of the schema. It may use the SQL functions of migration_functions.hpp.
#pragma once

#include <string_view>

namespace letterpile::server {

inline constexpr std::string_view schema_2 = R"sql(
-- An id is never given out twice. The next one is above both the highest id in its table and `last`, which remembers
-- the highest that was deleted.
CREATE TABLE counters (
  name TEXT PRIMARY KEY,       -- of the table
  last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO counters VALUES ('players', 0), ('matches', 0), ('tournaments', 0);
CREATE TRIGGER player_deleted AFTER DELETE ON players BEGIN
  UPDATE counters SET last = max(last, old.id) WHERE name = 'players';
END;
CREATE TRIGGER match_deleted AFTER DELETE ON matches BEGIN
  UPDATE counters SET last = max(last, old.id) WHERE name = 'matches';
END;
CREATE TRIGGER tournament_deleted AFTER DELETE ON tournaments BEGIN
  UPDATE counters SET last = max(last, old.id) WHERE name = 'tournaments';
END;

-- How many commits have held more than moves. See mark.hpp.
INSERT INTO counters VALUES ('commits', 0);

-- Where a match came from, as in the protocol's MatchOrigin. A spec is the protocol's DealSpec, or NULL. An older match
-- has a purpose and a spec only if it was in a tournament.
ALTER TABLE matches ADD COLUMN purpose INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN spec BLOB;
ALTER TABLE matches ADD COLUMN chosen_first INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET purpose = 4, spec = (SELECT spec_in_rules(rules) FROM tournaments WHERE id = tournament)
WHERE tournament != 0;

-- The mover's clock in ms after each move, four little-endian bytes each, ending with the last move in `moves`.
ALTER TABLE matches ADD COLUMN move_clocks BLOB NOT NULL DEFAULT x'';

-- The times that a match began with; NULL in an older one.
ALTER TABLE matches ADD COLUMN allowance_ms INTEGER;
ALTER TABLE matches ADD COLUMN first_move_ms INTEGER;

CREATE INDEX ended_by_tournament ON matches (tournament, id) WHERE reason IS NOT NULL AND tournament != 0;

-- A reason holds no name. Where `detail_names` is a seat, {} in `detail` stands for the name of its player.
ALTER TABLE matches ADD COLUMN detail_names INTEGER NOT NULL DEFAULT 0;
WITH sentences (template) AS (VALUES ('{} made no first move'), ('the host has banned {}'))
UPDATE matches SET detail = template, detail_names = iif(players.id = first, 1, 2)
FROM sentences, players
WHERE detail != '' AND players.id IN (first, second) AND detail = replace(template, '{}', players.name);

-- An entry is a player, or a name that the host entered and nobody has claimed. The messages in `tournaments` and
-- `tournament_standings` hold no names: a champion is entry 0, and `place` says whose line of the standings is whose.
ALTER TABLE tournament_entries RENAME TO named_entries;
CREATE TABLE tournament_entries (
  tournament INTEGER NOT NULL REFERENCES tournaments,
  id INTEGER NOT NULL,         -- the order of entry, from 0
  player INTEGER REFERENCES players,
  unclaimed_name TEXT,
  came INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL,
  place INTEGER,               -- once finished: its line of the standings, from 0
  PRIMARY KEY (tournament, id),
  CHECK ((player IS NULL) != (unclaimed_name IS NULL))
) STRICT, WITHOUT ROWID;
WITH keys AS MATERIALIZED (SELECT name_key(name) AS key, min(id) AS player FROM players GROUP BY 1)
INSERT INTO tournament_entries
SELECT tournament, id, player, iif(player IS NULL, name, NULL), came, withdrawn, place_in_standings(standings, name)
FROM named_entries LEFT JOIN keys ON key = name_key(name) LEFT JOIN tournament_standings USING (tournament);
DROP TABLE named_entries;
UPDATE tournaments SET rules = rules_without_names(rules), summary = iif(stage = 5, without_names(summary), summary);
UPDATE tournament_standings SET standings = without_names(standings);

-- Starts, Swiss and timed tournaments, and the host's corrections. An older tournament's start is not known.
ALTER TABLE tournaments ADD COLUMN started_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN draws_over INTEGER NOT NULL DEFAULT 0;
UPDATE tournaments SET started_at = 1
WHERE id IN (SELECT tournament FROM tournament_pairings UNION SELECT tournament FROM tournament_pairs);
ALTER TABLE tournament_entries ADD COLUMN disqualified INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN annulment INTEGER NOT NULL DEFAULT 0;  -- the protocol's Annulment
CREATE TABLE tournament_draws (
  tournament INTEGER NOT NULL REFERENCES tournaments,
  earlier INTEGER NOT NULL,
  later INTEGER NOT NULL,      -- the same entry for byes
  meetings INTEGER NOT NULL,
  round INTEGER NOT NULL,      -- of the last meeting
  PRIMARY KEY (tournament, earlier, later)
) STRICT, WITHOUT ROWID;

-- Ratings. The columns of schema 1 hold the standing on fair deals, and those here the one on contest deals. A proven
-- rating leaves out the games against provisional opponents; an older rating is taken as proven.
ALTER TABLE players ADD COLUMN proven_rating REAL NOT NULL DEFAULT 1500;
ALTER TABLE players ADD COLUMN proven_deviation REAL NOT NULL DEFAULT 350;
ALTER TABLE players ADD COLUMN proven_volatility REAL NOT NULL DEFAULT 0.06;
UPDATE players SET proven_rating = rating, proven_deviation = deviation, proven_volatility = volatility;
ALTER TABLE players ADD COLUMN contest_rating REAL NOT NULL DEFAULT 1500;
ALTER TABLE players ADD COLUMN contest_deviation REAL NOT NULL DEFAULT 350;
ALTER TABLE players ADD COLUMN contest_volatility REAL NOT NULL DEFAULT 0.06;
ALTER TABLE players ADD COLUMN contest_proven_rating REAL NOT NULL DEFAULT 1500;
ALTER TABLE players ADD COLUMN contest_proven_deviation REAL NOT NULL DEFAULT 350;
ALTER TABLE players ADD COLUMN contest_proven_volatility REAL NOT NULL DEFAULT 0.06;
ALTER TABLE players ADD COLUMN contest_rated_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN contest_wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN contest_draws INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN contest_losses INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN walkout_games_owed INTEGER NOT NULL DEFAULT 0;
-- A match has contest ratings if it counts for them, and its rating changes are then theirs.
ALTER TABLE matches ADD COLUMN first_contest_rating INTEGER;
ALTER TABLE matches ADD COLUMN first_contest_provisional INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN second_contest_rating INTEGER;
ALTER TABLE matches ADD COLUMN second_contest_provisional INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN why_unrated INTEGER NOT NULL DEFAULT 0;  -- as in server/model/records.hpp

-- The latest daily deal, and each player's latest try at one. A day is counted from 1970.
CREATE TABLE daily_deal (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  day INTEGER NOT NULL,
  pile TEXT NOT NULL,
  words TEXT NOT NULL
) STRICT;
CREATE TABLE daily_tries (
  player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
  day INTEGER NOT NULL,
  match INTEGER NOT NULL,      -- the host may have removed it since
  streak INTEGER NOT NULL,
  wins_before INTEGER NOT NULL,
  won INTEGER NOT NULL
) STRICT;

-- Corrections. The counter is 1 from an erasure until the store's files have been rewritten without what it removed.
INSERT INTO counters VALUES ('traces', 0);
CREATE TABLE backups (
  path TEXT PRIMARY KEY        -- of one that this server wrote
) STRICT, WITHOUT ROWID;
CREATE TABLE seasons (
  number INTEGER PRIMARY KEY,  -- from 2
  key TEXT NOT NULL,
  started_at INTEGER NOT NULL
) STRICT;

-- Who a player is. `old_names` has spaces between them, and `device_tokens` a SHA-256 for each. Only those who are
-- enrolled have a `full_name`; see server/accounts/enrolments.hpp for their cards.
ALTER TABLE players ADD COLUMN old_names TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN device_tokens BLOB NOT NULL DEFAULT x'';
ALTER TABLE players ADD COLUMN owner INTEGER NOT NULL DEFAULT 0;  -- the author of a further bot
ALTER TABLE players ADD COLUMN full_name TEXT;
ALTER TABLE players ADD COLUMN card_salt TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN code_hash TEXT NOT NULL DEFAULT '';

-- The host's console, as in server/model/console_records.hpp.
CREATE TABLE console_sessions (
  id INTEGER PRIMARY KEY,
  secret_hash BLOB NOT NULL,
  opened_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  address TEXT NOT NULL
) STRICT;
INSERT INTO counters VALUES ('console_sessions', 0);
CREATE TRIGGER console_session_deleted AFTER DELETE ON console_sessions BEGIN
  UPDATE counters SET last = max(last, old.id) WHERE name = 'console_sessions';
END;
CREATE TABLE host_actions (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  request TEXT NOT NULL,
  players BLOB NOT NULL,       -- four little-endian bytes for each id
  details TEXT NOT NULL,       -- with spaces between them
  console_session INTEGER NOT NULL,
  failed INTEGER NOT NULL
) STRICT;
CREATE TABLE word_lists (
  name TEXT PRIMARY KEY,
  file BLOB NOT NULL,
  options BLOB NOT NULL
) STRICT;

-- The ladder. A dictionary of one of its deals has no `words`: it is the contest deal of that size and seed.
ALTER TABLE dictionaries ADD COLUMN letters INTEGER CHECK (letters BETWEEN 2 AND 62);
ALTER TABLE dictionaries ADD COLUMN seed INTEGER;
CREATE TABLE ladder_deals (
  id INTEGER PRIMARY KEY,
  letters INTEGER NOT NULL CHECK (letters BETWEEN 2 AND 62),
  seed INTEGER NOT NULL,
  last_version INTEGER NOT NULL  -- it serves no later one
) STRICT;
CREATE TABLE ladder_settings (
  freeze_at INTEGER NOT NULL,
  freeze_ordinal INTEGER NOT NULL,
  languages BLOB NOT NULL      -- the protocol's Languages
) STRICT;
INSERT INTO ladder_settings VALUES (0, 0, x'');
CREATE TABLE ladder_bundles (
  hash TEXT PRIMARY KEY,
  files BLOB NOT NULL          -- the protocol's Bundle
) STRICT;
-- Where another table names a version, an id below 100 is an anchor. An `ordinal` orders all that authors do.
CREATE TABLE ladder_versions (
  id INTEGER PRIMARY KEY,
  author INTEGER NOT NULL REFERENCES players,
  player INTEGER NOT NULL REFERENCES players,
  number INTEGER NOT NULL,
  hash TEXT NOT NULL REFERENCES ladder_bundles,  -- empty once its author is erased
  language TEXT NOT NULL,
  state INTEGER NOT NULL CHECK (state IN (1, 3, 4)),  -- waiting, accepted, rejected
  date INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  previous INTEGER NOT NULL,
  log TEXT NOT NULL
) STRICT;
INSERT INTO counters VALUES ('ladder_versions', 0);
CREATE TRIGGER version_deleted AFTER DELETE ON ladder_versions BEGIN
  UPDATE counters SET last = max(last, old.id) WHERE name = 'ladder_versions';
END;
CREATE TABLE ladder_choices (
  ordinal INTEGER PRIMARY KEY,
  date INTEGER NOT NULL,
  author INTEGER NOT NULL REFERENCES players,
  version INTEGER NOT NULL     -- 0 for a withdrawal
) STRICT;
-- The sums of the games between two versions, which the ratings are fitted to.
CREATE TABLE ladder_meetings (
  lower INTEGER NOT NULL,
  higher INTEGER NOT NULL,
  lower_wins INTEGER NOT NULL,
  higher_wins INTEGER NOT NULL,
  lower_faults INTEGER NOT NULL,
  higher_faults INTEGER NOT NULL,
  draws INTEGER NOT NULL,
  last_deal INTEGER NOT NULL,
  PRIMARY KEY (lower, higher)
) STRICT, WITHOUT ROWID;
CREATE TABLE ladder_games (
  match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
  seat INTEGER NOT NULL,
  version INTEGER NOT NULL,
  opponent INTEGER NOT NULL,   -- 0 for a challenger
  purpose INTEGER NOT NULL,
  half_points INTEGER NOT NULL,
  first_ply INTEGER NOT NULL,
  cpu_ms BLOB NOT NULL,        -- four little-endian bytes for each of the seat's turns from that ply on
  wrote_errors INTEGER NOT NULL,
  PRIMARY KEY (match, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX games_of_version ON ladder_games (version, half_points, match DESC);
CREATE TABLE ladder_errors (
  id INTEGER PRIMARY KEY,
  match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
  seat INTEGER NOT NULL,
  author INTEGER NOT NULL,
  errors BLOB NOT NULL,        -- the protocol's PlayedGame, with only the seat's turns and only their `errors`
  UNIQUE (match, seat)
) STRICT;
CREATE INDEX errors_of_author ON ladder_errors (author, id);
CREATE TABLE ladder_finals (
  number INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  rules BLOB NOT NULL,         -- the protocol's TournamentRules
  versions BLOB NOT NULL,      -- four little-endian bytes for each entry
  seeds BLOB NOT NULL,         -- eight for each deal
  stopped INTEGER NOT NULL
) STRICT;
CREATE TABLE ladder_final_pairs (
  final INTEGER NOT NULL REFERENCES ladder_finals,
  earlier INTEGER NOT NULL,
  later INTEGER NOT NULL,
  deal INTEGER NOT NULL,
  earlier_wins INTEGER NOT NULL,
  later_wins INTEGER NOT NULL,
  earlier_forfeits INTEGER NOT NULL,
  later_forfeits INTEGER NOT NULL,
  draws INTEGER NOT NULL,
  completed INTEGER NOT NULL,
  margin REAL NOT NULL,
  PRIMARY KEY (final, earlier, later, deal)
) STRICT, WITHOUT ROWID;
)sql";

}  // namespace letterpile::server
