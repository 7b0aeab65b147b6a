// One tournament: its entries, which pair is played next, and what becomes of the games that are never played. It
// knows no matches and no connections; the director tells it what happens.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "server/model/records.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {

/// What a tournament asks of its surroundings.
class TournamentContext {
 public:
  virtual ~TournamentContext() = default;

  /// Where to put a change, for it to be saved with whatever caused it.
  virtual TournamentChanges& changes() = 0;
  virtual bool present(EntryId entry) const = 0;
  /// Whether the player is present, and may begin one more match on the server.
  virtual bool can_begin(EntryId entry) const = 0;
};

class Tournament {
 public:
  /// A pair is active while it holds one of the tournament's places and one of each player's: from `next`, through
  /// its dealing, its countdowns and both of its games, unless it is put back.
  struct Pair : PairRecord {
    bool active = false;
    bool reversed = false;  ///< Its second game was left out, so its first comes last.
    int countdowns = 0;     ///< Begun for the game now due.

    /// The side that moves first in the game now due.
    size_t first_side() const {
      return (id.pairing.earlier + id.pairing.later + id.number + games_left + (reversed ? 0 : 1)) % 2;
    }
  };

  using Pairs = std::map<PairId, Pair>;

  /// Throws the Damage that the constructor would.
  static void check(const SavedTournament& saved);
  /// Without a `schedule`, it follows the one that its rules name.
  Tournament(SavedTournament saved, TournamentContext& context, std::shared_ptr<Schedule> schedule = nullptr);

  /// `player` is 0 for a name that nobody has claimed yet.
  EntryId enter(std::string name, PlayerId player = 0);
  /// Gives the entry of an unclaimed name, if there is one, to the player who has just claimed it. `key` is its
  /// `name_key`.
  void claim(const std::string& key, PlayerId player);
  /// Drops games that were played elsewhere. Only before the first game, and for a tournament that is never loaded.
  void leave_out(const PlayedGames& played);
  /// The player has come, and takes so many matches at once.
  void arrive(EntryId entry, std::uint32_t at_once);
  /// The player may be able to play again.
  void wake(EntryId entry);
  /// Forfeits the player's games that are not live.
  void withdraw(EntryId entry);
  /// Notes the date, unless it has started.
  void start(Date date);
  /// Moves on to a later stage: closed, stopping or overdue. The last two settle the games of all but the live pairs.
  void advance_to(TournamentStage stage);
  /// The same for the host's end, when `games_planned` were due.
  void stop(std::uint32_t games_planned);
  /// Notes now and then that the server is running, if its minutes or its last date depend on that.
  void pulse(Date date);
  /// The server was down for so many `seconds` before `date`, which then count towards neither of those.
  void excuse_downtime(std::uint32_t seconds, Date date);
  /// Saves the final standings, once it is `over`.
  void finish(v1::Tournament summary, v1::Tournament standings, std::vector<EntryId> ranking);

  // For a schedule that pairs the players as it goes.

  /// It has added a meeting or a bye.
  void scheduled(const RoundRecord& record);
  /// Nobody will be paired again, so the entries close too.
  void end_rounds();
  /// Settles the games left of a meeting against those of its sides who are `absent`. Not while one of them is live.
  void forfeit(PairingId pairing, std::array<bool, 2> absent);
  bool has_rounds_left() const { return !winding_up() && !record_.rounds_over && schedule_->has_rounds_left(); }
  /// The opponent of the player's meeting, if it has games left.
  std::optional<EntryId> meeting(EntryId entry) const;
  /// Live or not. A replay belongs to no meeting.
  std::uint32_t meeting_games_left(PairingId pairing) const;

  // The host's corrections. Each reopens a tournament that has finished.

  /// Changes what a finished game between two entries counts for, or a final's pair. Says whether the standings held
  /// its result.
  bool annul(std::span<const MatchRecord> games, v1::Annulment annulment);
  void set_disqualified(EntryId entry, bool disqualified);

