// Every limit and time-out of a server. Those in the structs are defaults, and `serve` has a flag for each. The
// constants after them are fixed. The limits of a name and of a deal are the game's own: see proto/name.hpp and game/.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace letterpile::server {

/// What the network enforces, on every carrier alike.
struct NetworkLimits {
  std::uint32_t frame_bytes = 1 << 20;
  /// The largest message until the connection's hello is accepted. It also bounds the head of an HTTP request.
  std::uint32_t hello_frame_bytes = 8 << 10;
  /// From connecting to an accepted hello: long enough to type one into `nc`.
  std::chrono::milliseconds hello_time{60'000};
  /// From the first byte of a message to its last.
  std::chrono::milliseconds frame_time{30'000};
  /// The silence after which a peer is asked for a sign of life. Three times this, and it is taken for dead.
  std::chrono::milliseconds heartbeat{15'000};
  std::uint32_t connections = 20'000;
  /// Does not apply to loopback, where a reverse proxy brings everyone in.
  std::uint32_t connections_per_address = 500;
  /// What may wait for a peer that does not read.
  std::uint32_t outgoing_bytes = 4 << 20;
  /// Unfinished messages and unsent replies of all connections together. It counts as at least twice what one may hold.
  std::uint32_t buffered_bytes = 32 << 20;
};

/// What the service enforces. The house bots are free of the limits per player.
struct ServiceLimits {
  std::uint32_t connections_per_player = 16;  ///< One plays, and the others are read-only.
  std::uint32_t matches_per_player = 64;
  std::uint32_t challenges_per_player = 64;  ///< Open challenges, invitations and seeks together.
  std::uint32_t watches_per_connection = 256;
  std::uint32_t own_deal_words = 20'000;
  /// On average; a connection may save up five seconds' worth. Legal moves are not counted.
  std::uint32_t requests_per_second = 100;
  std::uint32_t submissions_per_hour = 30;  ///< To the ladder, with choices of an earlier version.
  /// For dealing, hints and analysis, in each minute.
  std::chrono::milliseconds engine_time{20'000};
  /// For one hint or analysis.
  std::chrono::milliseconds review_time{2'000};

  std::chrono::milliseconds challenge_time{120'000};
  std::chrono::milliseconds invitation_time = std::chrono::hours(7 * 24);
  /// Of each move, this much is not charged: it covers the network.
  std::chrono::milliseconds move_allowance{200};
  /// For each seat's first move, which its clock does not pay for.
  std::chrono::milliseconds first_move_time{120'000};
  /// How long a match waits for a player without a connection.
  std::chrono::milliseconds grace_time{120'000};
  /// Replaces `first_move_time` and `grace_time` in a person's unrated game against a house bot.
  std::chrono::milliseconds practice_grace_time{86'400'000};

  // Budgets of the whole server. An address other than loopback may use half of each of the last three.

  /// For the large deals of offers and live matches. Deals that players bring may use half of it.
  std::uint32_t deal_memory_mb = 64;
  /// What programs, their logs, and matches outside tournaments may add to the store in a day.
  std::uint32_t stored_mb_per_day = 2'000;
  /// Names on the roster are not counted.
  std::uint32_t new_names_per_day = 50'000;
  /// Open at once. They are the only offers that outlast a connection.
  std::uint32_t invitations = 5'000;
};

struct StoreLimits {
  /// How long a full or failing disk is tried again, with play paused, before the server stops.
  std::chrono::milliseconds disk_patience{30'000};
};

// Connections.

/// Descriptors that connections may not use up: the store needs some, and so does telling a refused peer why.
inline constexpr std::uint64_t kept_descriptors = 128;
/// Refused connections that are held open until they can be told why.
inline constexpr std::uint64_t most_refused_waiting = 1024;
/// How long a refused connection has to show its carrier, so that it is told why in a form that it can read.
inline constexpr std::chrono::milliseconds refusal_time{2'000};
/// After a peer of JSON lines has half-closed and has its replies, events may follow for this long.
inline constexpr std::chrono::milliseconds half_closed_time{250};
/// How long a socket stays after its last byte, for the peer to close first. Closing a socket with unread input sends
/// a reset, which can destroy a goodbye on its way.
inline constexpr std::chrono::milliseconds linger_time{2'000};
/// How long a stopping server waits for its last messages to go out.
inline constexpr std::chrono::milliseconds stop_time{1'000};
/// Refused hellos on one connection: enough to mend a mistyped name or code.
inline constexpr int hellos_per_connection = 5;
/// After this many wrong join or sign-in codes from one address, its hellos wait their turn, and only so many wrong
/// ones are judged in a second. When too many wait, the next is told to come again.
inline constexpr double free_wrong_codes = 60;
inline constexpr double wrong_codes_per_second = 5;
inline constexpr std::size_t most_waiting_hellos = 100;
/// The same two for all addresses together. Beyond them, a wrong code counts as this many against its address.
inline constexpr double free_wrong_codes_in_all = 600;
inline constexpr double wrong_codes_per_second_in_all = 20;
inline constexpr double weight_of_a_code_in_a_search = 30;

// Accounts.

inline constexpr std::size_t most_people_in_a_class = 2'000;
/// All of their cards fit in a reply.
inline constexpr std::size_t most_enrolled = 5'000;
/// Of a link that becomes a QR code.
inline constexpr std::size_t most_link_bytes = 1000;
inline constexpr int notices_in_a_reply = 200;
inline constexpr std::size_t further_bots_per_author = 8;
/// With this many, players can no longer take a new name by themselves.
inline constexpr std::size_t most_old_names = 10;
/// Signed in with a code. One more signs the oldest out.
inline constexpr std::size_t devices_per_player = 50;
inline constexpr std::chrono::minutes sign_in_code_time{10};
inline constexpr int sign_out_keys_in_a_hello = 16;
/// A challenge waits this long for a person whose connection has closed, as it does when a page is reloaded.
inline constexpr std::chrono::seconds challenge_reconnect_time{10};

// The console.

inline constexpr std::chrono::minutes console_link_time{15};
inline constexpr std::chrono::hours console_session_time{12};
/// With the links that wait.
inline constexpr std::size_t most_console_sessions = 100;
inline constexpr std::size_t min_console_token_bytes = 16;
inline constexpr std::size_t players_in_an_action = 20;
inline constexpr int actions_in_a_page = 200;
inline constexpr std::size_t most_upload_bytes = 32 << 20;
inline constexpr std::size_t most_uploaded_lists = 20;
inline constexpr int words_in_a_report = 20;
inline constexpr std::size_t bytes_in_a_backup_part = 256 << 10;
/// How long an uploaded file, or a backup for downloading, is held after its last use.
inline constexpr std::chrono::minutes transfer_time{10};
/// The host is warned when the disk has less room than this, beyond that for a copy of the store.
inline constexpr std::uint64_t low_disk_bytes = 200 << 20;
/// The host is also warned when there has been no backup for this long, and when a job has waited this long for a slot.
inline constexpr std::chrono::days backup_overdue{7};
inline constexpr std::chrono::minutes job_overdue{10};
/// Kept free for erasing and removing.
inline constexpr std::uint64_t reserved_disk_bytes = 4 << 20;

// The I/O thread.

/// How long one connection may keep it. A request that has begun is finished.
inline constexpr std::chrono::microseconds turn_time{500};
/// A larger message is converted on another thread.
inline constexpr std::size_t inline_binary_request_bytes = 32 << 10;
inline constexpr std::size_t inline_json_request_bytes = 2 << 10;
/// For a reply in JSON, by its binary size. While the thread is contended, the smaller limit applies.
inline constexpr std::size_t inline_json_reply_bytes = 2 << 10;
inline constexpr std::size_t contended_json_reply_bytes = 160;
/// While this much waits to be converted for a connection, its next requests are not read.
inline constexpr std::size_t most_unconverted_bytes = 64 << 10;

// Requests.

/// A connection may save up this many seconds' worth of requests.
inline constexpr double burst_seconds = 5;
/// A connection is closed once this many seconds' worth of its requests have been refused for their rate.
inline constexpr double flood_seconds = 30;
/// While this many of a connection's requests wait for the store, its next ones are not read.
inline constexpr int reads_per_connection = 8;
/// While this much waits for a commit, a connection's request is followed by no other until its reply has gone out.
inline constexpr std::size_t most_held_bytes = 8 << 20;
/// A deal that takes more memory than this is a large one, for the budgets of the server.
inline constexpr std::size_t ordinary_deal_bytes = 4 << 10;
/// What a match adds to the store beside its words.
inline constexpr std::size_t stored_bytes_per_match = 250;
/// The same for a pair of the ladder's games, beside their standard error.
inline constexpr double stored_bytes_per_pair = 2'200;
/// A larger program is a large one, for the budget of the store.
inline constexpr std::size_t ordinary_bundle_bytes = 32 << 10;
/// Of that budget, the part that is open to large deals, large programs and the ladder's games, and the part that is
/// open to standard error. So whoever fills it with those stops no ordinary match or submission.
inline constexpr double large_things_part_of_disk = 0.8;
inline constexpr double logs_part_of_disk = 0.5;
/// The period to which `ServiceLimits::engine_time` applies.
inline constexpr std::chrono::seconds engine_period{60};
/// How many of a player's ended matches are remembered by their keys, for a client that sends an offer again.
inline constexpr std::size_t keys_remembered = ServiceLimits().challenges_per_player;
/// After a restart, those keys are taken from this many of the last matches.
inline constexpr int recent_matches_loaded = 1000;

// What a request may hold.

inline constexpr std::size_t min_token_bytes = 8;
inline constexpr std::size_t max_token_bytes = 256;
inline constexpr std::size_t max_key_bytes = 64;
inline constexpr int most_checked_deals = 64;
/// Of one letter, with its accents written apart.
inline constexpr std::size_t max_letter_bytes = 16;
/// Of a word's letters, and of its spelling. It bounds every message that lists words.
inline constexpr std::size_t max_word_bytes = 200;
/// In characters. A longer message with a decline or a fault is cut, and a longer title is refused.
inline constexpr std::size_t max_decline_length = 200;
inline constexpr std::size_t max_fault_length = 500;
inline constexpr std::size_t longest_title = 100;

// What a reply may hold.

/// Up to these sizes a dictionary is small, and travels inside each match.
inline constexpr std::size_t inline_words = 500;
inline constexpr std::size_t inline_bytes = 16 << 10;
inline constexpr std::size_t bytes_in_a_page_of_words = 128 << 10;
inline constexpr std::size_t words_in_a_tally = 200;
inline constexpr std::size_t swings_in_a_ply = 50;
inline constexpr int players_in_a_page = 200;
inline constexpr int items_in_a_lobby_list = 50;
inline constexpr int items_in_an_admin_page = 1000;
inline constexpr std::uint32_t matches_in_a_page = 200;
/// A page of whole matches ends with the one that passes this.
inline constexpr std::size_t bytes_in_a_page_of_matches = 128 << 10;
inline constexpr std::uint32_t standings_in_a_list = 500;
inline constexpr std::size_t tournaments_in_a_list = 200;
inline constexpr int live_matches_in_a_tournament = 50;
inline constexpr int forfeits_in_a_tournament = 500;
/// How often a tournament that depends on the date notes that the server is running.
inline constexpr std::uint32_t tournament_pulse_seconds = 5;
/// After downtime, a tournament's last date leaves its players at least this long to come back.
inline constexpr std::uint32_t comeback_seconds = 60;
/// A date that leaps by more than this counts as downtime: the machine was asleep.
inline constexpr std::int64_t longest_date_leap_seconds = 120;
/// With more players than this, a tournament's standings hold no cross table.
inline constexpr std::size_t cross_table_players = 64;

// The log.

/// Of each kind of event. Further lines are dropped, and counted.
inline constexpr int log_lines_per_second = 20;
inline constexpr int log_burst_lines = 500;
/// What may wait for a reader of the log that has paused.
inline constexpr std::size_t log_queue_bytes = 1 << 20;
/// A longer value is cut.
inline constexpr std::size_t log_value_bytes = 1000;
/// How long a process that is ending waits for such a reader.
inline constexpr std::chrono::milliseconds log_flush_time{1'000};

// Rated matches outside tournaments.

/// A first move has as long as the match's clock, but at least this long, for a program to start.
inline constexpr std::chrono::seconds least_rated_first_move_time{10};
/// How long a player who keeps walking out can neither offer nor accept a rated match.
inline constexpr std::chrono::minutes walkout_pause{10};
/// Rated contest matches at once for `house-perfect`. With more, its searches would share too little of the machine.
inline constexpr std::size_t rated_house_contests = 8;

// Tournaments.

inline constexpr std::uint32_t most_tournament_players = 500;
/// For each pairing.
inline constexpr std::uint32_t most_tournament_pairs = 1'000'000;
/// Counts of games are 32-bit.
inline constexpr std::uint64_t most_tournament_games = 2'000'000'000;
/// Live at once, unless the tournament's rules give a number.
inline constexpr std::uint32_t default_tournament_matches = 32;
/// What a tournament's rules may set.
inline constexpr std::chrono::milliseconds longest_move_allowance = std::chrono::hours(1);
inline constexpr std::chrono::milliseconds longest_first_move = std::chrono::hours(7 * 24);
/// Live at once for one house bot in one tournament.
inline constexpr std::uint32_t house_matches_at_once = 8;
inline constexpr std::uint32_t default_swiss_rounds = 5;
inline constexpr std::uint32_t most_swiss_rounds = 50;
inline constexpr std::uint32_t default_timed_minutes = 30;
inline constexpr std::uint32_t most_timed_minutes = 1440;
/// For each meeting of a Swiss or timed tournament.
inline constexpr std::uint32_t most_pairs_in_a_meeting = 100;
/// The countdown before a person's game.
inline constexpr std::chrono::milliseconds default_ready_time{20'000};
inline constexpr std::chrono::milliseconds longest_ready_time = std::chrono::minutes(10);
/// For one game. Without a limit, a player could put it off for ever by leaving and coming back.
inline constexpr int most_countdowns = 3;
/// How long a Swiss or timed tournament waits for a player who has left.
inline constexpr std::chrono::milliseconds default_swiss_absence{60'000};
inline constexpr std::chrono::milliseconds default_timed_absence{20'000};
inline constexpr std::chrono::milliseconds shortest_absence{1'000};
inline constexpr std::chrono::milliseconds longest_absence = std::chrono::hours(7 * 24);
/// In a timed tournament: how long two who have just met wait for other opponents before they meet again.
inline constexpr std::chrono::milliseconds timed_rematch_wait{15'000};

// The ladder: what an author hands in, and what is kept of it.

/// Of a program's files together. As JSON it still fits in a message.
inline constexpr std::size_t bundle_bytes = 512 << 10;
inline constexpr std::size_t bundle_files = 100;
inline constexpr std::size_t max_path_bytes = 200;
/// Of the project from which those are chosen: the entries that are looked at, which must fit in a message beside them.
inline constexpr std::size_t most_project_entries = 2500;
inline constexpr std::size_t longest_project_path_bytes = 2048;
inline constexpr std::size_t deepest_project_path = 64;
/// Archives within archives.
inline constexpr int deepest_project_archive = 3;
/// How often a choice may ask for more.
inline constexpr int most_project_rounds = 64;
/// What is unpacked to choose a program: by the server from one request, and by a command from its user's files.
inline constexpr std::uint64_t submitted_unpacked_bytes = 16 << 20;
inline constexpr std::uint64_t locally_unpacked_bytes = std::uint64_t{2} << 30;
/// With a version on the ladder.
inline constexpr std::size_t most_ladder_authors = 500;
/// Of the words of the compiler and the check.
inline constexpr std::size_t kept_build_log_bytes = 16 << 10;
/// Of one program's standard error in one game, and of how many of an author's games.
inline constexpr std::size_t kept_error_bytes = 16 << 10;
inline constexpr int games_with_errors_kept = 500;
inline constexpr std::size_t waits_for_a_build = 64;
/// Test runs that wait or run at once.
inline constexpr int test_runs_of_a_person = 3;
inline constexpr std::size_t most_test_runs = 500;
/// The engine's time for the mistakes in each game of a test run.
inline constexpr std::chrono::milliseconds quick_review_time{250};
inline constexpr std::size_t versions_in_a_list = 200;
inline constexpr int series_in_a_history = 20;

// The ladder: its games.

/// The CPU time of a program's first turn that is not charged.
inline constexpr std::chrono::milliseconds hosted_start_time{1'000};
/// A version has played enough once its own games give it this interval, in Elo, or after this many pairs.
inline constexpr double settled_interval = 85;
inline constexpr std::uint32_t most_ladder_pairs = 90;
inline constexpr std::uint32_t pairs_against_previous = 5;
inline constexpr std::chrono::milliseconds longest_fit_rest{5'000};
/// Deals that stay in memory for the next pairings.
inline constexpr std::size_t ladder_deals_kept = 16;
inline constexpr std::uint32_t default_final_pairs = 5;
inline constexpr std::size_t most_final_pairs = 100;
/// The pairs of programs that no longer build that finals forfeit in one step.
inline constexpr int forfeits_at_once = 50;
/// Challenges to hosted programs that a worker holds for each of its slots. A paused program needs only memory.
inline constexpr std::uint32_t seats_per_slot = 2;
/// The longest clock of such a challenge.
inline constexpr std::chrono::milliseconds longest_hosted_base{600'000};
inline constexpr std::chrono::milliseconds longest_hosted_increment{10'000};

// The ladder: its workers.

inline constexpr std::uint32_t most_worker_slots = 1024;
inline constexpr int most_languages = 64;
inline constexpr int most_extensions = 16;
inline constexpr std::size_t max_language_bytes = 32;
inline constexpr std::size_t max_starter_bytes = 16 << 10;
/// A job is taken back from a worker that is silent about it for this long, plus this many times both whole clocks.
inline constexpr std::chrono::milliseconds job_patience{300'000};
inline constexpr int job_patience_in_clocks = 50;
/// How often a challenge may fail before it is called off, and an accepted version's build before it forfeits.
inline constexpr int tries_for_a_job = 3;
/// How long a worker leaves a version alone after failing at it, and how long it gets no job after being silent about
/// one. Each doubles with every further failure, up to the third.
inline constexpr std::chrono::milliseconds pause_after_failed_job{2'000};
inline constexpr std::chrono::milliseconds pause_after_silence{30'000};
inline constexpr std::chrono::milliseconds longest_pause_after_failures = std::chrono::minutes(10);

// The ladder: each person's share of the workers' time.

/// How far a build or a challenge's move may run ahead of that share, and how far a final's pair.
inline constexpr std::chrono::milliseconds advance_for_a_wait{20'000};
inline constexpr std::chrono::milliseconds advance_for_a_final{10'000};
/// A version is nobody's opponent while its author is further ahead of them than this.
inline constexpr std::chrono::milliseconds opponents_lead{5'000};
/// What a job counts for while it runs: at first as much as the person's last one, or this, and at most the second.
inline constexpr std::chrono::milliseconds first_job_estimate{1'000};
inline constexpr std::chrono::milliseconds longest_unfinished_charge{60'000};

/// For each search of a house bot, a hint or a review. More would not speed up a contest deal, and a block this small
/// needs no mapping of its own.
inline constexpr std::size_t search_hash_mb = 3;

}  // namespace letterpile::server
