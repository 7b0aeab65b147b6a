#include "server/store/store.hpp"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <tuple>

#include "base/descriptor.hpp"
#include "base/private_file.hpp"
#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"
#include "server/store/checks/checks.hpp"
#include "server/store/files/opening.hpp"
#include "server/store/files/reserve.hpp"
#include "server/store/tables/correction_tables.hpp"
#include "server/store/tables/ladder_tables.hpp"
#include "server/store/tables/statement.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {
namespace {

constexpr int busy_wait_ms = 1000;
/// The writer mostly appends. What it must read again, the system's file cache has.
constexpr int writer_cache_kib = 128;
/// A long reader makes the write-ahead log grow, and afterwards it is cut back to this. SQLite keeps it near 4 MB.
constexpr int kept_log_bytes = 8 << 20;

/// Holds a directory. The system lets go of it however the process ends.
Result<Descriptor> lock_directory(const std::string& directory) {
  // A file of its own: closing any descriptor of the database would drop SQLite's locks on it.
  const std::string path = directory + "/lock";
  Descriptor lock(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno == EWOULDBLOCK) {
    return fail("another server is using {}; stop it, or choose another --data", printable(directory));
  }
  return fail("cannot lock {}: {}", printable(path), std::generic_category().message(errno));
}

constexpr const char* save_account = R"sql(
  INSERT INTO players (id, name, token_hash, bot, banned,
    rating, deviation, volatility, proven_rating, proven_deviation, proven_volatility, rated_at, wins, draws, losses,
    contest_rating, contest_deviation, contest_volatility, contest_proven_rating, contest_proven_deviation,
    contest_proven_volatility, contest_rated_at, contest_wins, contest_draws, contest_losses, walkout_games_owed,
    old_names, device_tokens, owner, full_name, card_salt, code_hash, token_ended, kept_code_hash, class_id)
  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23,
    ?24, ?25, ?26, ?27, ?28, ?29, ?30, ?31, ?32, ?33, ?34, ?35)
  ON CONFLICT (id) DO UPDATE SET name = ?2, token_hash = ?3, bot = ?4, banned = ?5,
    rating = ?6, deviation = ?7, volatility = ?8, proven_rating = ?9, proven_deviation = ?10, proven_volatility = ?11,
    rated_at = ?12, wins = ?13, draws = ?14, losses = ?15,
    contest_rating = ?16, contest_deviation = ?17, contest_volatility = ?18, contest_proven_rating = ?19,
    contest_proven_deviation = ?20, contest_proven_volatility = ?21, contest_rated_at = ?22, contest_wins = ?23,
    contest_draws = ?24, contest_losses = ?25, walkout_games_owed = ?26,
    old_names = ?27, device_tokens = ?28, owner = ?29, full_name = ?30, card_salt = ?31, code_hash = ?32,
    token_ended = ?33, kept_code_hash = ?34, class_id = ?35)sql";
constexpr const char* save_match = R"sql(
  INSERT INTO matches (id, first, first_bot, first_rating, first_provisional, first_key, second, second_bot,
    second_rating, second_provisional, second_key, base_ms, increment_ms, rated, practice, tournament, started_at,
    opening_plies, pile, moves, first_clock_ms, second_clock_ms, dictionary, words, purpose, spec, chosen_first,
    allowance_ms, first_move_ms,
    first_contest_rating, first_contest_provisional, second_contest_rating, second_contest_provisional, why_unrated)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
    ?))sql";
constexpr const char* save_result = R"sql(
  UPDATE matches SET moves = ?, first_clock_ms = ?, second_clock_ms = ?, reason = ?, winner = ?, detail = ?,
    first_score = ?, second_score = ?, first_rating_change = ?, second_rating_change = ?, ended_at = ?,
    move_clocks = ?, detail_names = ?,
    end_order = 1 + coalesce((SELECT max(end_order) FROM matches WHERE end_order IS NOT NULL), 0)
  WHERE id = ? AND reason IS NULL)sql";

Blob as_blob(const std::vector<int>& moves) { return {moves.begin(), moves.end()}; }

using SharedDatabase = std::shared_ptr<SQLite::Database>;

class SqliteStore final : public Store {
 public:
  SqliteStore(Descriptor lock, SharedDatabase writer, std::array<SharedDatabase, 2> readers,
              const StoreOptions& options, std::string path)
      : lock_(std::move(lock)),
        path_(std::move(path)),
        mark_(options.directory),
        reserve_(options.directory),
        database_(std::move(writer)),
        archive_(std::move(readers[0])),
        second_archive_(std::move(readers[1])),
        log_rows_(options.log_rows) {}

