// The first step of the schema, as it was released. It never changes; schema_2.hpp goes on from it.
#pragma once

#include <string_view>

namespace letterpile::server {

inline constexpr std::string_view schema_1 = R"sql(
CREATE TABLE players (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  token_hash TEXT NOT NULL,    -- SHA-256 in hex; empty for a house bot
  bot INTEGER NOT NULL,
  banned INTEGER NOT NULL,
  rating REAL NOT NULL,
  deviation REAL NOT NULL,
  volatility REAL NOT NULL,
  rated_at INTEGER NOT NULL,   -- seconds since 1970
  wins INTEGER NOT NULL,
  draws INTEGER NOT NULL,
  losses INTEGER NOT NULL
) STRICT;

-- Large dictionaries, each once. `words` has a line "LETTERS SCORE SPELLING" for each word.
CREATE TABLE dictionaries (
  hash TEXT PRIMARY KEY,
  words TEXT NOT NULL
) STRICT;

CREATE TABLE matches (
  id INTEGER PRIMARY KEY,
  first INTEGER NOT NULL REFERENCES players,
  first_bot INTEGER NOT NULL,
  first_rating INTEGER NOT NULL,
  first_provisional INTEGER NOT NULL,
  first_key TEXT NOT NULL,
  second INTEGER NOT NULL REFERENCES players,
  second_bot INTEGER NOT NULL,
  second_rating INTEGER NOT NULL,
  second_provisional INTEGER NOT NULL,
  second_key TEXT NOT NULL,
  base_ms INTEGER NOT NULL,
  increment_ms INTEGER NOT NULL,
  rated INTEGER NOT NULL,
  practice INTEGER NOT NULL,
  tournament INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  opening_plies INTEGER NOT NULL,
  pile TEXT NOT NULL,
  moves BLOB NOT NULL,         -- a byte a move: the letter's place in the pile. A live match goes on in move_log.
  first_clock_ms INTEGER NOT NULL,
  second_clock_ms INTEGER NOT NULL,
  reason INTEGER,              -- the protocol's EndReason; NULL while the match is live
  ended_at INTEGER,
  end_order INTEGER,           -- from 1, as the results came; ratings changed in this order
  winner INTEGER,              -- 1 or 2, the protocol's Seat; 0 for none
  detail TEXT,
  first_score INTEGER,
  second_score INTEGER,
  first_rating_change INTEGER,
  second_rating_change INTEGER,
  dictionary TEXT REFERENCES dictionaries,
  words TEXT,                  -- a small dictionary, in place of the last column
  CHECK ((dictionary IS NULL) != (words IS NULL))
) STRICT;
CREATE INDEX live_matches ON matches (id) WHERE reason IS NULL;
CREATE UNIQUE INDEX ended_in_order ON matches (end_order) WHERE end_order IS NOT NULL;
CREATE INDEX ended_by_first ON matches (first, id) WHERE reason IS NOT NULL;
CREATE INDEX ended_by_second ON matches (second, id) WHERE reason IS NOT NULL;

-- One row for the moves of each commit, ten bytes a move: match (4), ply (1), letter (1), clock in ms (4), all
-- little-endian. Old rows are folded into the matches that are still live, and deleted.
CREATE TABLE move_log (
  id INTEGER PRIMARY KEY,
  moves BLOB NOT NULL
) STRICT;

CREATE TABLE tournaments (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  rules BLOB NOT NULL,         -- the protocol's TournamentRules
  stage INTEGER NOT NULL CHECK (stage BETWEEN 1 AND 5),  -- open, closed, stopping, overdue, finished
  summary BLOB NOT NULL        -- once finished: the protocol's Tournament, without its standings
) STRICT;
CREATE INDEX unfinished_tournaments ON tournaments (id) WHERE stage != 5;

-- The protocol's Tournament, as it was when the tournament finished.
CREATE TABLE tournament_standings (
  tournament INTEGER PRIMARY KEY REFERENCES tournaments,
  standings BLOB NOT NULL
) STRICT;

CREATE TABLE tournament_entries (
  tournament INTEGER NOT NULL REFERENCES tournaments,
  id INTEGER NOT NULL,         -- the order of entry, from 0
  name TEXT NOT NULL,
  came INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL,
  PRIMARY KEY (tournament, id)
) STRICT, WITHOUT ROWID;

-- The settled games between two entries.
CREATE TABLE tournament_pairings (
  tournament INTEGER NOT NULL REFERENCES tournaments,
  earlier INTEGER NOT NULL,
  later INTEGER NOT NULL,
  earlier_wins INTEGER NOT NULL,
  later_wins INTEGER NOT NULL,
  earlier_forfeits INTEGER NOT NULL,
  later_forfeits INTEGER NOT NULL,
  draws INTEGER NOT NULL,
  both_lost INTEGER NOT NULL,
  dropped INTEGER NOT NULL,
  completed INTEGER NOT NULL,  -- played to the last letter
  margin REAL NOT NULL,        -- the earlier's score less the later's, summed over those
  PRIMARY KEY (tournament, earlier, later)
) STRICT, WITHOUT ROWID;

-- The pairs of games that are scheduled and not yet complete.
CREATE TABLE tournament_pairs (
  tournament INTEGER NOT NULL REFERENCES tournaments,
  earlier INTEGER NOT NULL,
  later INTEGER NOT NULL,
  number INTEGER NOT NULL,
  games_left INTEGER NOT NULL,
  deal_match INTEGER REFERENCES matches,  -- its first match, which holds the deal
  live_match INTEGER REFERENCES matches,
  PRIMARY KEY (tournament, earlier, later, number)
) STRICT, WITHOUT ROWID;
)sql";

}  // namespace letterpile::server
