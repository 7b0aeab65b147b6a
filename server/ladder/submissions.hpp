// What an author does: hands a program in, waits for its build, chooses a version, and looks at its games.
#pragma once

#include <list>

#include "server/ladder/workers.hpp"

namespace letterpile::server {

/// Chooses and packs the program's files, on another thread.
Later<LadderChanges::Bundle> unpack_submission(Context& context, const Request& request, const v1::Submit& submission);

class Submissions {
 public:
  Submissions(Context& context, Programs& programs, Workers& workers);

  // submissions.cpp
  Later<v1::Version> submit(const Request& request, const v1::Submit& submission);
  Refusable<v1::Versions> choose(const Request& request, const v1::ChooseVersion& choice);
  /// A source of work.
  void claim(std::vector<Claim>& claims);
  /// Rejects a version if it waits for its build.
  void drop_build(VersionId id);

  // projects/choose_request.cpp
  Later<v1::FileChoice> choose_files(const Request& request, const v1::ChooseFiles& project);

  // version_requests.cpp
  Later<v1::Version> show(Request request, v1::GetVersion query);
  Refusable<v1::Versions> list(const Request& request, const v1::ListVersions& query);
  Later<v1::VersionGames> list_games(Request request, v1::ListVersionGames query);
  Later<v1::GameLog> show_log(Request request, v1::GetGameLog query);

  // entries.cpp
  Later<v1::Versions> list_entries(Request request, v1::ListEntries query);

 private:
  /// A version that is neither accepted nor rejected.
  struct Build {
    bool language_missing = false;  ///< A worker has said that it does not have the version's language.
    std::list<std::pair<Request, Later<>>> waiting;
  };

  Later<v1::Version> enter(Request request, std::string language, Later<LadderChanges::Bundle> unpacking);
  /// The author's version with these files, if they have handed them in before.
  Version* find_same(const Player& owner, const std::string& hash, const std::string& language) const;
  bool take_build(Version& version, Worker& worker);
  Handled take_report(VersionId id, const v1::FinishJob& report);
  void conclude(VersionId id, bool accepted, std::string log);

  /// The player of that name, or the caller's own for an empty one.
  Refusable<Player*> require_player(const Request& request, const std::string& name) const;
  /// The same, if the caller is that player or the host.
  Refusable<Player*> require_owner(const Request& request, const std::string& name) const;
  Refusable<Version*> require_version(const Player& owner, std::uint32_t number) const;
  v1::Version view(const Version& version) const;
  v1::Versions versions_of(const Author* author) const;

  Context& context_;
  Programs& programs_;
  Workers& workers_;
  std::map<VersionId, Build> builds_;
};

}  // namespace letterpile::server