  Started<Saved> load() override {
    try {
      begin();
      fold_moves(commands_);
      finish(false);
      Saved saved{.accounts = archive_.accounts(),
                  .live = archive_.live_matches(),
                  .recent = archive_.last_ended(recent_matches_loaded),
                  .last_player = last_id(*database_, "players"),
                  .last_match = last_id(*database_, "matches"),
                  .tournaments = load_tournaments(*database_, archive_),
                  .ladder = load_ladder(*database_),
                  .daily = load_daily(*database_),
                  .seasons = load_seasons(*database_),
                  .console = load_console(*database_),
                  .invitations = load_invitations(*database_)};
      check_saved(saved);
      check_ladder(saved);
      if (const auto wiped = wipe_traces(); !wiped) {
        log(LogLevel::warning, "traces_left", {{"error", wiped.error().message}});
      }
      return saved;
    } catch (const std::exception& error) {
      database_->tryExec("ROLLBACK");
      return tl::unexpected(store_error("load", path_, error));
    }
  }

  Result<void> commit(std::span<const Batch> batches) override {
    const auto save_all = [&] {
      for (const Batch& batch : batches) {
        for (const Account& account : batch.accounts) save(account);
        for (const MatchRecord& record : batch.begun) save_beginning(record);
        for (const MatchRecord& record : batch.ended) save_ending(record);
        save_tournaments(commands_, batch.tournaments);
        save_ladder(*database_, batch.ladder);
        save_lobby(commands_, batch);
        save_corrections(*database_, batch.corrections);
        save_console(commands_, batch.console);
      }
      append_moves(commands_, batches, log_rows_);
    };
    const auto has_moves = [](const Batch& batch) { return !batch.moves.empty(); };
    const auto removes = [](const Batch& batch) {
      return !batch.corrections.erasures.empty() || !batch.ladder.removed_versions.empty();
    };
    Result<void> saved = transact(save_all, std::ranges::any_of(batches, has_moves));
    if (!saved && std::ranges::any_of(batches, removes)) reserve_.release();  // For the next try.
    return saved;
  }

  Result<void> change(const std::function<void(SQLite::Database&)>& change) override {
    reserve_.release();
    return transact([&] { change(*database_); }, false);
  }

  Result<void> wipe_traces() override {
    return rewrite().map([this] { reserve_.keep(); });
  }

  Archive& archive() override { return archive_; }
  Archive& second_archive() override { return second_archive_; }

 private:
  Result<void> rewrite() {
    try {
      if (!has_traces(*database_)) return {};
      // No index leads from a dictionary to its matches, so each check of that reference would read all of them.
      database_->exec("PRAGMA foreign_keys = OFF");
      auto pruned = change(delete_unused_dictionaries);
      database_->exec("PRAGMA foreign_keys = ON");
      if (!pruned) return pruned;
      // SQLite's secure_delete would not reach what was freed before, nor the stale bytes in pages that are in use.
      database_->exec("VACUUM");
      if (database_->execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() != 0) {
        return fail("another program is reading {}", printable(path_));
      }
    } catch (const std::exception& error) {
      return fail("{}: {}", printable(path_), printable(error.what()));
    }
    return change([](SQLite::Database& database) { set_traces(database, false); });
  }

  Result<void> transact(const std::function<void()>& work, bool logged) {
    try {
      begin();
      work();
      finish(logged);
      return {};
    } catch (const std::exception& error) {
      database_->tryExec("ROLLBACK");  // It fails only where SQLite has rolled back by itself.
      return fail("{}: {}", printable(path_), printable(error.what()));
    }
  }

  void begin() {
    commands_.run("BEGIN IMMEDIATE");
    changes_before_ = static_cast<unsigned>(database_->getTotalChanges());
  }

  /// Commits, and moves the mark on. `logged` says that a row was added to the move log.
  void finish(bool logged) {
    const unsigned changes = static_cast<unsigned>(database_->getTotalChanges()) - changes_before_;
    Progress progress{commits_, 0};
    if (logged && changes == 1) {
      progress.log_row = database_->getLastInsertRowid();
    } else if (changes > 0 &&
               commands_.run("UPDATE counters SET last = ? WHERE name = 'commits'", ++progress.commits) != 1) {
      throw Damage("the counter of its commits is missing");
    }
    commands_.run("COMMIT");
    commits_ = progress.commits;
    if (changes > 0) mark_.write(progress);
  }

  void save(const Account& account) {
    const auto hex = [](const Digest& hash) { return hash == Digest() ? "" : to_hex(hash); };
    const Enrolment enrolment = account.enrolment ? *account.enrolment : Enrolment();
    const auto full_name = account.enrolment ? std::optional(enrolment.full_name) : std::nullopt;
    const auto columns = [](const Career& career) {
      const auto& [rating, proven, rated_at, wins, draws, losses] = career;
      return std::tuple(rating.value, rating.deviation, rating.volatility, proven.value, proven.deviation,
                        proven.volatility, rated_at, wins, draws, losses);
    };
    const auto save_with = [&](const auto&... careers) {
      commands_.run(save_account, account.id, account.name, hex(account.token_hash), account.bot, account.banned,
                    careers..., account.walkouts.games_owed, words_text(account.old_names),
                    digests_blob(account.device_tokens), account.owner, full_name, enrolment.salt,
                    hex(enrolment.code_hash), account.token_ended, hex(account.kept_code_hash), enrolment.id);
    };
    std::apply(save_with, std::tuple_cat(columns(account.fair), columns(account.contest)));
  }