  /// Makes a pair active, if there is a place and two players for one. Each result or arrival causes at most a few
  /// passes over the players.
  Pair* next();
  /// Makes a pair of the seeker's active, against the next opponent who `suits` and has one to play.
  Pair* take(EntryId seeker, const std::function<bool(EntryId)>& suits);
  /// Takes the result of an active pair that was played whole elsewhere. Its side 0 moved first in the first game.
  void played(Pair& pair, std::span<const MatchRecord> games);
  /// An active pair cannot begin its game after all.
  void put_back(Pair& pair);
  void began(Pair& pair, MatchId match);
  /// Takes the result of one of its live matches. Gives the pair if its next game should begin at once.
  Pair* ended(const MatchRecord& match);

  /// Only in memory: the store redacts its own.
  void redact(const Erasure& erasure) { erasure.redact(record_); }

  const TournamentRecord& record() const { return record_; }
  Schedule& schedule() const { return *schedule_; }
  const Scoreboard& scoreboard() const { return scoreboard_; }
  const EntryRecord& entry(EntryId id) const { return entries_[id].record; }
  std::optional<EntryId> find(PlayerId player) const;
  /// By `name_key`.
  std::optional<EntryId> find_unclaimed(const std::string& key) const;
  Pair* find(const PairId& id);
  const Pairs& pairs() const { return pairs_; }
  bool is_busy(EntryId entry) const { return entries_[entry].active > 0; }
  bool started() const { return record_.started_at != 0; }
  bool winding_up() const { return record_.stage > TournamentStage::closed; }
  const std::map<MatchId, PairId>& live() const { return live_; }
  bool can_begin(PairingId pairing) const;
  /// Whether the two players have a game left on this deal.
  bool will_play(PairingId pairing, const PackedDeal& deal) const;
  /// Whether no game can be left for the player.
  bool over_for(EntryId entry) const;
  bool over() const;

 private:
  struct Entry {
    EntryRecord record;
    std::uint32_t at_once = 1;
    std::uint32_t active = 0;
    EntryId next_opponent = 0;  ///< An index among its opponents.
    bool awake = false;         ///< It is in `awake_`.
  };

  void add(EntryRecord entry);
  void save() { context_.changes().tournaments.push_back(record_); }
  void reopen();
  bool depends_on_the_date() const;
  /// Takes a withdrawal back, with its forfeits. Only before any game.
  void reinstate(EntryId entry);
  std::vector<EntryId> opponents(EntryId entry) const;
  /// Whether no entry and no round can add to the schedule.
  bool schedule_is_final() const;
  bool is_free(EntryId entry) const;
  /// A pair of the pairing that waits, or a new one, or null.
  Pair* find_work(PairingId pairing);
  void set_active(Pair& pair, bool active);
  /// Settles, without play, all the games of a pairing but those of the pairs that are under way.
  void settle(PairingId pairing);
  /// Removes the pairs of a pairing that are not `kept`, and counts the games that are then left to no pair.
  std::uint32_t clear_pairs(PairingId pairing, const std::function<bool(const Pair&)>& kept);
  PairingScore score_of(std::span<const MatchRecord> games, size_t first_side) const;
  void add_score(PairingId pairing, const PairingScore& games);
  Pairs::iterator remove(Pairs::iterator pair);

  TournamentContext& context_;
  TournamentRecord record_;
  std::shared_ptr<Schedule> schedule_;
  Scoreboard scoreboard_{schedule_, record_.rules.pairs_decide()};
  std::vector<Entry> entries_;
  std::unordered_map<PlayerId, EntryId> by_player_;
  std::unordered_map<std::string, EntryId> unclaimed_;
  Pairs pairs_;
  std::map<MatchId, PairId> live_;
  /// Every pairing that could be played now has at least one of its players here.
  std::deque<EntryId> awake_;
  std::uint32_t active_ = 0;
};

}  // namespace letterpile::server
