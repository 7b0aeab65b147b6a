// The authors, their versions, which of them is on the ladder, and their results. Every change here is saved.
#pragma once

#include <deque>
#include <map>

#include "server/core/context.hpp"
#include "server/ladder/anchors.hpp"
#include "server/ladder/pairing.hpp"
#include "server/ratings/bradley_terry.hpp"

namespace letterpile::server {

/// A version, or an anchor, whose record holds only its id.
struct Version {
  VersionRecord record;
  v1::GameCounts games;
  Strength strength;
  std::uint32_t fitted_pairs = 0;  ///< Those that `strength` rests on.
  std::uint32_t pairs_out = 0;     ///< With the workers now.
  bool building = false;
  /// After workers have failed to run it, it is left alone for a while.
  int failures = 0;
  Time paused_until{0};

  /// Whether its files have gone with its author. It never plays again.
  bool erased() const { return !is_anchor(record.id) && record.hash.empty(); }
  bool accepted() const { return record.state == VersionRecord::State::accepted; }
  std::uint32_t pairs() const { return (games.wins() + games.draws() + games.losses()) / 2; }
  Candidate candidate() const;
};

struct Author {
  PlayerId id = 0;
  PlayerId player = 0;                ///< Whom their versions play as.
  std::vector<VersionId> versions;    ///< By number.
  std::vector<ChoiceRecord> choices;  ///< In the order in which they were made.
  std::deque<Moment> actions;         ///< The last submissions and choices, oldest first.
};

class Programs {
 public:
  using Meetings = std::map<std::array<VersionId, 2>, MeetingRecord>;

  Programs(Context& context, SavedLadder& saved);

  Version& version(VersionId id) { return versions_.at(id); }
  /// Null for an id that is no version's.
  Version* find_version(VersionId id);
  std::map<VersionId, Version>& versions() { return versions_; }
  VersionId last_version() const { return last_version_; }

  const std::map<PlayerId, Author>& authors() const { return authors_; }
  Author* find_author(PlayerId id);
  /// The author whose versions play as `player`, or null.
  const Author* author_behind(PlayerId player) const;
  /// The author's name, or the anchor's.
  std::string name_of(const Version& version) const;
  /// Whom a version plays as.
  Player& player_of(const Version& version);

  /// The author's version on the ladder, or 0. A banned author has none.
  VersionId current(const Author& author) const;
  /// The same at the freeze; 0 before it.
  VersionId frozen(const Author& author) const;
  /// Those of all authors, and then the anchors.
  std::vector<Version*> on_ladder();

  /// Counts a submission or a choice, unless the author has made too many and it is not `free` of that limit. The
  /// first makes them an author.
  Refusable<Moment> act(const Player& owner, bool free = false);
  Version& add_version(Author& author, std::string hash);
  void save(const Version& version, std::string log = "");
  void choose(Author& author, VersionId version, Moment made);

  const Meetings& meetings() const { return meetings_; }
  MeetingRecord& meeting(VersionId one, VersionId another);
  /// The games of `one` against `another`.
  v1::GameCounts games_between(VersionId one, VersionId another) const;
  /// Adds games whose side 0 is `one`.
  void add_games(VersionId one, VersionId another, const PairingScore& games);

  const LadderSettings& settings() const { return settings_; }
  void save_languages(std::string languages);
  /// `at` is a date, or 0 for now.
  void freeze(Date at);
  void thaw();
  bool is_frozen() const { return settings_.freeze_at != 0 && context_.edge.date() >= settings_.freeze_at; }
  bool before_freeze(Moment moment) const;

  /// Grows with each change that the ladder shows.
  std::uint64_t revision() const { return revision_; }

 private:
  LadderChanges& changes();
  void count(const MeetingRecord& games);

  Context& context_;
  std::map<VersionId, Version> versions_;
  std::map<PlayerId, Author> authors_;
  Meetings meetings_;
  LadderSettings settings_;
  VersionId last_version_;
  std::uint32_t last_order_ = 0;
  std::uint64_t revision_ = 1;
};

}  // namespace letterpile::server