  void save_beginning(const MatchRecord& record) {
    const PackedDeal& deal = *record.deal;
    const auto hash = deal.small() ? std::nullopt : std::optional(deal.hash());
    const auto words = deal.small() ? std::optional(deal.text()) : std::nullopt;
    if (hash && !Query(*database_, "SELECT 1 FROM dictionaries WHERE hash = ?", hash).next()) {
      commands_.run("INSERT INTO dictionaries (hash, words) VALUES (?, ?)", hash, deal.text());
    }
    const Origin& origin = record.origin;
    const auto& [first, second] = record.players;
    commands_.run(save_match, record.id, first.id, first.bot, first.rating, first.provisional, first.key, second.id,
                  second.bot, second.rating, second.provisional, second.key, record.time_control.base.count(),
                  record.time_control.increment.count(), record.rated, record.practice, record.tournament,
                  record.started_at, record.opening_plies, deal.pile().text(), as_blob(record.moves),
                  record.clocks.first.count(), record.clocks.second.count(), hash, words, origin.purpose, origin.spec,
                  to_proto(origin.chosen_first), record.times.allowance_ms, record.times.first_move_ms,
                  first.contest_rating, first.contest_provisional, second.contest_rating, second.contest_provisional,
                  record.why_unrated);
  }

  void save_ending(const MatchRecord& record) {
    const Outcome& outcome = *record.outcome;
    const int changed =
        commands_.run(save_result, as_blob(record.moves), record.clocks.first.count(), record.clocks.second.count(),
                      outcome.reason, to_proto(outcome.winner), outcome.detail, outcome.scores.first,
                      outcome.scores.second, outcome.rating_changes.first, outcome.rating_changes.second, outcome.date,
                      numbers_blob(record.move_clocks), to_proto(outcome.detail_names), record.id);
    if (changed != 1) throw std::runtime_error(fmt::format("match {} is not live in the store", record.id));
  }

  Descriptor lock_;
  std::string path_;
  Mark mark_;
  Reserve reserve_;
  SharedDatabase database_;
  std::int64_t commits_ = read_progress(*database_).commits;
  unsigned changes_before_ = 0;
  // Closed before the writer, which can then fold the write-ahead log into the file.
  Archive archive_;
  Archive second_archive_;
  std::int64_t log_rows_;
  Commands commands_{*database_};
};

SharedDatabase connect(const std::string& path, int mode) {
  auto database = std::make_shared<SQLite::Database>(path, mode | SQLite::OPEN_NOMUTEX, busy_wait_ms);
  database->exec("PRAGMA cell_size_check = ON");  // A damaged page is then noticed as it is read.
  return database;
}

SharedDatabase connect_writer(const std::string& path, Migrations migrations) {
  SharedDatabase database = connect(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  database->exec(
      fmt::format("PRAGMA cache_size = -{}; PRAGMA journal_size_limit = {}", writer_cache_kib, kept_log_bytes));
  migrate(*database, migrations);
  return database;
}

}  // namespace

Started<std::unique_ptr<Store>> Store::open(const StoreOptions& options) {
  const std::string path = store_path(options.directory);
  try {
    if (options.directory.empty()) {
      const SharedDatabase database = connect_writer(path, options.migrations);
      return std::make_unique<SqliteStore>(Descriptor(), database, std::array{database, database}, options, path);
    }
    if (auto made = make_private_directory(options.directory); !made) return fail(made.error());
    auto lock = lock_directory(options.directory);
    if (!lock) return fail(lock.error());
    if (auto usable = check_directory(options.directory, options.migrations); !usable)
      return fail_for_good(usable.error());
    // SQLite would make the file readable by all, and it holds the hashes of tokens.
    if (const int made = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600); made >= 0) close(made);
    SharedDatabase writer = connect_writer(path, options.migrations);
    const std::array readers{connect(path, SQLite::OPEN_READONLY), connect(path, SQLite::OPEN_READONLY)};
    return std::make_unique<SqliteStore>(std::move(*lock), std::move(writer), readers, options, path);
  } catch (const std::exception& error) {
    return tl::unexpected(store_error("open", path, error));
  }
}

Started<std::unique_ptr<Store>> Store::open_checked_copy(const std::string& path) {
  try {
    // Without a name, it is a file that only this connection sees.
    const SharedDatabase copy = connect("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    if (SQLite::Backup(*copy, *open_untouched(path)).executeStep() != SQLITE_DONE) {
      return fail("cannot read {}: another program has locked it", printable(path));
    }
    if (auto usable = check_version(*copy, path, current_migrations()); !usable) return fail_for_good(usable.error());
    check_pages(*copy);
    migrate(*copy, current_migrations());
    return std::make_unique<SqliteStore>(Descriptor(), copy, std::array{copy, copy}, StoreOptions(), path);
  } catch (const std::exception& error) {
    return tl::unexpected(store_error("open", path, error));
  }
}

}  // namespace letterpile::server
