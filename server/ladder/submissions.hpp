// What an author does: hands a program in, waits for its build, chooses a version, and looks at its games.
#pragma once

#include "server/ladder/workers.hpp"

namespace letterpile::server {

class Submissions {
 public:
  Submissions(Context& context, Jobs& jobs, Programs& programs, Workers& workers);

  // submissions.cpp
  Handled submit(const Request& request, const v1::Submit& submission);
  Handled choose(const Request& request, const v1::ChooseVersion& choice);
  /// A source of work.
  std::optional<Task> next_build(const Worker& worker);
  /// Rejects a version if it waits for its build. No worker may hold that job.
  void drop_build(VersionId id);

  // version_requests.cpp
  Handled show(const Request& request, const v1::GetVersion& query);
  Handled list(const Request& request, const v1::ListVersions& query);
  Handled list_entries(const Request& request, const v1::ListEntries& query);
  Handled list_games(const Request& request, const v1::ListVersionGames& query);
  Handled show_log(const Request& request, const v1::GetGameLog& query);

 private:
  /// A version that is neither accepted nor rejected.
  struct Build {
    std::set<ConnectionId> unable;  ///< The workers that know no language for it.
    int failures = 0;
    std::vector<std::pair<Caller, bool>> waiting;  ///< Each with whether it asks for the bundle.
  };

  Handled enter(const Request& request, const std::string& language, LadderChanges::Bundle bundle);
  Handled take_report(VersionId id, ConnectionId worker, const v1::FinishJob& report);
  void conclude(VersionId id, bool accepted, std::string log);
  bool all_unable(const Build& build) const;

  /// The player of that name, or the caller's own for an empty one.
  Refusable<Player*> require_player(const Request& request, const std::string& name) const;
  /// The same, if the caller is that player or the host.
  Refusable<Player*> require_owner(const Request& request, const std::string& name) const;
  Refusable<Version*> require_version(const Player& owner, std::uint32_t number) const;
  v1::Version view(const Version& version) const;
  void reply_versions(Caller caller, const Author* author) const;
  /// Replies with the private parts too, once all that has changed is saved.
  void reply_whole(Caller caller, VersionId id, bool with_bundle);

  Context& context_;
  Jobs& jobs_;
  Programs& programs_;
  Workers& workers_;
  std::map<VersionId, Build> builds_;
};

}  // namespace letterpile::server
