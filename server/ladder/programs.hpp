// The authors, their versions, which of them is on the ladder, and their results. Every change here is saved.
#pragma once

#include <map>

#include "server/core/context.hpp"
#include "server/ladder/anchors.hpp"
#include "server/ladder/pairing.hpp"
#include "server/ratings/bradley_terry.hpp"

namespace letterpile::server {

/// A version, or an anchor, whose record holds only its id.
struct Version {
  /// Since a job of it last succeeded.
  struct Failures {
    int jobs = 0;    ///< By a worker's fault.
    int builds = 0;  ///< After it was accepted.
    std::string build_log;
  };

  VersionRecord record;
  v1::GameCounts games;
  Strength strength;
  std::uint32_t rated_pairs = 0;   ///< Those that have a margin.
  std::uint32_t fitted_pairs = 0;  ///< Those that `strength` rests on.
  std::uint32_t pairs_out = 0;     ///< With the workers now.
  bool building = false;
  Failures failures;
  Millis pair_time = record.pair_time;  ///< The record's follows it only roughly.

  /// Whether its files have gone. It never plays again.
  bool removed() const { return !is_anchor(record.id) && record.hash.empty(); }
  bool accepted() const { return record.state == VersionRecord::State::accepted; }
  bool waiting() const { return record.state == VersionRecord::State::waiting; }
  std::uint32_t pairs() const { return (games.wins() + games.draws() + games.losses()) / 2; }
  Candidate candidate() const;
};

struct Author {
  PlayerId id = 0;
  PlayerId player = 0;                ///< Whom their versions play as.
  std::vector<VersionId> versions;    ///< By number.
  std::vector<ChoiceRecord> choices;  ///< In order. A submission is one too, which counts once it is accepted.
  size_t error_bytes = 0;             ///< What their standard error has cost the store's budget in this run.
};

class Programs {
 public:
  using Counts = std::function<bool(const ChoiceRecord&)>;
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
  /// Such as "ada@ladder" or "hard@anchor".
  std::string playing_name(const Version& version) const;
  /// Whom a version plays as.
  Player& player_of(const Version& version);
  /// The player, or the owner of a further bot. A person has one entry, one limit and one share of the workers.
  PlayerId person_of(PlayerId player) const;
  PlayerId person_of(const Version& version) const { return person_of(version.record.author); }

  /// Whether its files have gone, or its author is banned.
  bool is_out(const Version& version) const;
  /// The author's version on the ladder, or 0. A banned author has none.
  VersionId current(const Author& author) const;
  /// The same at the freeze; 0 before it, and for an author who is kept out.
  VersionId frozen(const Author& author) const;
  /// The version that would be frozen if all that wait for their builds were accepted.
  VersionId frozen_or_waiting(const Author& author) const;
  /// Whether the author is banned, or the host has withdrawn them since the freeze.
  bool is_kept_out(const Author& author) const;
  /// Those of all authors, and then the anchors.
  std::vector<Version*> on_ladder();
  /// The latest choice that counts, under any of the person's names, or null.
  const ChoiceRecord* last_choice(PlayerId player, const Counts& counts) const;
  /// The same where every choice counts.
  const ChoiceRecord* last_choice(PlayerId player) const;

  /// Refuses a person who has no entry while the ladder is full.
  Handled require_place(PlayerId player);
  /// Refuses a person who has made too many choices in the last hour.
  Handled require_calm(PlayerId player) const;
  /// The first makes them an author.
  Version& add_version(const Player& owner, std::string hash);
  void save(const Version& version, std::string log = "");
  /// `version` is 0 for a withdrawal.
  Moment choose(Author& author, VersionId version, bool by_host = false);
  /// Forgets its files and logs.
  void remove_files(Version& version);
  void note_pair_time(Version& version, Millis time);
  /// Saves what a program did in a match, with its standard error if the store's budget has room for that.
  void save_game(HostedGameRecord game);

  const Meetings& meetings() const { return meetings_; }
  MeetingRecord& meeting(VersionId one, VersionId another);
  /// The games of `one` against `another`.
  v1::GameCounts games_between(VersionId one, VersionId another) const;
  /// Adds a pair of games, whose side 0 is `one`.
  void add_pair(VersionId one, VersionId another, const PairingScore& games);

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
  Author& add_author(PlayerId id, PlayerId player);
  /// The authors who are the same person as this player.
  std::vector<const Author*> names_of(PlayerId player) const;
  /// The version of the person's last choice that counts, if that was made under this author's name.
  VersionId entry_of(const Author& author, const Counts& counts) const;
  bool is_playable(const ChoiceRecord& choice) const;
  LadderChanges& changes();
  void count(const MeetingRecord& games);

  Context& context_;
  std::map<VersionId, Version> versions_;
  std::map<PlayerId, Author> authors_;
  /// The authors who are further bots, by their owner. One may have become a person since.
  std::multimap<PlayerId, PlayerId> further_bots_;
  Meetings meetings_;
  LadderSettings settings_;
  VersionId last_version_;
  std::uint32_t last_order_ = 0;
  std::uint64_t revision_ = 1;
};

}  // namespace letterpile::server
